// The address holds all that is on screen: the form's fields, and `thread-KEY` for each open story.
// Text from it, or from a thread, only ever goes into the page as a text node.
"use strict";

const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const quoted = (text) => `“${text.length > 60 ? `${text.slice(0, 60)}…` : text}”`;
// Without accents, so that "diaz" finds Díaz.
const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize().toLowerCase();

const DAY = 86400000;
const form = find("form");
const fields = [...form.elements];
const list = find("#lanes");
const threads = findAll(".lane").map((lane) => ({
  lane,
  key: lane.dataset.key,
  is: (tag) => lane.classList.contains(tag),
  owners: JSON.parse(lane.dataset.owners ?? '["none"]'),
  due: lane.dataset.due ?? "~",
  priority: Number(lane.dataset.priority),
  needed: lane.dataset.needed,
  closed: lane.dataset.closed,
  closer: lane.dataset.closer,
  born: Number(lane.dataset.born),
  changed: Number(lane.dataset.changed),
  idle: Number(lane.dataset.idle),
  aside: find(".name", lane).appendChild(Object.assign(document.createElement("span"), { className: "aside" })),
}));

// Choosing and ordering

const URGENT = ["overdue", "due-soon", "stale"];

// With no date chosen, these two go by all time.
const ENDINGS = ["finished", "folded"];
const NEWS = ["opened", "advanced", ...ENDINGS];

function hasState(thread, state, days) {
  if (NEWS.includes(state)) return newsOf(thread, days) === state;
  if (state === "attention") return URGENT.some(thread.is);
  if (state === "due-and-stale") return URGENT.filter(thread.is).length > 1;
  if (state === "unfinished") return !thread.is("closed") && !thread.is("closing");
  return !state || thread.is(state);
}

// Whose it is, and when it changed: what the overview's counts go by too.
function isInScope(thread, { owner, closer, isDated, days }) {
  const isTheirs = (!owner || thread.owners.includes(owner)) && (!closer || thread.closer === closer);
  return isTheirs && (!isDated || newsOf(thread, days));
}

const isWithin = (day, { first, last }) => day >= first && (!last || day <= last);

function changesWithin(thread, days) {
  thread.changes ??= findAll("li:not(.carried)", thread.lane).map((item) => ({
    item,
    day: item.firstChild.textContent,
    kind: item.className,
  }));
  return thread.changes.filter((change) => isWithin(change.day, days));
}

// One word for each thread that changed, so that the overview's counts add up.
function newsOf(thread, days) {
  const changes = changesWithin(thread, days);
  if (!changes.length) return null;
  if (thread.closed && isWithin(thread.closed, days)) return thread.is("folded") ? "folded" : "finished";
  return changes[0] === thread.changes[0] || changes.some(({ kind }) => kind === "reopened") ? "opened" : "advanced";
}

function textsOf(thread) {
  return (thread.texts ??= findAll(".said", thread.lane).map((said) => said.textContent));
}

function matches(thread, view) {
  const days = view.isDated || !ENDINGS.includes(view.state) ? view.days : { first: "" };
  if (!hasState(thread, view.state, days) || !isInScope(thread, view)) return false;
  return view.words.every((word) => (thread.text ??= plain([thread.key, ...textsOf(thread)].join("\n"))).includes(word));
}

const closedLast = (order) => (thread) => (thread.is("closed") ? [1, -thread.changed] : [0, ...order(thread)]);
const ORDERS = {
  "": closedLast((t) => [...URGENT.map((tag) => !t.is(tag)), t.is("held"), t.priority, t.needed, -t.idle, t.changed]),
  changed: (thread) => [-thread.changed],
  age: closedLast((thread) => [thread.born]),
  idle: closedLast((thread) => [-thread.idle, thread.changed]),
  due: closedLast((thread) => [thread.due]),
  key: () => [],
};

function sorted(chosen, { sort, words }) {
  const place = (thread) => [
    thread.key !== words.join("-"),
    -words.filter((word) => thread.key.includes(word)).length,
    ...ORDERS[sort](thread),
    thread.key,
  ];
  const compare = (one, other) => {
    const at = one.findIndex((value, index) => value !== other[index]);
    return one[at] < other[at] ? -1 : 1;
  };
  const places = new Map(chosen.map((thread) => [thread, place(thread)]));
  return chosen.sort((one, other) => compare(places.get(one), places.get(other)));
}

// Drawing

function currentView() {
  const view = Object.fromEntries(fields.map((field) => [field.name, field.value]));
  const isDated = Boolean(view.since || view.until);
  // With no date chosen, the recent changes are pointed out, though not filtered by.
  const days = { first: isDated ? view.since : find("#overview").dataset.recently, last: view.until };
  return { ...view, isDated, days, words: plain(view.q).split(/\s+/).filter(Boolean) };
}

let drawn = threads;

function draw() {
  const view = currentView();
  const matching = new Set(threads.filter((thread) => matches(thread, view)));
  // A link to a story opens it even if the thread has since left the link's filters.
  const shown = sorted(threads.filter((thread) => matching.has(thread) || thread.lane.open), view);
  if (shown.length !== drawn.length || shown.some((thread, index) => thread !== drawn[index])) {
    const focused = document.activeElement;
    list.replaceChildren(...shown.map((thread) => thread.lane));
    focused?.focus({ preventScroll: true });
  }
  drawn = shown;
  for (const thread of shown) annotate(thread, view);
  for (const head of findAll("#heads button")) head.ariaPressed = head.value === view.sort;
  find("#no-match").hidden = shown.length > 0;
  drawStatus(view, matching.size, shown.length - matching.size);
  drawOverview(view);
  drawShade(view.days);
}

const told = ({ first, last }) => (first && last ? `from ${first} to ${last}` : last ? `until ${last}` : `since ${first}`);

function drawShade(days) {
  const [start, end] = ["start", "end"].map((name) => Date.parse(find("#axis").dataset[name]));
  const place = (time) => `clamp(0%, ${(100 * (time - start)) / (end - start)}%, 100%)`;
  list.style.setProperty("--since", place(days.first ? Date.parse(days.first) : start));
  list.style.setProperty("--until", place(days.last ? Date.parse(days.last) + DAY : end));
  find("#shade").textContent = told(days);
}

// In a narrow window, a label gives way to the next one on its right.
function thinAxis() {
  let taken = Infinity;
  for (const label of findAll("#axis text").reverse()) {
    const { left, right } = label.getBoundingClientRect();
    const fits = right + 4 <= taken;
    label.style.opacity = Number(fits);
    if (fits) taken = left;
  }
}

// A line under the row says why it is there: where the words stand, or else what changed.
function annotate(thread, { days, words }) {
  const changes = changesWithin(thread, days);
  for (const { item, day } of thread.changes) item.toggleAttribute("data-new", isWithin(day, days));
  const news = newsOf(thread, days);
  const parts = excerpt(thread, words) ?? (news ? [news === "opened" ? "New: " : "Changed: ", summary(changes)] : []);
  if (parts.length || thread.aside.firstChild) thread.aside.replaceChildren(...parts);
}

function excerpt(thread, words) {
  const word = words.find((word) => !thread.key.includes(word));
  const text = word && textsOf(thread).find((text) => plain(text).includes(word))?.normalize();
  if (!text) return null;
  const at = plain(text).indexOf(word);
  const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(at, at + word.length) });
  const before = at > 20 ? `…${text.slice(at - 20, at)}` : text.slice(0, at);
  return [before, mark, text.slice(at + word.length, at + 120)];
}

function summary(changes) {
  const isCommit = ({ kind }) => kind === "commit" || kind === "revert";
  const commits = changes.filter(isCommit).length;
  const others = changes.filter((change) => !isCommit(change)).flatMap(({ item, kind }) => {
    const items = kind === "updated" ? findAll(".item", item).map((one) => one.textContent) : [];
    return items.length ? items : [kind];
  });
  const latest = [...new Set(others.reverse())].reverse();
  const shown = latest.length > 3 ? ["…", ...latest.slice(-3)] : latest;
  return [...shown, ...(commits ? [count(commits, "commit")] : [])].join(", ");
}

function drawStatus({ q, state, owner, closer, isDated, days, words }, matching, extra) {
  const chosen = (name) => form.elements[name].selectedOptions[0].text;
  const filters = [
    words.length && `with ${quoted(q.trim())}`,
    state && chosen("state"),
    owner && (owner === "none" ? chosen("owner") : `owned by ${owner}`),
    closer && `closed by ${closer}`,
    (isDated || (NEWS.includes(state) && !ENDINGS.includes(state))) && `changed ${told(days)}`,
  ].filter(Boolean);
  const all = count(threads.length, "thread");
  const order = words.length ? "Matches on the key come first" : `Sorted by ${chosen("sort")}`;
  const more = extra ? `, and ${extra} that the link opened` : "";
  find("#shown").value = `${filters.length ? `${matching} of ${all}: ${filters.join(", ")}` : all}${more}. ${order}.`;
  find("#clear").hidden = !filters.length;
}

const counts = findAll("#overview :is([data-state], [data-news])").map((link) => [link, link.parentNode]);

// Each count is of the threads that its link then shows. A rare one is left out while it is zero.
function drawOverview(view) {
  const { owner, closer, since, until, isDated, days } = view;
  const inScope = threads.filter((thread) => isInScope(thread, view));
  // What needs attention does so whenever it last changed.
  const undated = threads.filter((thread) => isInScope(thread, { owner, closer }));
  const show = (link, isCounted, address, among = inScope) => {
    const number = among.filter(isCounted).length;
    find("b", link).textContent = number;
    link.classList.toggle("zero", !number);
    link.href = `#${parameters({ state: "", owner, closer, since, until, ...address })}`;
    return number;
  };
  const numbers = {};
  for (const [link, parent] of counts) {
    const state = link.dataset.state ?? link.dataset.news;
    const isUrgent = parent.closest("#attention");
    const address = link.dataset.news ? { state, since: days.first } : isUrgent ? { state, since: "", until: "" } : { state };
    numbers[state] = show(link, (thread) => hasState(thread, state, days), address, isUrgent ? undated : inScope);
    if ("rare" in link.dataset && link.isConnected !== numbers[state] > 0) numbers[state] ? parent.append(link) : link.remove();
  }
  show(find("#news h2 a"), (thread) => newsOf(thread, days), { since: days.first, sort: "changed" });
  const whose = [owner && (owner === "none" ? "with no owner" : `owned by ${owner}`), closer && `closed by ${closer}`];
  const scope = [...whose, isDated && "that changed then"].filter(Boolean).join(" ");
  find("#attention h2 span").textContent = `${numbers.attention === 1 ? "needs" : "need"} attention`;
  find("#news h2 span").textContent = `changed ${told(days)}`;
  find("#totals h2 span").textContent = `${inScope.length === 1 ? "thread" : "threads"} ${scope || "in all"}`;
}

// The address

const parameters = (values) => String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));

function addressOfScreen() {
  const filters = parameters(Object.fromEntries(new FormData(form)));
  const stories = threads.filter(({ lane }) => lane.open).map(({ key }) => `thread-${key}`);
  return `#${[filters, ...stories].filter(Boolean).join("&")}`;
}

let recorded;
// The field that is being typed in. All of its keystrokes make one step in the history.
let typing = null;

// A step in the history knows where the focus was when it was left, by its place among these.
const focusable = findAll("a, button, input, select, summary");
const stateOfScreen = () => ({ focus: focusable.indexOf(document.activeElement) });

// Once now, and once after Chromium has moved it to the story that the address names.
function refocus(element) {
  const focus = () => element?.focus({ preventScroll: true });
  focus();
  setTimeout(focus);
}

function onClick({ target }) {
  const link = target.closest("a");
  if (!link) return;
  history.replaceState({ focus: focusable.indexOf(link) }, "");
  if (!link.closest(".facts")) return;
  // A link to another thread keeps the chosen dates.
  link.dataset.story ??= link.hash.slice(1);
  const { since, until } = currentView();
  link.href = `#${[parameters({ since, until }), link.dataset.story].filter(Boolean).join("&")}`;
}

function record(field = null) {
  const address = addressOfScreen();
  if (address === recorded) return;
  history.replaceState(stateOfScreen(), "");
  history[field && field === typing ? "replaceState" : "pushState"](stateOfScreen(), "", address);
  [recorded, typing] = [address, field];
  find("#notice").textContent = "";
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const unknown = [];
  for (const field of fields) {
    const value = asked.get(field.name) ?? "";
    const option = [...(field.options ?? [])].find((option) => plain(option.value) === plain(value));
    field.value = field.options ? (option?.value ?? "") : value;
    if (value && !field.value) unknown.push(`${field.type === "date" ? "date" : field.name} ${quoted(value)}`);
  }
  const stories = new Set([...asked.keys()].map(plain).filter((name) => name.startsWith("thread-")));
  for (const { lane, key } of threads) lane.open = stories.delete(`thread-${key}`);
  unknown.push(...[...stories].map((id) => `thread ${quoted(id.slice("thread-".length))}`));
  find("#notice").textContent = unknown.length ? `The link names what this report lacks: ${unknown.slice(0, 5).join(", ")}.` : "";
  [recorded, typing] = [addressOfScreen(), null];
  draw();
  measureTop();
  // On Back and on reload, the browser puts the page back where it was.
  if (history.state) return refocus(focusable[history.state.focus]);
  history.replaceState({}, "");
  const story = find(".lane[open]");
  if (story) {
    reveal(story);
    goTo(story);
  } else if (location.hash || scrollY) {
    showResults();
  }
}

// Scrolling and keys

// How much of the window the parts that stay at its top can cover.
let covered = 0;

function measureTop() {
  covered = find("#top").offsetHeight || find("#heads").offsetHeight;
  document.documentElement.style.setProperty("--covered", `${covered}px`);
}

// The first one may be above the window or, on a phone, below it.
function showResults() {
  const { top } = find("#table").getBoundingClientRect();
  const first = find("summary", list) ?? find("#no-match");
  if (top < 0 || first.getBoundingClientRect().bottom > innerHeight) scrollBy(0, top);
}

function applyFilters(field) {
  const view = currentView();
  for (const thread of threads) if (thread.lane.open && !matches(thread, view)) thread.lane.open = false;
  // First, so that Back returns to where the page was scrolled to.
  record(field);
  draw();
  showResults();
}

// After it has scrolled to an element itself, Firefox can undo a script's later scrolling.
function reveal(element) {
  const { top, bottom } = element.getBoundingClientRect();
  scrollBy(0, Math.min(top - covered, Math.max(bottom - innerHeight, 0)));
}

function goTo(lane) {
  const row = find("summary", lane);
  row.focus({ preventScroll: true });
  reveal(row);
}

// Whether a part of an open story is out of sight on the way from this row to the next one in that direction.
function hasStoryToScroll(lane, step) {
  if (step > 0) return lane.open && lane.getBoundingClientRect().bottom > innerHeight + 1;
  return [lane, lane.previousElementSibling].some((one) => one?.open && one.getBoundingClientRect().top < covered - 1);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const search = form.elements.q;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const lane = event.target.closest(".lane");
  if (event.key === "/" && !event.target.matches("input")) {
    search.focus();
    search.select();
  } else if (event.target === search && (step > 0 || event.key === "Enter")) {
    if (list.firstElementChild) goTo(list.firstElementChild);
  } else if (step && lane && hasStoryToScroll(lane, step)) {
    return; // the browser scrolls
  } else if (step && lane) {
    const next = step > 0 ? lane.nextElementSibling : lane.previousElementSibling;
    if (next) goTo(next);
    else if (step < 0) search.focus();
  } else {
    return;
  }
  event.preventDefault();
}

for (const field of fields) {
  if (field.options) field.addEventListener("change", () => applyFilters());
  else field.addEventListener("input", () => applyFilters(field));
}
form.addEventListener("submit", (event) => event.preventDefault());
for (const head of findAll("#heads button")) {
  head.addEventListener("click", () => {
    form.elements.sort.value = form.elements.sort.value === head.value ? "" : head.value;
    applyFilters();
  });
}
list.addEventListener("toggle", () => record(), { capture: true });
document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
addEventListener("popstate", followAddress);
new ResizeObserver(measureTop).observe(find("main"));
new ResizeObserver(thinAxis).observe(find("#heads"));
document.documentElement.classList.add("has-script");
followAddress();

// The address holds all that is on screen: the form's fields, and `thread-KEY` for each open story.
// Text from it, or from a thread, only ever goes into the page as a text node.
"use strict";

const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const quoted = (text) => `“${text.length > 60 ? `${text.slice(0, 60)}…` : text}”`;
const plain = (text) => text.normalize().toLowerCase();

const form = find("form");
const fields = [...form.elements];
const list = find("#lanes");
const threads = findAll(".lane").map((lane) => ({
  lane,
  key: lane.dataset.key,
  is: (tag) => lane.classList.contains(tag),
  owners: JSON.parse(lane.dataset.owners ?? '["none"]'),
  due: lane.dataset.due ?? "~",
  priority: { high: 0, low: 2 }[lane.dataset.priority] ?? 1,
  born: Number(lane.dataset.born),
  changed: Number(lane.dataset.changed),
  idle: Number(lane.dataset.idle),
  aside: find(".name", lane).appendChild(Object.assign(document.createElement("span"), { className: "aside" })),
}));

// Choosing and ordering

const URGENT = ["overdue", "due-soon", "stale"];

function hasState(thread, state) {
  if (state === "attention") return URGENT.some(thread.is);
  if (state === "unfinished") return !thread.is("closed");
  return !state || thread.is(state);
}

const hasOwner = (thread, owner) => !owner || thread.owners.includes(owner);

function changesSince(thread, day) {
  thread.changes ??= findAll("li:not(.carried)", thread.lane).map((item) => ({
    item,
    day: item.firstChild.textContent,
    kind: item.className,
  }));
  return thread.changes.filter((change) => change.day >= day);
}

// One word for each thread that changed, so that the overview's counts add up.
function newsOf(thread, day) {
  const changes = changesSince(thread, day);
  if (!changes.length) return null;
  if (thread.is("closed")) return "closed";
  const isNew = changes.length === thread.changes.length || changes.some(({ kind }) => kind === "reopened");
  return isNew ? "opened" : "advanced";
}

function textsOf(thread) {
  return (thread.texts ??= findAll(".said", thread.lane).map((said) => said.textContent));
}

function matches(thread, { state, owner, since, words }) {
  if (!hasState(thread, state) || !hasOwner(thread, owner) || (since && !newsOf(thread, since))) return false;
  return words.every((word) => (thread.text ??= plain([thread.key, ...textsOf(thread)].join("\n"))).includes(word));
}

const closedLast = (order) => (thread) => (thread.is("closed") ? [1, -thread.changed] : [0, ...order(thread)]);
const ORDERS = {
  "": closedLast((t) => [...URGENT.map((tag) => !t.is(tag)), t.is("held"), t.priority, t.due, -t.changed]),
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
  // Changes are pointed out from this day on, even when they are not filtered by.
  const newsDay = view.since || find("#overview").dataset.recently;
  return { ...view, newsDay, words: plain(view.q).split(/\s+/).filter(Boolean) };
}

let drawn = threads;

function draw() {
  const view = currentView();
  const matching = new Set(threads.filter((thread) => matches(thread, view)));
  // A link to a story opens it even if the thread has since left the link's filters.
  const shown = sorted(threads.filter((thread) => matching.has(thread) || thread.lane.open), view);
  if (shown.length !== drawn.length || shown.some((thread, index) => thread !== drawn[index])) {
    list.replaceChildren(...shown.map((thread) => thread.lane));
  }
  drawn = shown;
  for (const thread of shown) annotate(thread, view);
  for (const head of findAll("#heads button")) head.ariaPressed = head.value === view.sort;
  find("#no-match").hidden = shown.length > 0;
  drawStatus(view, matching.size, shown.length - matching.size);
  drawOverview(view);
  drawShade(view.newsDay);
}

function drawShade(day) {
  const [start, end] = ["start", "end"].map((name) => Date.parse(find("#axis").dataset[name]));
  list.style.setProperty("--since", `clamp(0%, ${(100 * (Date.parse(day) - start)) / (end - start)}%, 100%)`);
  find("#shade").textContent = `since ${day}`;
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
function annotate(thread, { newsDay, words }) {
  const changes = changesSince(thread, newsDay);
  for (const { item, day } of thread.changes) item.toggleAttribute("data-new", day >= newsDay);
  const news = newsOf(thread, newsDay);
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
  const told = latest.length > 3 ? ["…", ...latest.slice(-3)] : latest;
  return [...told, ...(commits ? [count(commits, "commit")] : [])].join(", ");
}

function drawStatus({ q, state, owner, since, sort, words }, matching, extra) {
  const chosen = (name) => form.elements[name].selectedOptions[0].text;
  const filters = [
    words.length && `with ${quoted(q.trim())}`,
    state && chosen("state"),
    owner && (owner === "none" ? chosen("owner") : `owned by ${owner}`),
    since && `changed since ${since}`,
  ].filter(Boolean);
  const all = count(threads.length, "thread");
  const order = words.length ? "Matches on the key come first" : `Sorted by ${chosen("sort")}`;
  const more = extra ? `, and ${extra} that the link opened` : "";
  find("#shown").value = `${filters.length ? `${matching} of ${all}: ${filters.join(", ")}` : all}${more}. ${order}.`;
  find("#clear").hidden = !filters.length;
}

// Each count is of the threads that its link then shows.
function drawOverview({ owner, newsDay: day }) {
  const owned = threads.filter((thread) => hasOwner(thread, owner));
  const show = (element, number, address) => {
    find("b", element).textContent = number;
    element.classList.toggle("zero", !number);
    if (address) element.href = `#${parameters({ ...address, owner })}`;
    return number;
  };
  const numbers = {};
  for (const link of findAll("#overview [data-state]")) {
    const { state } = link.dataset;
    numbers[state] = show(link, owned.filter((thread) => hasState(thread, state)).length, { state });
  }
  const news = owned.map((thread) => newsOf(thread, day)).filter(Boolean);
  show(find("#news a"), news.length, { since: day, sort: "changed" });
  for (const part of findAll("[data-news]")) show(part, news.filter((word) => word === part.dataset.news).length);
  const twice = owned.filter((thread) => URGENT.filter(thread.is).length > 1).length;
  const whose = owner === "none" ? "with no owner" : owner ? `owned by ${owner}` : "in all";
  find("#overlap").textContent = twice ? `(${twice} counted twice)` : "";
  find("#attention h2 span").textContent = numbers.attention === 1 ? "needs attention" : "need attention";
  find("#news h2 span").textContent = `changed since ${day}`;
  find("#totals h2 span").textContent = `${owned.length === 1 ? "thread" : "threads"} ${whose}`;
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

function record(field = null) {
  const address = addressOfScreen();
  if (address === recorded) return;
  history[field && field === typing ? "replaceState" : "pushState"]("seen", "", address);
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
  if (history.state) return;
  history.replaceState("seen", "");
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
addEventListener("popstate", followAddress);
new ResizeObserver(measureTop).observe(find("main"));
new ResizeObserver(thinAxis).observe(find("#heads"));
document.documentElement.classList.add("has-script");
followAddress();

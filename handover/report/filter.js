const words = document.getElementById("words");
const state = document.getElementById("state");
const lanes = [...document.querySelectorAll(".lane")].map((lane) => [lane, lane.textContent.toLowerCase()]);

function filter() {
  const sought = words.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const [lane, text] of lanes) {
    lane.hidden = !lane.classList.contains(state.value) || !sought.every((word) => text.includes(word));
    shown += !lane.hidden;
  }
  document.getElementById("shown").value = `${shown} of ${lanes.length}`;
}

words.form.addEventListener("input", filter);
words.form.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && event.target !== words) {
    words.focus();
  } else if (step && event.target.matches("summary, input")) {
    const stops = [words, ...document.querySelectorAll(".lane:not([hidden]) summary")];
    stops[stops.indexOf(event.target) + step]?.focus();
  } else {
    return;
  }
  event.preventDefault();
});
filter();

"use strict";
/** Only this many items are shown at first, so that a page with thousands stays quick. */
const STEP = 200;
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const count = /** @type {HTMLElement} */ (document.getElementById("count"));
const more = /** @type {HTMLElement} */ (document.getElementById("more"));
const filters = [...document.querySelectorAll("select")];
const items = [...document.querySelectorAll("details")].map((element) => ({
  element,
  text: (element.textContent ?? "").toLowerCase(),
}));
let limit = STEP;

/** @type {(element: HTMLElement, filter: HTMLSelectElement) => string[]} */
const tagsOf = (element, filter) => (element.dataset[filter.id] ?? "").split(" ").filter(Boolean);

/** @returns {HTMLElement[]} the items that match */
function update() {
  const words = search.value.toLowerCase().split(/\s+/);
  /** @type {HTMLElement[]} */
  const matches = [];
  for (const { element, text } of items) {
    const fits = words.every((word) => text.includes(word)) &&
      filters.every((filter) => !filter.value || tagsOf(element, filter).includes(filter.value));
    if (fits) matches.push(element);
    element.hidden = !fits || matches.length > limit;
  }
  count.textContent = `${Math.min(matches.length, limit)} of ${items.length} shown`;
  more.hidden = matches.length <= limit;
  return matches;
}

for (const filter of filters) {
  const tags = [...new Set(items.flatMap(({ element }) => tagsOf(element, filter)))].sort();
  filter.append(...tags.map((tag) => new Option(tag)));
  if (filter.parentElement) filter.parentElement.hidden = !tags.length;
}
document.addEventListener("input", () => {
  limit = STEP;
  update();
});
more.addEventListener("click", () => {
  limit += STEP;
  update()[limit - STEP]?.querySelector("summary")?.focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});
update();

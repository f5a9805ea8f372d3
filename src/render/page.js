"use strict";
/* Search, filters and links. The address is the only state: "#q=word&kind=morphism", or "#ID". */

/** How many items of a noun are shown at first, so that a page with thousands stays quick. */
const stepOf = (/** @type {string} */ noun) => (noun === "site" ? 10 : 200);

/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
const all = (selector, root = document) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

const bar = /** @type {HTMLFormElement} */ (document.getElementById("controls"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const selects = [...bar.querySelectorAll("select")];
const fields = [search, ...selects];
const items = all(".item").map((element) => ({
  element,
  noun: element.dataset.noun ?? "",
  text: `${element.textContent} ${element.closest(".group")?.getAttribute("data-name") ?? ""}`.toLowerCase(),
  tags: (element.dataset.tags ?? "").split(" ").filter(Boolean).map((tag) => tag.split(":")),
}));
/** @type {Map<string, number>} */
const limits = new Map();
const limitOf = (/** @type {string} */ noun) => limits.get(noun) ?? stepOf(noun);

function matchingItems() {
  const words = search.value.toLowerCase().split(/\s+/);
  const fits = (/** @type {string[]} */ tag) => selects.every(({ value }, i) => !value || tag[i] === value);
  return items.filter(({ text, tags }) => words.every((word) => text.includes(word)) && (fits([]) || tags.some(fits)));
}

/** @type {(noun: string, matches: number) => string} */
function describeCount(noun, matches) {
  const total = items.filter((item) => item.noun === noun).length;
  const of = fields.some(({ value }) => value) ? `${matches.toLocaleString("en")} of ` : "";
  const shown = matches > limitOf(noun) ? ` (first ${limitOf(noun).toLocaleString("en")} shown)` : "";
  return `${of}${total.toLocaleString("en")} ${noun}${total === 1 ? "" : "s"}${shown}`;
}

/**
 * Shows the matches, far enough to include `wanted`.
 * @param {Element | null} [wanted]
 */
function update(wanted) {
  const matches = matchingItems();
  const shown = new Set();
  const counts = [...new Set(items.map(({ noun }) => noun))].map((noun) => {
    const own = matches.filter((item) => item.noun === noun).map(({ element }) => element);
    limits.set(noun, Math.max(limitOf(noun), own.findIndex((element) => element === wanted) + 1));
    for (const element of own.slice(0, limitOf(noun))) shown.add(element);
    for (const button of all(`.more[data-noun=${noun}]`)) button.hidden = own.length <= limitOf(noun);
    return describeCount(noun, own.length);
  });
  for (const { element } of items) element.hidden = !shown.has(element);
  for (const group of all(".group")) {
    group.hidden = !group.querySelector(".item:not([hidden])");
    for (const heading of all("header.item", group)) heading.hidden = false;
  }
  all("#count")[0].textContent = counts.join(", ");
  return matches;
}

/** @param {Element} element */
function scrollBelowBar(element) {
  document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`);
  element.scrollIntoView();
}

/** @param {HTMLElement} target */
function reveal(target) {
  target.closest("details")?.setAttribute("open", "");
  target.classList.add("target");
  all("summary, a", target)[0]?.focus({ preventScroll: true });
  scrollBelowBar(target);
}

function followAddress() {
  const address = location.hash.slice(1);
  const values = new URLSearchParams(address);
  const target = address ? document.getElementById(address) : null;
  for (const field of fields) field.value = values.get(field.name) ?? "";
  for (const select of selects) select.selectedIndex = Math.max(select.selectedIndex, 0);
  for (const element of all(".target")) element.classList.remove("target");
  limits.clear();
  const matches = update(target?.closest(".item"));
  if (target) reveal(target);
  else if (address && matches.length) scrollBelowBar(matches[0].element);
}

/** @param {string} id */
function openById(id) {
  if (location.hash !== `#${id}`) history.pushState(null, "", `#${id}`);
  followAddress();
}

/* A word that is being typed is one step of the history, and not one for each letter. */
bar.addEventListener("input", ({ target }) => {
  const values = new URLSearchParams(fields.filter(({ value }) => value).map(({ name, value }) => [name, value]));
  const isTyping = target === search;
  history[isTyping && history.state === "typing" ? "replaceState" : "pushState"](isTyping ? "typing" : null, "", `#${values}`);
  limits.clear();
  const [first] = update();
  if (first) scrollBelowBar(first.element);
});
search.addEventListener("blur", () => history.replaceState(null, ""));
bar.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", followAddress);

for (const button of all(".more")) {
  button.addEventListener("click", () => {
    const noun = button.dataset.noun ?? "";
    const before = limitOf(noun);
    limits.set(noun, before + 200);
    const next = update().filter((item) => item.noun === noun)[before];
    if (next) all("summary, a", next.element)[0]?.focus();
  });
}
document.addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  openById(link.hash.slice(1));
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});
/* The browser takes what lies under the bar to be in view. */
document.addEventListener("focusin", ({ target }) => {
  if (!(target instanceof Element) || !(bar.compareDocumentPosition(target) === Node.DOCUMENT_POSITION_FOLLOWING)) return;
  requestAnimationFrame(() => {
    const covered = bar.getBoundingClientRect().bottom + 8 - target.getBoundingClientRect().top;
    if (covered > 0 && target.matches(":focus-visible")) scrollBy(0, -covered);
  });
});

selects.forEach((select, i) => {
  const values = [...new Set(items.flatMap(({ tags }) => tags.map((tag) => tag[i]).filter(Boolean)))].sort();
  select.append(...values.map((value) => new Option(value)));
  select.hidden = !values.length;
});
history.scrollRestoration = "manual";
addEventListener("DOMContentLoaded", followAddress);

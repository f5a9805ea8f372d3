"use strict";
/*
 * Search, filters and links. The address says what is chosen: "#q=word&kind=morphism&in=package",
 * or "#ID". The history entry keeps the rest of the view: what is open, and how far it is scrolled.
 */

/**
 * @typedef {object} Item
 * @property {HTMLElement} element
 * @property {string[]} path its package, class and method, as the map has them
 * @property {string[][]} tags pairs of a kind and a severity
 * @property {string[]} [texts] see textsOf()
 */
/** @typedef {{element: HTMLElement, noun: string, items: Item[], more: HTMLElement, owner?: Item}} List */
/** @typedef {{limits: number[], open: number[], top: number, isTyping: boolean}} View */

/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
const all = (selector, root = document) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
const grouped = (/** @type {number} */ number) => number.toLocaleString("en");
/** @type {(element: HTMLElement) => string[]} */
const pathOf = ({ dataset }) => [dataset.package, dataset.owner, dataset.member].flatMap((name) => name || []);
/** @type {(path: string[], start: string[]) => boolean} */
const startsWith = (path, start) => start.every((name, depth) => path[depth] === name);
/** The id of the test that the element belongs to, or "" outside a suite. */
const testOf = (/** @type {Element} */ element) => element.closest(".test")?.id ?? "";

const bar = /** @type {HTMLFormElement} */ (document.getElementById("controls"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const selects = [...bar.querySelectorAll("select")];
const [resultSelect, ...tagSelects] = selects;
const fields = [search, ...selects];
const tests = all(".test");
const folds = /** @type {HTMLDetailsElement[]} */ (all("details"));

/** How many rows of a list are shown at first, and how many each "Show more" adds. */
const firstRows = (/** @type {List} */ list) => (list.owner ? 6 : list.noun === "site" ? 10 : 200);
const MORE_ROWS = 200;

/** @type {Map<Element, Item>} */
const items = new Map();
/** @type {List[]} */
const lists = all(".list").map((element) => {
  const own = /** @type {HTMLElement[]} */ ([...element.children]).map((row) => ({
    element: row,
    path: pathOf(row),
    tags: (row.dataset.tags ?? "").split(" ").filter(Boolean).map((tag) => tag.split(":")),
  }));
  for (const item of own) items.set(item.element, item);
  const more = Object.assign(document.createElement("button"), { className: "more" });
  element.after(more);
  return { element, noun: element.dataset.noun ?? "", items: own, more, owner: items.get(element.closest(".item") ?? element) };
});
/* A method is of every kind that one of its sites is of. */
for (const { element, tags } of items.values()) {
  const method = element.dataset.siteOf && document.getElementById(element.dataset.siteOf);
  if (method) items.get(method)?.tags.push(...tags);
}

/** @type {number[]} */
let limits = lists.map(firstRows);
/** The cell that a map is zoomed to, and that map's test. */
let zoomed = { test: "", path: /** @type {string[]} */ ([]) };
/** @type {(() => boolean)[]} Each draws a map as `zoomed` says, and tells whether it has that cell. */
const maps = [];

/** What a search looks through, best first: the item's name, then its heading too, then its body too. */
function textsOf(/** @type {Item} */ item) {
  if (item.texts) return item.texts;
  const { element, path } = item;
  const name = `${path.join(".")} ${element.closest(".test")?.getAttribute("data-name") ?? ""}`;
  const body = [...element.childNodes].filter((node) => !(node instanceof Element && node.matches(".followers")));
  const texts = ["", element.querySelector("summary")?.textContent ?? "", body.map((node) => node.textContent).join(" ")];
  return (item.texts = texts.map((text) => `${name} ${text}`.toLowerCase()));
}

const searchWords = () => search.value.toLowerCase().split(/\s+/).filter(Boolean);
const hasChosenResult = (/** @type {Element | null} */ test) => !resultSelect.value || test?.getAttribute("data-result") === resultSelect.value;

/** The items of each list that pass the filters, best match first. A finding also passes for a row beneath it. */
function findMatches() {
  const words = searchWords();
  const fits = (/** @type {string[]} */ tag) => tagSelects.every(({ value }, i) => !value || tag[i] === value);
  const THROUGH_A_ROW = 3;
  /** @type {Map<Item, number>} */
  const ranks = new Map();
  for (const list of lists) {
    if (!hasChosenResult(list.element.closest(".test"))) continue;
    const start = testOf(list.element) === zoomed.test ? zoomed.path : [];
    for (const item of list.items) {
      if (!startsWith(item.path, start) || !(fits([]) || item.tags.some(fits))) continue;
      const rank = words.length ? textsOf(item).findIndex((text) => words.every((word) => text.includes(word))) : 0;
      if (rank < 0) continue;
      ranks.set(item, rank);
      if (list.owner && !ranks.has(list.owner)) ranks.set(list.owner, THROUGH_A_ROW);
    }
  }
  return lists.map((list) => list.items.filter((item) => ranks.has(item)).sort((a, b) => Number(ranks.get(a)) - Number(ranks.get(b))));
}

/** @type {(list: List, matches: Item[], limit: number) => void} */
function showRows(list, matches, limit) {
  const shown = new Set(matches.slice(0, limit).map(({ element }) => element));
  for (const { element } of list.items) element.hidden = !shown.has(element);
  const standing = all(":scope > :not([hidden])", list.element);
  if ([...shown].some((element, i) => element !== standing[i])) list.element.prepend(...shown);
  list.more.hidden = matches.length <= limit;
  list.more.textContent = `Show more (${grouped(matches.length - shown.size)} left)`;
  if (list.element.parentElement?.matches(".group, .followers")) list.element.parentElement.hidden = !matches.length;
}

/** @type {(noun: string, total: number, matching: number, shown: number) => string} */
function describeCount(noun, total, matching, shown) {
  const of = zoomed.path.length || fields.some(({ value }) => value) ? `${grouped(matching)} of ` : "";
  return `${of}${grouped(total)} ${noun}${total === 1 ? "" : "s"}${shown < matching ? ` (first ${grouped(shown)} shown)` : ""}`;
}

/** Shows the tests that match or hold a match, and returns how many those are. */
function showTests() {
  const words = searchWords();
  for (const test of tests) {
    const heading = all("header", test)[0].textContent?.toLowerCase() ?? "";
    const matches = tagSelects.every(({ value }) => !value) && words.every((word) => heading.includes(word));
    test.hidden = !hasChosenResult(test) || !(matches || test.querySelector(".item:not([hidden])"));
  }
  return tests.filter(({ hidden }) => !hidden).length;
}

/**
 * Shows the matches, far enough to include `wanted`.
 * @param {Element | null} [wanted]
 */
function update(wanted) {
  const matches = findMatches();
  /** @type {Map<string, [number, number, number]>} */
  const counts = new Map();
  lists.forEach((list, i) => {
    if (wanted) limits[i] = Math.max(limits[i], matches[i].findIndex(({ element }) => element.contains(wanted)) + 1);
    showRows(list, matches[i], limits[i]);
    if (list.owner) return;
    const [total, matching, shown] = counts.get(list.noun) ?? [0, 0, 0];
    counts.set(list.noun, [total + list.items.length, matching + matches[i].length, shown + Math.min(matches[i].length, limits[i])]);
  });
  const testsShown = showTests();
  all("#count")[0].textContent = [
    ...(tests.length ? [describeCount("test", tests.length, testsShown, testsShown)] : []),
    ...[...counts].map(([noun, numbers]) => describeCount(noun, ...numbers)),
  ].join(", ") + (zoomed.path.length ? ` in ${zoomed.path.join(" / ")}` : "");
  document.body.classList.add("ready");
  return matches;
}

/** @param {Element} element */
function scrollBelowBar(element) {
  document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`);
  element.scrollIntoView();
}

/** @param {Element} element */
function unfoldAround(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
}

/** Opens the tests whose findings were asked for, and scrolls to the first match. */
function revealMatches() {
  if (search.value || tagSelects.some(({ value }) => value)) all(".test:not([hidden]) > details").forEach(unfoldAround);
  const first = document.querySelector(".test:not([hidden]), .item:not([hidden])");
  if (first) scrollBelowBar(first);
}

function saveView(isTyping = Boolean(history.state?.isTyping)) {
  /** @type {View} */
  const view = { limits, open: folds.flatMap(({ open }, i) => (open ? i : [])), top: scrollY, isTyping };
  history.replaceState(view, "");
}

/** @param {View} view */
function restoreView(view) {
  const open = new Set(view.open);
  folds.forEach((fold, i) => (fold.open = open.has(i)));
  scrollTo(0, view.top);
}

function followAddress() {
  const address = location.hash.slice(1);
  const values = new URLSearchParams(address);
  const target = address ? document.getElementById(address) : null;
  /** @type {View | null} A page that was written anew may have other lists than its entry knew. */
  const view = history.state?.limits?.length === lists.length ? history.state : null;
  for (const field of fields) field.value = values.get(field.name) ?? "";
  let isStale = Boolean(address && !target && !address.includes("=")) || selects.some(({ selectedIndex }) => selectedIndex < 0);
  for (const select of selects) select.selectedIndex = Math.max(select.selectedIndex, 0);
  zoomed = { test: values.get("test") ?? "", path: values.getAll("in") };
  if (!maps.filter((draw) => draw()).length && zoomed.path.length) [isStale, zoomed.path] = [true, []];
  all("#stale")[0].hidden = !isStale;
  for (const element of all(".target")) element.classList.remove("target");
  target?.classList.add("target");
  limits = view ? [...view.limits] : lists.map(firstRows);
  update(target);
  if (isStale) return scrollTo(0, 0);
  if (view) restoreView(view);
  else if (target) {
    unfoldAround(target);
    scrollBelowBar(target);
  } else if (zoomed.path.length) all(".overview").filter((map) => testOf(map) === zoomed.test).forEach(unfoldAround);
  else if (address) revealMatches();
  if (target) all("summary, a", target)[0]?.focus({ preventScroll: true });
}

/** Starts a step of the history. The view that is left stays with its entry, for Back. */
function goTo(/** @type {string} */ address) {
  saveView(false);
  history.pushState(null, "", `#${address}`);
  all("#stale")[0].hidden = true;
}

function addressOfChoices() {
  const values = new URLSearchParams(fields.filter(({ value }) => value).map(({ name, value }) => [name, value]));
  if (zoomed.test && zoomed.path.length) values.set("test", zoomed.test);
  for (const name of zoomed.path) values.append("in", name);
  return `${values}`;
}

/** @param {string} id */
function openById(id) {
  if (location.hash === `#${id}`) history.replaceState(null, "");
  else goTo(id);
  followAddress();
  saveView();
}

/** @type {(test: string, path: string[]) => void} */
function zoomTo(test, path) {
  zoomed = { test, path };
  goTo(addressOfChoices());
  for (const draw of maps) draw();
  limits = lists.map(firstRows);
  update();
  saveView();
}

/* A word that is being typed is one step of the history, and not one for each letter. */
bar.addEventListener("input", ({ target }) => {
  const isTyping = target === search;
  if (isTyping && history.state?.isTyping) history.replaceState(null, "", `#${addressOfChoices()}`);
  else goTo(addressOfChoices());
  limits = lists.map(firstRows);
  update();
  revealMatches();
  saveView(isTyping);
});
search.addEventListener("blur", () => saveView(false));
bar.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", followAddress);
for (const event of ["scrollend", "beforeunload"]) addEventListener(event, () => saveView());

lists.forEach(({ more }, i) => {
  more.addEventListener("click", () => {
    const before = limits[i];
    goTo(location.hash.slice(1));
    limits[i] += MORE_ROWS;
    all("summary, a", update()[i][before].element)[0]?.focus();
    saveView();
  });
});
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

/** @type {(select: HTMLSelectElement, values: (string | undefined)[]) => void} */
function offer(select, values) {
  select.append(...[...new Set(values)].filter(Boolean).sort().map((value) => new Option(value)));
  select.hidden = select.length === 1;
}
offer(resultSelect, tests.map(({ dataset }) => dataset.result));
tagSelects.forEach((select, i) => offer(select, [...items.values()].flatMap(({ tags }) => tags.map((tag) => tag[i]))));
history.scrollRestoration = "manual";
addEventListener("DOMContentLoaded", followAddress);

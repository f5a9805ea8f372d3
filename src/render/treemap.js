/* The overview: a treemap by package, class and method. page.js keeps its zoom, and narrows the lists to it. */

/** @typedef {{name: string, size: number, tint: number, children: Map<string, Cell>}} Cell */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @type {(name: string) => Cell} */
const newCell = (name) => ({ name, size: 0, tint: 0, children: new Map() });

/** @param {HTMLElement[]} methods */
function buildTree(methods) {
  const root = newCell("all");
  for (const method of methods) {
    const { dataset } = method, path = [root];
    for (const name of pathOf(method)) {
      const { children } = path[path.length - 1];
      path.push(children.get(name) ?? children.set(name, newCell(name)).get(name) ?? root);
    }
    for (const cell of path) {
      cell.size += Number(dataset.size);
      cell.tint += Number(dataset.tint);
    }
  }
  return root;
}

/**
 * Fills rows along the shorter side, each for as long as its cells get squarer.
 * @type {(parent: Cell, box: Box) => [Cell, Box][]}
 */
function layOut(parent, { x, y, width, height }) {
  const cells = [...parent.children.values()].sort((a, b) => b.size - a.size);
  const scale = (width * height) / parent.size;
  /** @type {[Cell, Box][]} */
  const placed = [];
  for (let start = 0, end = 0; start < cells.length; start = end) {
    const side = Math.min(width, height);
    let area = 0;
    for (let best = Infinity; end < cells.length; area += cells[end++].size * scale) {
      const square = ((area + cells[end].size * scale) / side) ** 2;
      const worst = Math.max((cells[start].size * scale) / square, square / (cells[end].size * scale));
      if (worst > best) break;
      best = worst;
    }
    const depth = area / side, isColumn = width >= height;
    let along = 0;
    for (const cell of cells.slice(start, end)) {
      const length = (cell.size * scale) / depth;
      placed.push([cell, isColumn ? { x, y: y + along, width: depth, height: length } : { x: x + along, y, width: length, height: depth }]);
      along += length;
    }
    [x, y, width, height] = isColumn ? [x + depth, y, width - depth, height] : [x, y + depth, width, height - depth];
  }
  return placed.filter(([, box]) => box.width >= 3 && box.height >= 3);
}

/** @type {(fraction: number) => string} */
const percent = (fraction) => `${Number((fraction * 100).toPrecision(Math.abs(fraction) < 0.1 ? 2 : 3))}%`;

const LETTER_WIDTH = 7.3;

/**
 * Packages and paths differ at their ends, so a name that is too long loses its first parts.
 * @type {(name: string, letters: number) => string}
 */
function fitName(name, letters) {
  const parts = name.split(/(?<=[./](?![cm]?[jt]s$))/);
  while (parts.length > 1 && parts.join("").length > letters) parts.shift();
  return parts.join("");
}

/** @param {HTMLElement} overview */
function showMap(overview) {
  const [map, levels] = [all(".map", overview)[0], all("nav", overview)[0]];
  const showsChange = overview.dataset.tint === "change";
  const root = buildTree(all("i", overview.querySelector("template")?.content));
  const test = testOf(overview);
  /* A level with one cell says nothing, so the map starts beneath it. */
  const start = [root];
  for (let only; (only = [...start[start.length - 1].children.values()]).length === 1 && only[0].children.size;) start.push(only[0]);
  let path = start;
  const namesOf = (/** @type {Cell[]} */ cells) => cells.slice(1).map(({ name }) => name);

  /** @type {(tag: string, cell: Cell, box: Box) => HTMLElement} */
  function tile(tag, cell, { x, y, width, height }) {
    const element = document.createElement(tag);
    const colour = !showsChange ? "overhead" : cell.tint > 0 ? "worse" : "better";
    const strength = Math.round(55 * Math.sqrt(Math.min(Math.abs(cell.tint) / cell.size, 1)));
    element.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px;` +
      `background:color-mix(in srgb,var(--${colour}) ${strength}%,var(--plain))`;
    return element;
  }

  /** The weightiest item of a method's cell, which its overloads share. */
  function mainItemOf(/** @type {Cell} */ cell) {
    const names = namesOf([...path, cell]);
    return [...items.values()]
      .filter((item) => startsWith(item.path, names) && item.element.dataset.weight && testOf(item.element) === test)
      .map(({ element }) => element)
      .sort((a, b) => Number(b.dataset.weight) - Number(a.dataset.weight))[0];
  }

  /** @type {(placed: [Cell, Box]) => HTMLElement} */
  function labelledTile([cell, box]) {
    const item = cell.children.size ? undefined : mainItemOf(cell);
    const element = tile(item || cell.children.size ? "button" : "div", cell, box), label = document.createElement("span");
    const change = Math.abs(cell.tint) < 5e-5 ? "unchanged" : `${cell.tint > 0 ? "+" : ""}${percent(cell.tint)}`;
    const amount = showsChange ? change : percent(cell.size);
    element.title = `${cell.name} ${amount}`;
    element.setAttribute("aria-label", element.title);
    label.textContent = `${fitName(cell.name, Math.floor((box.width - 12) / LETTER_WIDTH))}${box.height >= 40 ? `\n${amount}` : ""}`;
    label.hidden = box.width < 52 || box.height < 22;
    const inside = layOut(cell, { x: 0, y: 0, width: box.width - 4, height: box.height - 4 });
    element.append(...inside.map(([child, part]) => tile("i", child, part)), label);
    if (item) element.addEventListener("click", () => openById(item.id));
    else if (cell.children.size) element.addEventListener("click", () => zoom([...path, cell]));
    return element;
  }

  function draw() {
    const box = { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight };
    map.replaceChildren(...(box.width ? layOut(path[path.length - 1], box).map(labelledTile) : []));
    levels.replaceChildren(...path.flatMap((cell, depth) => {
      if (depth === path.length - 1) return [cell.name];
      if (depth < start.length - 1) return [cell.name, " / "];
      const step = Object.assign(document.createElement("button"), { textContent: cell.name });
      step.addEventListener("click", () => zoom(path.slice(0, depth + 1)));
      return [step, " / "];
    }));
  }

  /** @param {Cell[]} next */
  function zoom(next) {
    zoomTo(test, next.length > start.length ? namesOf(next) : []);
    all("button", map)[0]?.focus({ preventScroll: true });
  }

  maps.push(() => {
    const names = zoomed.test === test ? zoomed.path : [];
    const cells = [root];
    for (const name of names) {
      const child = cells[cells.length - 1].children.get(name);
      if (!child?.children.size) break;
      cells.push(child);
    }
    const isZoomed = names.length > 0 && cells.length > names.length;
    path = isZoomed ? cells : start;
    draw();
    return isZoomed;
  });
  overview.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && path.length > start.length) zoom(path.slice(0, -1));
  });
  let width = -1;
  const fit = () => {
    if (width !== map.clientWidth) draw();
    width = map.clientWidth;
  };
  new ResizeObserver(fit).observe(map);
}

all(".overview").forEach(showMap);

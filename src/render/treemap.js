/* The overview: a treemap by package, class and method. It uses all() and openById() of page.js. */

/** @typedef {{name: string, size: number, tint: number, method?: string, children: Map<string, Cell>}} Cell */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @type {(name: string) => Cell} */
const newCell = (name) => ({ name, size: 0, tint: 0, children: new Map() });

/** @param {HTMLElement[]} methods */
function buildTree(methods) {
  const root = newCell("all");
  for (const { dataset } of methods) {
    const path = [root];
    for (const name of [dataset.package, dataset.owner, dataset.member]) {
      const { children } = path[path.length - 1];
      if (name) path.push(children.get(name) ?? children.set(name, newCell(name)).get(name) ?? root);
    }
    for (const cell of path) {
      cell.size += Number(dataset.size);
      cell.tint += Number(dataset.tint);
    }
    path[path.length - 1].method ??= dataset.method;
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

/** @param {HTMLElement} overview */
function showMap(overview) {
  const [map, levels] = [all(".map", overview)[0], all("nav", overview)[0]];
  const showsChange = overview.dataset.tint === "change";
  const root = buildTree(all("i", overview.querySelector("template")?.content));
  let path = [root];

  /** @type {(tag: string, cell: Cell, box: Box) => HTMLElement} */
  function tile(tag, cell, { x, y, width, height }) {
    const element = document.createElement(tag);
    const colour = !showsChange ? "overhead" : cell.tint > 0 ? "worse" : "better";
    const strength = Math.round(55 * Math.sqrt(Math.min(Math.abs(cell.tint) / cell.size, 1)));
    element.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px;` +
      `background:color-mix(in srgb,var(--${colour}) ${strength}%,var(--plain))`;
    return element;
  }

  /** @param {Cell} cell */
  function choose(cell) {
    if (cell.children.size) return zoom([...path, cell]);
    const [item] = all(`[id][data-method="${cell.method}"]`, overview.closest(".group") ?? document);
    if (item) openById(item.id);
  }

  /** @type {(placed: [Cell, Box]) => HTMLElement} */
  function button([cell, box]) {
    const element = tile("button", cell, box), label = document.createElement("span");
    const change = Math.abs(cell.tint) < 5e-5 ? "unchanged" : `${cell.tint > 0 ? "+" : ""}${percent(cell.tint)}`;
    element.title = `${cell.name} ${showsChange ? change : percent(cell.size)}`;
    element.setAttribute("aria-label", element.title);
    const lines = Math.ceil((7.5 * element.title.length) / (box.width - 12)) + 1;
    label.textContent = box.width > 70 && box.height > 15 * lines ? element.title : "";
    const inside = layOut(cell, { x: 0, y: 0, width: box.width - 4, height: box.height - 4 });
    element.append(...inside.map(([child, part]) => tile("i", child, part)), label);
    element.addEventListener("click", () => choose(cell));
    return element;
  }

  function draw() {
    const box = { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight };
    map.replaceChildren(...(box.width ? layOut(path[path.length - 1], box).map(button) : []));
    levels.replaceChildren(...path.flatMap((cell, depth) => {
      if (depth === path.length - 1) return [cell.name];
      const step = Object.assign(document.createElement("button"), { textContent: cell.name });
      step.addEventListener("click", () => zoom(path.slice(0, depth + 1)));
      return [step, " / "];
    }));
  }

  /** @param {Cell[]} next */
  function zoom(next) {
    path = next;
    draw();
    all("button", map)[0]?.focus();
  }

  /* A level with one cell says nothing, so the map starts beneath it. */
  for (let only; (only = [...path[path.length - 1].children.values()]).length === 1 && only[0].children.size;) path.push(only[0]);
  overview.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && path.length > 1) zoom(path.slice(0, -1));
  });
  let width = -1;
  const fit = () => {
    if (width !== map.clientWidth) draw();
    width = map.clientWidth;
  };
  new ResizeObserver(fit).observe(map);
  fit();
}

all(".overview").forEach(showMap);

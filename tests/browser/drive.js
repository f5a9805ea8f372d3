// Usage: node drive.js PAGE SCREENSHOT_PREFIX [STEP...]
// Opens the page in headless Chromium, takes each step with real key events, and prints what the page
// shows after each as a line of JSON. Ends with light and dark screenshots.
// Steps: type:TEXT, key:NAME, click:SELECTOR, focus:SELECTOR, open:SELECTOR (loads its link afresh), back, reload,
// hash:ADDRESS (loads that afresh), width:PIXELS, scroll:PIXELS, and ask:EXPRESSION, whose value is printed as "answer".
const { spawn } = require("child_process");
const fs = require("fs");
const path = require("path");

const [page, prefix, ...steps] = process.argv.slice(2);
const browser = spawn("chromium", ["--headless", ...(process.getuid() === 0 ? ["--no-sandbox"] : []), "--disable-gpu", "--disable-background-networking",
  "--disable-component-update", "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND",
  `--user-data-dir=${path.resolve("chromium-profile")}`, "--remote-debugging-pipe"],
{ stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });

const waiting = new Map();
const seen = { requests: 0, errors: 0 };
let unread = "", nextId = 0, sessionId;
browser.stdio[4].setEncoding("utf8").on("data", (chunk) => {
  const messages = (unread + chunk).split("\0");
  unread = messages.pop();
  for (const message of messages.map((text) => JSON.parse(text))) {
    if (message.method === "Network.requestWillBeSent" && message.params.type !== "Document") seen.requests++;
    if (["Runtime.exceptionThrown", "Page.javascriptDialogOpening"].includes(message.method)) seen.errors++;
    waiting.get(message.id ?? message.method)?.(message.result);
  }
});
const once = (key) => new Promise((resolve) => waiting.set(key, resolve));
function send(method, params = {}) {
  browser.stdio[3].write(JSON.stringify({ id: ++nextId, method, params, sessionId }) + "\0");
  return once(nextId);
}

async function evaluate(expression) {
  const { result, exceptionDetails } = await send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
  if (exceptionDetails) seen.errors++;
  return result.value;
}

// Runs in the page.
async function look() {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  const bar = document.getElementById("controls").getBoundingClientRect();
  // Whether the element's first line can be seen, with nothing over it.
  const isSeen = (element) => {
    const box = element?.getClientRects()[0];
    const top = box && document.elementFromPoint(box.left + 3, box.top + 3);
    return Boolean(top && (element.contains(top) || top.contains(element)) && !top.closest("#controls"));
  };
  const visible = [...document.querySelectorAll("details.item")].filter((item) => item.checkVisibility());
  return {
    shown: visible.length,
    open: visible.filter((item) => item.open).length,
    focus: document.activeElement.id || document.activeElement.tagName,
    focusSeen: isSeen(document.activeElement),
    first: visible[0]?.querySelector("summary").textContent,
    firstSeen: isSeen(visible[0]?.querySelector("summary")),
    targetSeen: isSeen(document.querySelector(".target")),
    lineSeen: isSeen(document.querySelector("mark")),
    barOnTop: bar.top > innerHeight - 30 || Boolean(document.elementFromPoint(bar.right - 20, bar.top + 20)?.closest("#controls")),
    count: document.getElementById("count").textContent,
    search: document.getElementById("search").value,
    cells: [...document.querySelectorAll(".map button")].map((cell) => cell.title),
    hash: location.hash,
    top: scrollY,
    isStale: isSeen(document.getElementById("stale")),
    followers: [...document.querySelectorAll(".followers li")].filter((row) => row.checkVisibility()).length,
    scripts: document.scripts.length,
    background: getComputedStyle(document.body).backgroundColor,
    overflows: [document.documentElement, ...document.querySelectorAll(".source, code, pre")].some((box) => box.scrollWidth > box.clientWidth + 1 && box.clientWidth),
  };
}

async function report(answer) {
  console.log(JSON.stringify({ ...(await evaluate(`(${look})()`)), ...seen, answer }));
}

async function press(key) {
  const code = { Tab: 9, BackTab: 9, Enter: 13, Escape: 27, ArrowDown: 40 }[key];
  const text = key === "Enter" ? "\r" : code ? undefined : key;
  const shifted = key === "BackTab" ? { key: "Tab", modifiers: 8 } : {};
  for (const type of ["keyDown", "keyUp"]) await send("Input.dispatchKeyEvent", { type, key, text, windowsVirtualKeyCode: code, ...shifted });
}

const url = `file://${path.resolve(page)}`;
const select = (selector) => `[...document.querySelectorAll(${JSON.stringify(selector)})].at(-1)`;
const load = (method, params) => Promise.all([once("Page.loadEventFired"), send(method, params)]);
const actions = {
  key: press,
  async type(text) {
    for (const key of text) await press(key);
  },
  async click(selector) {
    const box = await evaluate(`${select(selector)}.scrollIntoView({block: "center"}), ${select(selector)}.getBoundingClientRect().toJSON()`);
    for (const type of ["mousePressed", "mouseReleased"])
      await send("Input.dispatchMouseEvent", { type, x: box.x + box.width / 2, y: box.y + box.height / 2, button: "left", clickCount: 1 });
  },
  open: async (selector) => actions.hash(await evaluate(`${select(selector)}.querySelector("a.link").hash`)),
  async hash(hash) {
    await load("Page.navigate", { url: "about:blank" });
    await load("Page.navigate", { url: url + hash });
  },
  focus: (selector) => evaluate(`${select(selector)}.focus()`),
  back: () => evaluate(`new Promise((done) => { addEventListener("popstate", () => done()); history.back(); })`),
  reload: () => load("Page.reload"),
  width: (width) => send("Emulation.setDeviceMetricsOverride", { width: Number(width), height: width < 600 ? 720 : 657, deviceScaleFactor: 1, mobile: false }),
  scroll: (top) => evaluate(`scrollTo(0, ${top})`),
  ask: evaluate,
};

(async () => {
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
  for (const domain of ["Page", "Network", "Runtime"]) await send(`${domain}.enable`);
  await actions.width(1100);
  await load("Page.navigate", { url });
  await report();
  for (const step of steps) {
    const [name, ...rest] = step.split(":");
    const answer = await actions[name](rest.join(":"));
    await report(name === "ask" ? answer : undefined);
  }
  for (const value of ["light", "dark"]) {
    await send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value }] });
    fs.writeFileSync(`${prefix}-${value}.png`, Buffer.from((await send("Page.captureScreenshot")).data, "base64"));
    await report();
  }
  sessionId = undefined;
  send("Browser.close");
})();

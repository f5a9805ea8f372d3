// Usage: node drive.js PAGE SCREENSHOT_PREFIX [STEP...]
// Opens the page in headless Chromium, takes each step with real key events, and prints what the page
// shows after each as a line of JSON. A step is "type:TEXT" or "key:NAME". Ends with light and dark screenshots.
const { spawn } = require("child_process");
const fs = require("fs");
const path = require("path");

const [page, prefix, ...steps] = process.argv.slice(2);
const browser = spawn("chromium", ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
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
    if (message.method === "Network.requestWillBeSent") seen.requests++;
    if (["Runtime.exceptionThrown", "Page.javascriptDialogOpening"].includes(message.method)) seen.errors++;
    waiting.get(message.id ?? message.method)?.(message.result);
  }
});
const once = (key) => new Promise((resolve) => waiting.set(key, resolve));
function send(method, params = {}) {
  browser.stdio[3].write(JSON.stringify({ id: ++nextId, method, params, sessionId }) + "\0");
  return once(nextId);
}

async function report() {
  const expression = `({
    shown: [...document.querySelectorAll("details")].filter((item) => item.offsetHeight).length,
    open: document.querySelectorAll("details[open]:not([hidden])").length,
    focus: document.activeElement.id || document.activeElement.tagName,
    scripts: document.scripts.length,
    background: getComputedStyle(document.body).backgroundColor,
    overflows: document.documentElement.scrollWidth > innerWidth,
    first: document.querySelector("details:not([hidden]) summary")?.textContent,
    milliseconds: Math.round(performance.now()),
  })`;
  const { result } = await send("Runtime.evaluate", { expression, returnByValue: true });
  console.log(JSON.stringify({ ...result.value, ...seen }));
}

async function press(key) {
  const code = { Tab: 9, Enter: 13, ArrowDown: 40 }[key];
  const text = key === "Enter" ? "\r" : code ? undefined : key;
  for (const type of ["keyDown", "keyUp"]) await send("Input.dispatchKeyEvent", { type, key, text, windowsVirtualKeyCode: code });
}

(async () => {
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
  for (const domain of ["Page", "Network", "Runtime"]) await send(`${domain}.enable`);
  await send("Emulation.setDeviceMetricsOverride", { width: 1100, height: 620, deviceScaleFactor: 1, mobile: false });
  await Promise.all([once("Page.loadEventFired"), send("Page.navigate", { url: `file://${path.resolve(page)}` })]);
  await report();
  for (const step of steps) {
    for (const key of step.startsWith("key:") ? [step.slice(4)] : step.slice(5)) await press(key);
    await report();
  }
  for (const value of ["light", "dark"]) {
    await send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value }] });
    fs.writeFileSync(`${prefix}-${value}.png`, Buffer.from((await send("Page.captureScreenshot")).data, "base64"));
    await report();
  }
  sessionId = undefined;
  send("Browser.close");
})();

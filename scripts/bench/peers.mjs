// Times one peer on one page, and prints the mean milliseconds of a step.
// usage: node peers.mjs PEER PLAYWRIGHT_FOLDER BROWSER URL BUTTONS SECONDS
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

const [peer, playwrightFolder, executablePath, url, buttons, seconds] = process.argv.slice(2);
const flags = ["--disable-features=DeferRendererTasksAfterInput"];

const readPage = () =>
  [...document.querySelectorAll("button, output")].map((widget) => [widget.textContent, widget.getBoundingClientRect().width > 0]);
const centres = `[...document.querySelectorAll("button")].slice(0, ${buttons}).map((button) => {
  const box = button.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
})`;

/**
 * Runs steps for the given time, after a few to warm up, and checks that every click arrived.
 * @param {(key: number) => Promise<unknown>} step
 * @param {() => Promise<string>} display
 */
async function measure(step, display) {
  const warmUp = 5;
  let [steps, total, started] = [0, 0, 0];
  for (; steps <= warmUp || performance.now() - started < Number(seconds) * 1000; steps++) {
    if (steps === warmUp) started = performance.now();
    const key = (steps * 7) % Number(buttons);
    await step(key);
    total = (total + key + 1) % 1000;
  }
  const mean = (performance.now() - started) / (steps - warmUp);
  if ((await display()) !== String(total)) throw new Error(`${peer} lost a click`);
  console.log(mean);
}

async function playwright() {
  const { chromium } = createRequire(import.meta.url)(playwrightFolder);
  const browser = await chromium.launch({ executablePath, args: peer === "mouse" ? flags : [] });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(url);
    const points = await page.evaluate(centres);
    await measure(async (key) => {
      await (peer === "mouse" ? page.mouse.click(...points[key]) : page.locator(`button[value="${key}"]`).click());
      await page.evaluate(readPage);
    }, () => page.textContent("output"));
  } finally {
    await browser.close();
  }
}

/** Sends a move, a press and a release down the DevTools pipe at once, and reads nothing. */
async function floor() {
  const profile = mkdtempSync(join(tmpdir(), "bench-"));
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const options = ["--headless", "--disable-gpu", "--remote-debugging-pipe", "--window-size=1280,800", `--user-data-dir=${profile}`];
  const browser = spawn(executablePath, [...options, ...sandbox, ...flags], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  const waiting = new Map();
  let [lastId, unread, sessionId] = [0, "", undefined];
  browser.stdio[4].on("data", (chunk) => {
    const messages = (unread + chunk).split("\0");
    unread = messages.pop();
    for (const { id, result } of messages.map((message) => JSON.parse(message))) waiting.get(id)?.(result);
  });
  const send = (method, params) =>
    new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      browser.stdio[3].write(JSON.stringify({ id: lastId, sessionId, method, params }) + "\0");
    });
  const evaluate = async (expression) => (await send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true })).result.value;
  try {
    const { targetId } = await send("Target.createTarget", { url: "about:blank" });
    ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
    await send("Page.navigate", { url });
    await evaluate(`new Promise((resolve) => setTimeout(resolve, 1000))`);
    const points = await evaluate(centres);
    await measure((key) => {
      const [x, y] = points[key];
      const mouse = (type, button) => send("Input.dispatchMouseEvent", { type, x, y, button, clickCount: 1 });
      return Promise.all([mouse("mouseMoved", "none"), mouse("mousePressed", "left"), mouse("mouseReleased", "left")]);
    }, () => evaluate(`document.querySelector("output").value`));
  } finally {
    browser.stdio[3].end();
    await new Promise((resolve) => browser.on("exit", resolve));
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

await (peer === "floor" ? floor() : playwright());

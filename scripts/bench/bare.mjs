// The least that can drive a page: DevTools commands down a pipe.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const flags = ["--disable-features=DeferRendererTasksAfterInput"];

/**
 * @typedef {object} BarePage
 * @property {(method: string, params?: object) => Promise<any>} send
 * @property {(expression: string) => Promise<any>} evaluate
 * @property {(x: number, y: number) => Promise<unknown>} click sends a move, a press and a release at once
 * @property {(method: string) => Promise<unknown>} next waits for the next such event
 */

/**
 * Starts a browser with one page, for as long as it is used.
 * @param {string} executablePath
 * @param {(page: BarePage) => Promise<void>} use
 */
export async function withBarePage(executablePath, use) {
  const profile = mkdtempSync(join(tmpdir(), "bench-"));
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const options = ["--headless", "--disable-gpu", "--remote-debugging-pipe", "--window-size=1280,800", `--user-data-dir=${profile}`];
  const browser = spawn(executablePath, [...options, ...sandbox, ...flags], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  const waiting = new Map();
  let [lastId, unread, sessionId] = [0, "", undefined];
  browser.stdio[4].on("data", (chunk) => {
    const messages = (unread + chunk).split("\0");
    unread = messages.pop();
    for (const { id, method, result } of messages.map((message) => JSON.parse(message))) waiting.get(id ?? method)?.(result);
  });
  const next = (key) => new Promise((resolve) => waiting.set(key, resolve));
  const send = (method, params) => {
    browser.stdio[3].write(JSON.stringify({ id: ++lastId, sessionId, method, params }) + "\0");
    return next(lastId);
  };
  const evaluate = async (expression) => (await send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true }))?.result.value;
  const click = (x, y) => {
    const mouse = (type, button) => send("Input.dispatchMouseEvent", { type, x, y, button, clickCount: 1 });
    return Promise.all([mouse("mouseMoved", "none"), mouse("mousePressed", "left"), mouse("mouseReleased", "left")]);
  };
  try {
    const { targetId } = await send("Target.createTarget", { url: "about:blank" });
    ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
    await use({ send, evaluate, click, next });
  } finally {
    browser.stdio[3].end();
    await new Promise((resolve) => browser.on("exit", resolve));
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

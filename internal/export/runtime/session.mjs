// The state of the running test, and the ways to wait on a page that may open a dialog at any moment.
import path from "node:path";
import { test } from "@playwright/test";

/** The running test's settings, its apps, and what it has read and is holding the apps to. start() fills it. */
export const session = {};

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Returns a path that is given from this file's folder. */
export const fromHere = (...parts) => path.resolve(path.dirname(test.info().file), ...parts);

export const appNamed = (name) => session.apps.find((app) => app.name === name) ?? session.apps[0];

/** Returns the tab that was opened last, and is still open. */
export function tabOf(app) {
  if (app.tabs.length === 0) throw new Error("the last tab has closed");
  return app.tabs.at(-1);
}

/** Tries until it works. The last try begins after the time is up, so that a slow machine fails nothing. */
export async function eventually(attempt, timeout = session.settings.timeout) {
  for (const deadline = Date.now() + timeout; ; await sleep(50)) {
    const isLast = Date.now() > deadline;
    try {
      return await attempt();
    } catch (error) {
      if (isLast || session.crashes.length > 0) throw session.crashes.length > 0 ? new Error(session.crashes.join("\n")) : error;
    }
  }
}

export const interrupted = Symbol("a dialog is open");

/** Waits for work on a page, or until a dialog opens there, which stops the page. */
export async function unlessDialog(app, work, patience = session.settings.startup) {
  if (app.dialog) return interrupted;
  let timer;
  return new Promise((resolve, reject) => {
    app.interrupt = () => resolve(interrupted);
    timer = setTimeout(() => reject(new Error(`the page has not answered for ${patience} ms`)), patience);
    work().then(resolve, reject);
  }).finally(() => clearTimeout(timer));
}

/** Runs in each page before its scripts, and notes what an input sets off. */
export function watchPage() {
  const { setTimeout, setInterval, clearTimeout, requestAnimationFrame, cancelAnimationFrame, open } = window;
  const now = performance.now.bind(performance);
  // due has the time of every timer, and under a negative id that of a callback for the next frame.
  const due = new Map();
  const watch = (window[Symbol.for("watch")] = { timers: new Set(), opens: false });
  watch.nextFrame = (callback) => requestAnimationFrame(callback);
  watch.isDue = (within) => [...due.values()].some((time) => time <= now() + within);
  const schedule = (id, delay) => due.set(id, now() + (Number(delay) || 0));
  const forget = (id) => {
    watch.timers.delete(id);
    due.delete(id);
  };
  // A clock that Playwright has installed would keep a timer's exception to itself.
  const reporting = (callback, done) => (typeof callback !== "function" ? callback : (...rest) => {
    done();
    try {
      callback(...rest);
    } catch (error) {
      reportError(error);
    }
  });
  window.setTimeout = (callback, delay, ...rest) => {
    const id = setTimeout(reporting(callback, () => forget(id)), delay, ...rest);
    if (typeof callback === "function" && !(delay > 500)) watch.timers.add(id);
    schedule(id, delay);
    return id;
  };
  window.setInterval = (callback, delay, ...rest) => {
    const id = setInterval(reporting(callback, () => schedule(id, delay)), delay, ...rest);
    schedule(id, delay);
    return id;
  };
  window.clearTimeout = window.clearInterval = (id) => {
    forget(id);
    clearTimeout(id);
  };
  window.requestAnimationFrame = (callback) => {
    const id = requestAnimationFrame(reporting(callback, () => forget(-id)));
    schedule(-id, 0);
    return id;
  };
  window.cancelAnimationFrame = (id) => {
    forget(-id);
    cancelAnimationFrame(id);
  };
  window.open = (...rest) => {
    watch.opens = true;
    return open(...rest);
  };
  addEventListener("click", (event) => (watch.opens ||= !event.defaultPrevented && event.composedPath().some((outer) => outer.target === "_blank" && outer.href)));
}

/** Reports whether an app may still do something by itself within some time. A worker's timers cannot be seen. */
export async function hasWork(app, within) {
  const ask = (frame) => frame.evaluate((time) => window[Symbol.for("watch")]?.isDue(time), within).catch(() => true);
  // A frame with no address, such as one that loads lazily, would not answer.
  const answers = await unlessDialog(app, () => Promise.all(app.tabs.flatMap((tab) => tab.frames()).filter((frame) => frame.url()).map(ask)));
  return answers !== interrupted && (answers.includes(true) || app.requests.size > 0 || app.tabs.some((tab) => tab.workers().length > 0));
}

/** Waits for what the last input set off: a new tab, a load, its requests and its short timers. */
export async function settle(app, timeout = session.settings.timeout) {
  const started = Date.now();
  const glance = () => {
    const watch = window[Symbol.for("watch")] ?? {};
    const seen = { timers: watch.timers?.size > 0, opens: watch.opens, loading: document.readyState !== "complete" };
    watch.opens = false;
    return new Promise((resolve) => (watch.timers ? watch.nextFrame(() => resolve(seen)) : resolve(seen)));
  };
  for (let quiet = 0, opening = false; quiet < 2 && app.tabs.length > 0; await sleep(10)) {
    // A frame that is out of sight draws nothing, and one that is leaving cannot answer.
    const asked = () => Promise.all(tabOf(app).frames().map((frame) => Promise.race([frame.evaluate(glance).catch(() => ({ loading: true })), sleep(frame.parentFrame() ? 100 : 1000)])));
    const seen = await unlessDialog(app, asked);
    if (seen === interrupted) return;
    const waited = Date.now() - started;
    const some = (sign) => seen.some((frame) => frame?.[sign]);
    opening = (opening || some("opens")) && app.tabs.length === app.tabsBefore;
    const navigates = [...app.requests].some((request) => request.isNavigationRequest());
    const isBusy = (navigates && waited < session.settings.startup) || (some("timers") && waited < 600) || ((opening || some("loading") || app.requests.size > 0) && waited < timeout);
    quiet = isBusy ? 0 : quiet + 1;
  }
}

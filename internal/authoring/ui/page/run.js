// The last step: a run as it goes, and what came of it.

import { act, announce, byId, count, fill, make, setText } from "./dom.js";
import { save, showConflict } from "./file.js";
import { findingsOf } from "./findings.js";
import { remember } from "./memory.js";
import { call, Conflict } from "./server.js";
import { hear, isEdited, state } from "./state.js";
import { plan } from "./strings.js";
import { go } from "./tabs.js";
import { follow } from "./task.js";

/** @type {Record<string, string | undefined>} */
const marks = { pass: "✓", fail: "✗", flaky: "✗", error: "!", skipped: "–", stopped: "■", running: "…", unchecked: "?", outdated: "–" };
const mostCells = 200;
/** @type {Map<string, string>} What each list was last drawn from. */
const drawnFrom = new Map();
/** @type {Status | null} The run that is drawn. */
let shown = null;

/** Takes the last verdict away, so that it cannot stand for another spec, or for a run that was refused. */
export function forgetRun(headline = "Nothing has run yet") {
  if (shown && !shown.running) announce("");
  shown = null;
  remember({ run: null });
  byId("outcome").className = "outcome";
  setText("verdict", "NOT RUN");
  setText("headline", headline);
  for (const id of ["run-facts", "findings"]) fill(byId(id), []);
  byId("live").hidden = byId("report").hidden = true;
}

/** @param {Status} status */
const isOutdated = (status) => !status.running && (isEdited() || status.run?.version !== state.file.version);

async function start() {
  forgetRun("The run did not start");
  const planned = plan();
  if (!planned) {
    go("strings");
    /** @type {HTMLFormElement} */ (byId("generated")).reportValidity();
    return;
  }
  if (!(await save())) return;
  try {
    const status = await call("run", { path: state.file.path, version: state.file.version, ...planned });
    go("run");
    await followRun(status);
  } catch (error) {
    if (!(error instanceof Conflict)) throw error;
    showConflict(error.disk);
  }
}

/** @param {Status} first */
export async function followRun(first) {
  let last = first;
  try {
    await follow(first, (status) => {
      if (status.run?.failed && !last.run?.failed) announce("A step failed.");
      drawRun((last = status));
    });
  } catch (error) {
    drawRun({ ...last, running: false, error: "guispec ui no longer answers, so the run's outcome is not known" });
    throw error;
  }
  if (shown) announce(`${verdictOf(last).toUpperCase()}: ${byId("headline").textContent}.`);
}

/**
 * Only a result that passed is green, and only if the spec compares something and is still the one that ran.
 * @param {Status} status
 */
function verdictOf(status) {
  if (status.running) return "running";
  if (isOutdated(status)) return "outdated";
  if (status.stopped) return "stopped";
  const verdict = status.error ? "error" : (status.run?.result?.verdict ?? "error");
  return verdict === "pass" && !status.run?.compares ? "unchecked" : verdict;
}

/**
 * @param {Status} status
 * @param {Run} run
 */
function headlineOf(status, { result, failed, passed, unread }) {
  if (status.lost && status.running) return "guispec ui does not answer, so this may be out of date";
  if (status.running && status.phase === "shrinking") return "A step failed: looking for a shorter string";
  if (status.running && status.phase === "confirming") return "A step failed: making sure of it";
  if (status.running) return failed ? "A step failed" : passed ? "Every step has passed so far" : "Starting the app";
  const failures = result?.failures.length ?? 0;
  return {
    pass: unread.length ? `The app conforms to the spec, which never compares ${unread.join(", ")}` : "The app conforms to the spec",
    unchecked: "Nothing crashed, but the spec compares nothing: it needs an expect, a post or a check",
    outdated: "The spec has changed since this run",
    fail: failures ? "The app departs from the spec" : "Something went untested, which the spec's strict option does not allow",
    flaky: "The app departs from the spec, but not every time",
    stopped: failures ? `Stopped after ${count(failures, "failure")}` : "Stopped before the end, so there is no verdict",
  }[verdictOf(status)] ?? "The run could not be finished";
}

/** @param {LiveString} string */
function stringOf({ title, events, red, verdict, note }) {
  const tone = verdict || (red ? "fail" : "running");
  const cells = Array.from({ length: Math.min(Math.max(events - Number(red), 0), mostCells) }, () => make("i", {}));
  if (red) cells.push(make("i", { class: "red" }));
  return make("li", { class: tone }, make("span", { class: "mark", role: "img", "aria-label": tone }, marks[tone] ?? ""), title, " ",
    make("span", { class: "quiet" }, [count(events, "event"), note].filter(Boolean).join(" · ")), make("div", { class: "cells", "aria-hidden": "true" }, ...cells));
}

/** @param {LiveStep} step */
function stepOf(step) {
  const checks = [...(step.pre ?? []), ...(step.do ?? []), ...(step.post ?? [])];
  const lines = checks.map((check) => make("span", { class: check.ok ? "good" : "bad" }, `${check.ok ? "✓" : "✗"} ${check.message}`));
  return make("li", { class: step.ok ? "good" : "bad" }, make("span", { class: "number" }, String(step.number)), make("code", {}, step.event ?? "launch"),
    make("span", { class: "mark", role: "img", "aria-label": step.ok ? "passed" : "failed" }, step.ok ? "✓" : "✗"), make("span", { class: "checks" }, ...lines));
}

/**
 * Keeps a list at its end, unless the tester has scrolled back while the run goes on.
 * @template Item
 * @param {string} id
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 */
function drawLog(id, items, draw) {
  const [list, source] = [byId(id), JSON.stringify(items)];
  const [top, follows] = [list.scrollTop, list.scrollTop + list.clientHeight >= list.scrollHeight - 8];
  if (drawnFrom.get(id) !== source) fill(list, items.map(draw));
  drawnFrom.set(id, source);
  return () => (list.scrollTop = follows ? list.scrollHeight : top);
}

/** @param {Status} status */
export function drawRun(status) {
  const { run } = status;
  if (!run || status.path !== state.file.path) return;
  if (shown?.id !== status.id) remember({ run: status.id });
  shown = status;
  const verdict = verdictOf(status);
  byId("live").hidden = run.strings.length === 0;
  const scrolls = [drawLog("strings", run.strings, stringOf), drawLog("steps", run.steps, stepOf)];
  byId("outcome").className = `outcome ${status.running && run.failed ? "fail" : verdict}`;
  setText("verdict", `${status.running ? "" : marks[verdict]} ${verdict.toUpperCase()}`.trim());
  setText("headline", headlineOf(status, run));
  setText("steps-title", run.following ? `Steps of ${run.following === "made by hand" ? "your string" : run.following}` : "Steps");
  fill(byId("run-facts"), [
    make("span", {}, run.title),
    make("span", { class: run.passed ? "good" : "", id: "passed" }, `${count(run.passed, "step")} passed`),
    make("span", { class: run.failed ? "bad" : "", id: "failed" }, `${run.failed} failed`),
    make("span", {}, run.result && !status.running ? `${(run.result.elapsed_seconds ?? run.result.seconds).toFixed(1)} s` : ""),
    make("span", { class: "amber" }, run.result?.untested ? `${run.result.untested.length} untested` : ""),
  ]);
  byId("report").setAttribute("href", `report.html?${status.id}`);
  byId("report").hidden = status.running || !run.result;
  fill(byId("findings"), status.running ? [] : findingsOf(status.error, run));
  for (const scroll of scrolls) scroll();
}

act("launch", start);
act("again", start);
hear("opened", () => forgetRun());
hear("edited", () => {
  if (!shown) return;
  if (shown.path !== state.file.path) {
    forgetRun();
  } else if (byId("outcome").classList.contains("outdated") !== isOutdated(shown)) {
    drawRun(shown);
    announce(isOutdated(shown) ? "The last run's verdict no longer holds." : "");
  }
});

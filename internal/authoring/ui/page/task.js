// Follows the one task that has a device: a snapshot, a draft, a recording or a run.

import { act, announce, byId, count, enable, setText } from "./dom.js";
import { call, Lost } from "./server.js";
import { focusStep } from "./tabs.js";

/** @type {Record<string, string>} */
const doing = { snapshot: "Starting the app for a snapshot…", draft: "Exploring the app for a draft…", recording: "Recording…", run: "Running…" };
/** @type {"stop" | "done" | ""} What the tester has asked of the task. It is sent until guispec has it. */
let wish = "";

/** @param {boolean} busy */
function setBusy(busy) {
  const hadFocus = document.activeElement === byId("stop") || document.activeElement === byId("done");
  byId("stop").hidden = byId("spinner").hidden = !busy;
  byId("done").hidden = true;
  for (const button of document.querySelectorAll("[data-starts]")) enable(button, !busy);
  setText("progress", "");
  if (hadFocus) focusStep();
}

/**
 * Returns the task's status now, or the same one while guispec does not answer: the task may well go on.
 * @param {Status} status
 * @returns {Promise<Status>}
 */
async function poll(status) {
  try {
    const sent = wish;
    if (sent) await call(sent, { id: status.id });
    if (sent === wish) wish = "";
    const now = await call("task", { id: status.id });
    if (!now.kind) throw new Error(`guispec no longer knows of this ${status.kind}.`);
    if (status.lost) announce(doing[status.kind]);
    return now;
  } catch (error) {
    if (!(error instanceof Lost)) throw error;
    if (!status.lost) announce(`guispec ui does not answer, and the ${status.kind} may still go on. Trying again…`);
    return { ...status, lost: true };
  }
}

/**
 * Returns the task's status once it has ended.
 * @param {Status} status
 * @param {(status: Status) => void} [show] Given each status on the way, and the last.
 */
export async function follow(status, show) {
  wish = "";
  setBusy(true);
  announce(doing[status.kind]);
  try {
    for (show?.(status); status.running; show?.(status)) {
      setText("progress", status.steps ? count(status.steps, "event") + (status.phase === "drafting" ? " in trying the draft" : "") : "");
      if (status.listening && byId("done").hidden) announce("Use the app in its window, and then press Done.");
      byId("done").hidden = !status.listening;
      await new Promise((resolve) => setTimeout(resolve, status.lost ? 500 : 120));
      status = await poll(status);
    }
  } finally {
    setBusy(false);
    announce(status.stopped ? `The ${status.kind} was stopped.` : "");
  }
  return status;
}

act("done", () => {
  announce("Learning a spec from the recording…");
  wish = "done";
  focusStep();
});
act("stop", () => {
  announce("Stopping…");
  wish = "stop";
});

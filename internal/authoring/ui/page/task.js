// Follows the one task that has a device: a snapshot, a draft or a run.

import { act, announce, byId, count, enable, setText } from "./dom.js";
import { call } from "./server.js";

/** @type {Record<string, string>} */
const doing = { snapshot: "Starting the app for a snapshot…", draft: "Exploring the app for a draft…", run: "Running…" };

/** @param {boolean} busy */
function setBusy(busy) {
  const hadFocus = document.activeElement === byId("stop");
  byId("stop").hidden = byId("spinner").hidden = !busy;
  for (const button of document.querySelectorAll("[data-starts]")) enable(button, !busy);
  setText("progress", "");
  if (hadFocus) /** @type {HTMLElement} */ (document.querySelector("#tabs [aria-selected=true]")).focus();
}

/**
 * Returns the task's status once it has ended.
 * @param {Status} status
 * @param {(status: Status) => void} [show] Given each status on the way, and the last.
 */
export async function follow(status, show) {
  setBusy(true);
  announce(doing[status.kind]);
  try {
    for (show?.(status); status.running; show?.(status)) {
      setText("progress", status.steps ? count(status.steps, "event") + (status.phase === "drafting" ? " in trying the draft" : "") : "");
      await new Promise((resolve) => setTimeout(resolve, 120));
      status = await call("task", { run: status.kind === "run" });
    }
  } finally {
    setBusy(false);
    announce(status.stopped ? `The ${status.kind} was stopped.` : "");
  }
  return status;
}

act("stop", () => {
  announce("Stopping…");
  return call("stop");
});

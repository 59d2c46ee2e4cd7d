// The first step, and what a page that was loaded again picks up.

import { followDraft } from "./draft.js";
import { act, announce, byId, complain, field, fill, make, setText } from "./dom.js";
import { openFile } from "./file.js";
import { drawRun, followRun } from "./run.js";
import { call } from "./server.js";
import { followSnapshot, showSnapshot } from "./snapshot.js";
import { isEdited, state } from "./state.js";
import { offerStrategies } from "./strings.js";
import { go } from "./tabs.js";

/** Returns whether the choice was taken. */
async function choose() {
  const chosen = { app: field("app").value.trim(), path: field("path").value.trim() };
  const keepsText = chosen.path === state.file.path && isEdited();
  if (!keepsText && isEdited() && !confirm(`${state.file.path} has changes that are not saved. Drop them?`)) return false;
  const opened = await call("open", chosen);
  state.app = chosen.app;
  setText("app-name", chosen.app.replace(/\/\/[^/]*@/, "//"));
  if (!keepsText) {
    openFile(opened);
    announce(opened.version ? `Opened ${opened.path}.` : `${opened.path} is new. It is written when you save it.`);
  }
  showSnapshot(await call("tree"));
  return true;
}

/** @param {Record<string, string[]>} files */
function suggest(files) {
  for (const [list, extension] of [["pages", ".html"], ["specs", ".spec"], ["dumps", ".xml"]]) {
    fill(byId(list), files[extension].map((value) => make("option", { value })));
  }
  fill(byId("found-specs"), files[".spec"].slice(0, 8).map((path) => {
    const button = make("button", { type: "button" }, path);
    act(button, () => {
      field("path").value = path;
      field("path").focus();
    });
    return make("li", {}, button);
  }));
}

async function start() {
  const beginning = await call("start");
  setText("folder", beginning.folder);
  suggest(beginning.files);
  offerStrategies(beginning.strategies);
  field("app").value = beginning.app;
  field("path").value = beginning.path || "app.spec";
  if (!beginning.path) {
    field("app").focus();
    return;
  }
  await choose();
  const [latest, run] = await Promise.all([call("task"), call("task", { run: true })]);
  if (run.run) drawRun(run);
  go(latest.running ? latest.kind.replace("draft", "spec") : "snapshot");
  if (latest.running) await (latest.kind === "run" ? followRun : latest.kind === "draft" ? followDraft : followSnapshot)(latest);
}

act("choose", async () => (await choose()) && go("snapshot"));
act("dismiss", () => /** @type {HTMLElement} */ (document.querySelector("#tabs [aria-selected=true]")).focus());
start().catch(complain);

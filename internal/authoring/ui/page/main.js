// The first step, and what a page that was loaded again picks up.

import { followDraft, offerDraft } from "./draft.js";
import { act, announce, byId, complain, field, fill, make, setText } from "./dom.js";
import { setEditorText } from "./editor.js";
import { openFile } from "./file.js";
import { setEvents } from "./hand.js";
import { earlier } from "./memory.js";
import { drawRun, followRun, forgetRun } from "./run.js";
import { call } from "./server.js";
import { followSnapshot, showSnapshot } from "./snapshot.js";
import { editing, hear, isEdited, state } from "./state.js";
import { offerStrategies, restorePlan } from "./strings.js";
import { focusStep, go } from "./tabs.js";
import { follow } from "./task.js";

/** Opens the spec, and writes the app into it. Returns whether the choice was taken. */
async function choose() {
  const chosen = { app: field("app").value.trim(), path: field("path").value.trim() };
  const keepsText = chosen.path === state.file.path && isEdited();
  if (!keepsText && isEdited() && !confirm(`${state.file.path} has changes that are not saved. Drop them?`)) return false;
  const opened = await call("open", chosen);
  const before = keepsText ? editing().text : opened.text;
  const text = chosen.app ? await call("app", { ...chosen, text: before }) : before;
  if (!keepsText) {
    openFile(opened);
    announce(opened.version ? `Opened ${opened.path}.` : `${opened.path} is new. It is written when you save it.`);
  }
  setEditorText(text);
  if (text !== before) announce(`The app line of ${opened.path} now names this app. It is written when you save or run the spec.`);
  field("app").value = "";
  showSnapshot(chosen.app && (text !== before || !opened.version) ? null : await call("tree"));
  return true;
}

/**
 * Brings back what the tab held before it was loaded again.
 * @param {{file: SpecFile, text: string}} editor
 */
async function restore({ file, text }) {
  const opened = await call("open", { path: file.path });
  // Unsaved text keeps the version that it began from, so that a change on disk is still noticed.
  const isUnsaved = text !== file.text || !opened.version;
  openFile(isUnsaved ? file : opened);
  if (isUnsaved) setEditorText(text);
  restorePlan(earlier.fields ?? {}, earlier.ticked ?? []);
  setEvents(earlier.events ?? []);
  offerDraft(earlier.draft ?? null);
  showSnapshot(await call("tree"));
}

/** Shows this tab's run, or in a new tab the spec's latest, and follows whatever is under way. */
async function catchUp() {
  const [latest, run] = await Promise.all([call("task"), call("task", { id: earlier.run ?? 0, runOf: state.file.path })]);
  if (earlier.run === null) forgetRun();
  else drawRun(run);
  const isOwn = latest.path === state.file.path;
  if (!latest.running || !isOwn) go(earlier.step ?? "snapshot");
  if (!latest.running) return;
  if (!isOwn) {
    await follow(latest);
  } else if (latest.kind === "run" || latest.kind === "snapshot") {
    go(latest.kind);
    await (latest.kind === "run" ? followRun : followSnapshot)(latest);
  } else {
    go("spec");
    await followDraft(latest);
  }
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
  if (earlier.editor) {
    await restore(earlier.editor);
  } else {
    field("app").value = beginning.app;
    field("path").value = beginning.path || "app.spec";
    if (!beginning.path) return field("app").focus();
    await choose();
  }
  return catchUp();
}

hear("opened", () => setText("app-name", ""));
hear("checked", () => state.outline && setText("app-name", state.outline.app));
act("choose", async () => (await choose()) && go("snapshot"));
act("dismiss", focusStep);
start().catch(complain);

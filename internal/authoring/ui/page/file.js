// Keeps the editor and the file on disk together, and loses neither when both have changed.

import { act, announce, byId, complain, field, messageOf, setText } from "./dom.js";
import { setEditorText } from "./editor.js";
import { remember } from "./memory.js";
import { call, Conflict } from "./server.js";
import { editing, isEdited, state, tell } from "./state.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("conflict"));
/** The file that the dialog is about. */
let disk = state.file;
/** Saves take turns, since each names the version that the one before left. */
let saving = Promise.resolve(true);

function drawFacts() {
  const isSaved = !isEdited() && state.file.version !== "";
  setText("spec-name", state.file.path);
  setText("saved", isSaved ? "saved" : "not saved");
  byId("saved").className = isSaved ? "" : "amber";
  document.title = `${state.file.path} · guispec`;
  remember({ editor: { file: state.file, text: editing().text } });
  tell("edited");
}

/** @param {SpecFile} file */
function adopt(file) {
  state.file = file;
  field("path").value = file.path;
  drawFacts();
}

/** @param {SpecFile} file */
export function openFile(file) {
  const isOther = file.path !== state.file.path;
  adopt(file);
  setEditorText(file.text);
  if (isOther) tell("opened");
}

/** @param {SpecFile} file */
export function showConflict(file) {
  disk = file;
  setText("conflict-title", file.path === state.file.path ? `${file.path} has changed on disk` : `${file.path} already exists`);
  setText("disk-text", file.text);
  byId("take-disk").hidden = file.path !== state.file.path;
  field("other-path").value = file.path.replace(/\.spec$/i, "-2.spec");
  setText("conflict-error", "");
  if (!dialog.open) dialog.showModal();
}

/**
 * Returns whether the text was saved.
 * @param {{path: string, version: string}} over
 */
async function write({ path, version }) {
  try {
    adopt(await call("save", { path, version, text: editing().text, crlf: state.file.crlf }));
  } catch (error) {
    if (error instanceof Conflict) showConflict(error.disk);
    else if (dialog.open) setText("conflict-error", messageOf(error));
    else throw error;
    return false;
  }
  dialog.close();
  announce(`Saved ${state.file.path}.`);
  return true;
}

/** Returns whether the editor and the file now agree. */
export function save() {
  saving = saving.catch(() => false).then(refresh).then(() => write(state.file));
  return saving;
}

/** Takes in what another program saved, as long as nothing was edited here. */
async function refresh() {
  const known = state.file;
  if (!known.path || isEdited()) return;
  const file = await call("read", { path: known.path });
  if (known !== state.file || isEdited() || !file.version || file.version === known.version) return;
  openFile(file);
  announce(`${file.path} changed on disk, and was read again.`);
}

act("save", save);
act("overwrite", () => write(disk));
act("save-as", () => write({ path: field("other-path").value.trim(), version: "" }));
act("take-disk", () => {
  dialog.close();
  openFile(disk);
  announce(`Read ${disk.path} again. Control+Z in the editor brings your text back.`);
});
act("cancel-save", () => dialog.close());
field("text").addEventListener("input", drawFacts);
addEventListener("focus", () => refresh().catch(complain));
addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || event.altKey || !state.file.path) return;
  event.preventDefault();
  if (!dialog.open) byId("save").click();
});

// Has guispec draft the spec from the app, or from a recording. A draft replaces a text of the tester's only when they say so.

import { act, announce, byId, field, setText } from "./dom.js";
import { setEditorText } from "./editor.js";
import { remember } from "./memory.js";
import { call } from "./server.js";
import { editing, hear } from "./state.js";
import { follow } from "./task.js";

/** @type {Drafted | null} */
let offered = null;

/** @param {Drafted | null} draft One with no text is in the editor already, and null closes the card. */
export function offerDraft(draft) {
  offered = draft;
  remember({ draft });
  byId("drafted").hidden = !draft;
  byId("draft-text").hidden = byId("use-draft").hidden = !draft?.text;
  setText("draft-summary", (draft?.summary ?? []).join("\n"));
  setText("draft-text", draft?.text ?? "");
}

function useDraft() {
  if (!offered) return;
  setEditorText(offered.text);
  offerDraft({ ...offered, text: "" });
}

/** @param {Status} first */
export async function followDraft(first) {
  const before = editing().text;
  const status = await follow(first);
  if (status.error) throw new Error(`There is no ${status.kind}: ${status.error}`);
  if (!status.draft) return;
  if (status.path !== editing().path) throw new Error(`The ${status.kind} is of ${status.path}, which is no longer open.`);
  offerDraft(status.draft);
  const isBlank = before.split("\n").every((line) => /^\s*(app\s+"[^"]*"\s*|\/\/ Name the app here.*)?$/.test(line));
  const fits = isBlank && before === editing().text;
  if (fits) useDraft();
  else if (document.activeElement?.hasAttribute("data-starts")) byId("draft-text").focus();
  announce(fits ? `The ${status.kind} is in the editor, and is not saved yet.` : `The ${status.kind} is ready, above the editor.`);
}

act("draft", async () => followDraft(await call("draft", { ...editing(), seconds: field("draft-seconds").valueAsNumber })));
act("record", async () => followDraft(await call("record", editing())));
act("use-draft", () => {
  field("text").focus();
  useDraft();
  announce("The draft is in the editor. Control+Z brings your text back.");
});
act("close-draft", () => {
  offerDraft(null);
  field("text").focus();
});
hear("opened", () => offerDraft(null));

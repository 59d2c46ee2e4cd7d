// Has guispec draft the spec from the app. A draft replaces a text of the tester's only when they say so.

import { act, announce, byId, field, setText } from "./dom.js";
import { setEditorText } from "./editor.js";
import { call } from "./server.js";
import { editing, hear } from "./state.js";
import { follow } from "./task.js";

let text = "";

/** @param {boolean} offered */
function offer(offered) {
  byId("draft-text").hidden = byId("use-draft").hidden = !offered;
}

/** @param {Status} first */
export async function followDraft(first) {
  const { app, path } = editing();
  const status = await follow(first);
  if (status.error) throw new Error(`There is no draft: ${status.error}`);
  if (!status.draft) return;
  text = status.draft.text;
  setText("draft-summary", (status.draft.summary ?? []).join("\n"));
  setText("draft-text", text);
  byId("drafted").hidden = false;
  const isBlank = editing().text.split("\n").every((line) => /^\s*(app\s+"[^"]*"\s*|\/\/ Name the app here.*)?$/.test(line));
  const fits = isBlank && app === editing().app && path === editing().path;
  offer(!fits);
  if (fits) setEditorText(text);
  else if (byId("draft").contains(document.activeElement)) byId("draft-text").focus();
  announce(fits ? "The draft is in the editor, and is not saved yet." : "The draft is ready, above the editor.");
}

act("draft", async () => followDraft(await call("draft", { ...editing(), seconds: field("draft-seconds").valueAsNumber })));
act("use-draft", () => {
  field("text").focus();
  offer(false);
  setEditorText(text);
  announce("The draft is in the editor. Control+Z brings your text back.");
});
act("close-draft", () => {
  byId("drafted").hidden = true;
  field("text").focus();
});
hear("opened", () => (byId("drafted").hidden = true));

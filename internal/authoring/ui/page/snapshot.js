// The second step: taking or loading a snapshot, and what is shown of the chosen widget.

import { act, afterPause, announce, byId, complain, count, field, fill, make, setText, turns } from "./dom.js";
import { addWidget, comparisons, freeName } from "./insert.js";
import * as picture from "./picture.js";
import { call } from "./server.js";
import { editing, hear, state, tell } from "./state.js";
import { follow } from "./task.js";
import * as tree from "./tree.js";

/** @type {Details | null} */
let details = null;
/** The widget that the details are of. */
let at = { snapshot: "", node: -1 };
const [detailsTurn, searchTurn] = [turns(), turns()];

/** @param {ShownTree | null} snapshot */
export function showSnapshot(snapshot) {
  state.snapshot = snapshot;
  byId("browser").hidden = !snapshot;
  byId("no-snapshot").hidden = !!snapshot;
  field("search").value = "";
  detailsTurn();
  drawDetails(undefined, null);
  if (snapshot) {
    setText("source", snapshot.source + (snapshot.size[0] ? "" : ". There is no screenshot, so its boxes are drawn."));
    byId("download").setAttribute("href", `snapshot.xml?${snapshot.id}`);
    tree.load(snapshot.nodes);
    picture.load(snapshot);
    search().catch(complain);
  }
  tell("snapshot");
}

/**
 * @param {string[]} events
 * @param {boolean} bare Whether to leave the spec's setup out.
 */
export const takeSnapshot = async (events, bare) => followSnapshot(await call("snapshot", { ...editing(), events, bare }));

/** @param {Status} first */
export async function followSnapshot(first) {
  const status = await follow(first);
  const hint = /not ready|setup failed/.test(status.error) ? "\nTo see the app as it loads, untick “With the spec's setup”." : "";
  if (status.error) throw new Error(`There is no new snapshot: ${status.error}${hint}`);
  if (status.stopped) return;
  showSnapshot(await call("tree"));
  announce(`Took a snapshot: ${state.snapshot?.source}.`);
}

async function search() {
  const isLatest = searchTurn();
  const query = field("search").value.trim();
  if (!state.snapshot) return;
  const found = query ? await call("search", { snapshot: state.snapshot.id, query }) : null;
  if (!isLatest()) return;
  const shown = tree.filter(found?.nodes ?? null, field("everything").checked);
  picture.mark(found ? shown : []);
  const hidden = found ? found.nodes.length - shown.length : 0;
  if (!found) setText("matches", count(shown.length, "widget"));
  else if (found.error) setText("matches", `As a selector: ${found.error}`);
  else setText("matches", count(shown.length, "match") + (hidden ? `, and ${hidden} hidden` : ""));
}

/** @param {number} index */
async function choose(index) {
  const isLatest = detailsTurn();
  if (!state.snapshot) return;
  picture.outline("chosen", index);
  const node = state.snapshot.nodes[index];
  const asked = { snapshot: state.snapshot.id, node: index };
  const answer = await call("widget", asked);
  if (!isLatest()) return;
  at = asked;
  drawDetails(node, answer);
}

/**
 * @param {TreeNode | undefined} node
 * @param {Details | null} answer
 */
function drawDetails(node, answer) {
  details = answer;
  setText("widget-title", node ? `${node.role} ${node.label ?? node.detail ?? ""}` : "No widget is chosen");
  setText("widget-note", noteOn(node, answer));
  byId("locator").hidden = !answer?.selector;
  byId("properties").hidden = !answer;
  if (!answer) return;
  field("selector").value = answer.selector;
  field("widget-name").value = freeName(answer.name);
  byId("with-action-label").hidden = !answer.verb;
  field("compare").value = "";
  drawComparisons();
  fill(byId("properties").children[0], answer.properties.map(([name, value]) => make("tr", {}, make("th", { scope: "row" }, name), make("td", {}, value))));
}

function drawComparisons() {
  const [chosen, offers] = [field("compare").value, details ? comparisons(details) : []];
  byId("comparison").hidden = offers.length === 0;
  fill(byId("compare"), [["", "Not yet"], ...offers].map(([value, label]) => make("option", { value }, label)));
  if (offers.some(([value]) => value === chosen)) field("compare").value = chosen;
}

/**
 * @param {TreeNode | undefined} node
 * @param {Details | null} answer
 */
function noteOn(node, answer) {
  if (!node || !answer) return "Choose one in the tree, or click it in the picture.";
  if (!answer.selector) return "It is hidden, and selectors match only visible widgets.";
  if (answer.secret) return "The selector has a secret masked in it, so it needs editing.";
  const place = picture.holds(node) ? "" : " It lies outside the picture.";
  if (answer.index < 0) return `The selector matches only this widget.${place}`;
  return `Others are just like it, so it is added as a list, in which it is item [${answer.index}].${place}`;
}

tree.listen({ choose: (index) => choose(index).catch(complain), hover: (index) => picture.outline("hovered", index) });
picture.listen({ choose: tree.reveal, hover: tree.hover });
act("take", () => takeSnapshot([], !field("with-spec").checked));
act("load", async () => {
  showSnapshot(await call("load", { ...editing(), file: field("stored").value.trim() }));
  announce(`Loaded ${state.snapshot?.source}.`);
});
field("search").addEventListener("input", afterPause(100, search));
field("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  search().then(tree.enter, complain);
});
field("everything").addEventListener("change", () => search().catch(complain));
act("copy", async () => {
  field("selector").select();
  await navigator.clipboard.writeText(field("selector").value).then(
    () => announce("Copied the selector."),
    () => announce("The browser would not copy. The selector is selected: press Control+C."),
  );
});
act("insert", async () => {
  if (!details) return;
  const lines = await addWidget(field("widget-name").value, details, { at, action: field("with-action").checked, comparison: field("compare").value });
  announce(`Added to the spec: ${lines.join("; ")}`);
});
hear("checked", drawComparisons);

// The fourth step: what a search tests, and how much.

import { byId, field, fill, make, setText } from "./dom.js";
import { compose, handMade } from "./hand.js";
import { remember } from "./memory.js";
import { hear, state } from "./state.js";

/** @type {Record<string, string | undefined>} */
const hints = {
  guided: "Steers toward what it has not tried yet.",
  random: "Picks each event by chance, by the actions' weights.",
  "all-widgets": "Takes the shortest way to each widget, and ends when it has used them all.",
  transitions: "Takes every transition between screens, and then ends.",
  exhaustive: "Runs every string that the spec allows, so keep them short.",
};
const finishing = ["all-widgets", "transitions", "exhaustive"];

/** @type {Set<string>} It outlasts a moment in which the spec has errors. */
const ticked = new Set();
let drawnFrom = "";
const texts = ["strategy", "cases", "length", "seed", "time"];
const switches = ["mode-search", "mode-hand", "keep-going"];

function rememberPlan() {
  const fields = Object.fromEntries([...texts.map((id) => [id, field(id).value]), ...switches.map((id) => [id, field(id).checked])]);
  remember({ fields, ticked: [...ticked] });
}

/**
 * @param {Record<string, string | boolean>} fields
 * @param {string[]} names Those that were ticked.
 */
export function restorePlan(fields, names) {
  for (const [id, value] of Object.entries(fields)) Object.assign(field(id), typeof value === "string" ? { value } : { checked: value });
  for (const name of names) ticked.add(name);
  rememberPlan();
}

/** @param {string[]} names */
export function offerStrategies(names) {
  fill(byId("strategy"), ["", ...names].map((value) => make("option", { value }, value)));
}

/** @param {string} name */
function tick(name) {
  const box = make("input", { type: "checkbox", value: name });
  box.checked = ticked.has(name);
  box.addEventListener("change", () => {
    if (box.checked) ticked.add(name);
    else ticked.delete(name);
    drawHints();
  });
  return make("label", { class: "tick" }, box, make("code", {}, name));
}

const only = () => [...new Set([...byId("generated").querySelectorAll("input")].filter((box) => box.closest(".ticks") && box.checked).map((box) => box.value))];

function drawHints() {
  const [defaults, names] = [state.outline?.defaults ?? {}, only()];
  const strategy = field("strategy").value || (defaults.strategy ?? "");
  byId("strategy").children[0]?.replaceChildren(`${defaults.strategy ?? "As the spec says"} (default)`);
  setText("strategy-hint", hints[strategy] ?? "");
  const isOpenEnded = finishing.includes(strategy) || field("time").value !== "" || defaults.time;
  field("cases").placeholder = defaults.cases ?? (isOpenEnded ? "No limit" : "20");
  field("length").placeholder = defaults.length ?? "";
  field("seed").placeholder = defaults.seed ?? "A fresh one";
  field("time").placeholder = defaults.time ?? "None";
  const usual = state.outline?.only.length ? `the spec's own choice is tested: ${state.outline.only.join(", ")}` : "everything is tested";
  setText("only-note", names.length ? `Only these are tested: ${names.join(", ")}.` : `Tick some to test only those. With none ticked, ${usual}.`);
}

function draw() {
  const { outline } = state;
  const byHand = field("mode-hand").checked;
  const trouble = outline ? (outline.actions.length ? "" : "The spec has no action yet. Add one in step 3.") : "The spec has errors. Mend them in step 3.";
  setText("no-outline", trouble);
  byId("no-outline").hidden = !trouble;
  byId("generated").hidden = byHand || !!trouble;
  byId("by-hand").hidden = !byHand || !!trouble;
  const source = JSON.stringify([outline?.widgets, outline?.actions]);
  if (outline && source !== drawnFrom) {
    drawnFrom = source;
    fill(byId("only-widgets"), outline.widgets.map(({ name, instances }) => instances.length === 0 ? tick(name) :
      make("div", { class: "family" }, tick(name), make("div", { class: "ticks", role: "group", "aria-label": `Single widgets of ${name}` }, ...instances.map(tick)))));
    fill(byId("only-actions"), outline.actions.map(tick));
  }
  drawHints();
  return byHand && !trouble ? compose() : undefined;
}

/** Returns what the run is asked for, or null after pointing at a field that is wrong. */
export function plan() {
  if (field("mode-hand").checked) return { events: handMade() };
  if (!/** @type {HTMLFormElement} */ (byId("generated")).checkValidity()) return null;
  const [strategy, cases, length, seed, time] = texts.map((id) => field(id).value);
  return { strategy, cases, length, seed, time: time && `${time}s`, only: only(), keepGoing: field("keep-going").checked };
}

for (const id of ["mode-search", "mode-hand"]) field(id).addEventListener("change", draw);
byId("generated").addEventListener("input", drawHints);
byId("generated").addEventListener("submit", (event) => event.preventDefault());
for (const kind of ["input", "change"]) byId("step-strings").addEventListener(kind, rememberPlan);
hear("checked", draw);
hear("opened", () => {
  ticked.clear();
  rememberPlan();
  drawnFrom = "";
});

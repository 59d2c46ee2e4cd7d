// The third step: the text of the spec, in colour, with its problems.

import { act, afterPause, announce, byId, count, field, fill, make, setText, turns } from "./dom.js";
import { call } from "./server.js";
import { editing, hear, state, tell } from "./state.js";

const area = field("text");
const checkTurn = turns();
/** @type {Problem[]} Those of the text as it stands. */
let problems = [];
/** @type {string[]} What each drawn line was made from. */
let drawn = [];
/** What the list of problems was made from. One that stays the same keeps its focus. */
let listed = "";

const keywords = "app|option|use|widget|list|state|define|expect|invariant|setup|reset|ready|avoid|ignore|action|screen|property|goto|enter|leave|finish|do|pre|post|check|say|weight|within";
const tokens = new RegExp(`(?<comment>//.*)|(?<literal>"(?:\\\\.|[^"\\\\])*"?|'(?:\\\\.|[^'\\\\])*'|\`[^\`]*\`)|(?<keyword>^\\s*(?:${keywords})\\b|\\bwhen\\b)`, "g");

/** @param {string} text */
function coloured(text) {
  const parts = [];
  let done = 0;
  for (const match of text.matchAll(tokens)) {
    const kind = Object.entries(match.groups ?? {}).find(([, found]) => found !== undefined)?.[0] ?? "";
    parts.push(text.slice(done, match.index), make("span", { class: kind }, match[0]));
    done = match.index + match[0].length;
  }
  return [...parts, text.slice(done)];
}

/**
 * A column counts characters, and an offset in a text counts UTF-16 units.
 * @param {string} line
 * @param {number} column
 */
const offsetOf = (line, column) => [...line].slice(0, Math.max(column - 1, 0)).join("").length;

/**
 * @param {string} text
 * @param {Problem | undefined} problem
 */
function lineOf(text, problem) {
  if (!problem) return fill(make("div", {}), coloured(text));
  const from = offsetOf(text, problem.column);
  const word = /^("[^"]*"|[\p{L}\p{N}_]+|.?)/u.exec(text.slice(from))?.[0] ?? "";
  const parts = [...coloured(text.slice(0, from)), make("u", {}, word), ...coloured(text.slice(from + word.length))];
  return fill(make("div", { class: problem.warning ? "warning" : "error" }), parts);
}

/** Draws again only the lines between the first and the last that changed. */
function drawLines() {
  const texts = area.value.split("\n");
  const marks = new Map(problems.filter((problem) => !problem.file).reverse().map((problem) => [problem.line - 1, problem]));
  const keys = texts.map((text, index) => `${marks.get(index)?.column} ${marks.get(index)?.warning} ${text}`);
  const [shortest, lines] = [Math.min(keys.length, drawn.length), [...byId("lines").children]];
  let [head, tail] = [0, 0];
  while (head < shortest && keys[head] === drawn[head]) head++;
  while (head + tail < shortest && keys.at(-1 - tail) === drawn.at(-1 - tail)) tail++;
  for (const line of lines.slice(head, lines.length - tail)) line.remove();
  for (let index = head; index < keys.length - tail; index++) {
    byId("lines").insertBefore(lineOf(texts[index], marks.get(index)), lines[lines.length - tail] ?? null);
  }
  drawn = keys;
}

/** @param {Problem} problem */
function jumpTo({ line, column }) {
  const texts = area.value.split("\n");
  const offset = texts.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0) + offsetOf(texts[line - 1] ?? "", column);
  area.setSelectionRange(offset, offset);
  area.focus({ preventScroll: true });
  byId("lines").children[line - 1]?.scrollIntoView({ block: "center" });
}

/** @param {Problem} problem */
function itemOf(problem) {
  const kind = problem.warning ? "warning" : "error";
  const place = [problem.file, problem.line ? `line ${problem.line}, column ${problem.column}` : ""].filter(Boolean).join(", ");
  const parts = [make("b", {}, `${problem.warning ? "Warning" : "Error"}${place && (problem.file ? " in " : " at ")}${place}`), problem.message];
  if (problem.file || !problem.line) return make("li", {}, make("p", { class: kind }, ...parts));
  const button = make("button", { type: "button", class: kind }, ...parts);
  act(button, () => jumpTo(problem));
  return make("li", {}, button);
}

/** Finds the problems of the text as it stands. */
export async function check() {
  const isLatest = checkTurn();
  const asked = editing();
  if (!asked.path) return;
  const checked = await call("check", asked);
  if (!isLatest() || asked.text !== area.value) return;
  [problems, state.outline] = [checked.problems, checked.outline];
  const warnings = problems.filter((problem) => problem.warning).length;
  const errors = problems.length - warnings;
  const verdict = errors ? `✗ ${count(errors, "error")}` : `✓ No errors in ${checked.outline?.summary}`;
  setText("health", verdict + (warnings ? `; ${count(warnings, "warning")}` : "") + (errors || state.snapshot ? "" : ". With a snapshot, the selectors are tried too."));
  byId("health").className = errors ? "bad" : "good";
  byId("later").hidden = !state.snapshot || warnings === 0;
  const unread = checked.outline?.unread ?? [];
  setText("unread", unread.length ? `No line uses ${unread.join(", ")}, so a run does not compare ${unread.length > 1 ? "them" : "it"}. An expect or a post would.` : "");
  area.ariaInvalid = String(errors > 0);
  if (listed !== JSON.stringify(problems)) fill(byId("problems"), problems.map(itemOf));
  listed = JSON.stringify(problems);
  drawLines();
  tell("checked");
}

const checkSoon = afterPause(200, check);

/** @param {string} text */
function show(text) {
  const [scrolled, caret] = [byId("editor").scrollTop, area.selectionStart];
  area.value = text;
  area.setSelectionRange(caret, caret);
  area.dispatchEvent(new Event("input"));
  byId("editor").scrollTop = scrolled;
}

/** @type {Record<"done" | "undone", {from: string, to: string}[]>} A browser's own history holds only what was typed since the last of these. */
const changes = { done: [], undone: [] };

/**
 * Changes the text in a way that Control+Z takes back.
 * @param {string} text
 */
export function setEditorText(text) {
  if (text === area.value) return;
  changes.done.push({ from: area.value, to: text });
  show(text);
}

area.addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey ? event.key.toLowerCase() : "";
  const [source, target] = key === "z" && !event.shiftKey ? [changes.done, changes.undone] : [changes.undone, changes.done];
  const last = source.at(-1);
  if ((key !== "z" && key !== "y") || last?.to !== area.value) return;
  event.preventDefault();
  source.pop();
  target.push({ from: last.to, to: last.from });
  show(last.from);
});
hear("opened", () => Object.assign(changes, { done: [], undone: [] }));
area.addEventListener("scroll", () => (area.scrollTop = 0));
area.addEventListener("input", () => {
  // The marks stay where they are only while no line has come or gone.
  if (area.value.split("\n").length !== drawn.length) problems = [];
  drawLines();
  checkSoon();
});
act("format", async () => {
  const asked = editing();
  const text = await call("format", asked);
  if (asked.text !== area.value) return;
  announce(text === asked.text ? "The spec is already laid out." : "Laid the spec out.");
  setEditorText(text);
});
hear("snapshot", check);
fill(byId("example"), (byId("example").textContent ?? "").split("\n").flatMap((line) => [...coloured(line), "\n"]));

// Adds a widget of the snapshot to the text of the spec.

import { check, setEditorText } from "./editor.js";
import { call } from "./server.js";
import { editing, state } from "./state.js";

/** @param {string} name */
function isTaken(name) {
  const declared = [...editing().text.matchAll(/^\s*(?:widget|list|state|define|action)\s+([\p{L}\p{N}_]+)/gmu)].map((match) => match[1]);
  return name === "page" || declared.includes(name) || !!state.outline?.names.includes(name);
}

/** @param {string} name */
export function freeName(name) {
  let free = name;
  for (let number = 2; isTaken(free); number++) free = name + number;
  return free;
}

/**
 * Returns the ways to hold the app to what a widget shows, with their labels. One is "expect", or the name of an action to give a post.
 * @param {Details} widget
 */
export function comparisons({ shows }) {
  if (!shows) return [];
  const claim = shows.claim.slice(1);
  const actions = Object.keys(state.outline?.ends ?? {}).filter((action) => !shows.after || action === shows.after);
  return [...(shows.always ? [["expect", `Always: ${claim}`]] : []), ...actions.map((action) => [action, `After ${action}: ${claim}`])];
}

/**
 * Puts the widget's line under the last one like it, and returns what to tell the tester of it.
 * @param {string} name
 * @param {Details} widget
 * @param {{at: {snapshot: string, node: number}, action: boolean, comparison: string}} wanted
 */
export async function addWidget(name, widget, wanted) {
  const action = wanted.action && widget.verb ? await call("action", {
    ...wanted.at,
    name: freeName([widget.verb, name].map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join("")),
    target: widget.index < 0 ? name : `${name}[${widget.index}]`,
  }) : [];
  await check();
  if (isTaken(name)) throw new Error(`The spec already has something called ${name}. Choose another name.`);
  const line = `${widget.index < 0 ? "widget" : "list"} ${name} = ${widget.selector}${widget.app ? ` in ${widget.app}` : ""}`;
  const lines = editing().text.trimEnd().split("\n");
  const compared = wanted.comparison && `${wanted.comparison === "expect" ? "expect" : "post"} ${name}${widget.shows?.claim}`;
  if (compared && wanted.comparison !== "expect") {
    const end = state.outline?.ends[wanted.comparison];
    if (!end) throw new Error(`A post cannot be added to ${wanted.comparison} while the spec has errors.`);
    lines.splice(end, 0, `  ${compared}`);
  }
  const lastWidget = lines.findLastIndex((text) => /^\s*(widget|list)\s/.test(text));
  const firstAction = lines.findIndex((text) => /^\s*(action|setup)\b/.test(text));
  let at = lastWidget + 1;
  if (lastWidget >= 0) {
    while (at < lines.length && (/^\s*(or|in)\s/.test(lines[at]) || /\sor\s*$/.test(lines[at - 1]))) at++;
    lines.splice(at, 0, line);
  } else if (firstAction >= 0) {
    for (at = firstAction; at > 0 && /^\s*\/\//.test(lines[at - 1]);) at--;
    lines.splice(at, 0, line, "");
  } else {
    lines.push("", line);
  }
  if (wanted.comparison === "expect") lines.push("", compared);
  if (action.length > 0) lines.push("", ...action);
  setEditorText(`${lines.join("\n").replace(/^\n+/, "")}\n`);
  const secret = /secret\("(\w+)"\)/.exec(action.join("\n"))?.[1];
  return [line, compared, secret ? `its action needs guispec to be started with the variable ${secret} set` : ""].filter(Boolean);
}

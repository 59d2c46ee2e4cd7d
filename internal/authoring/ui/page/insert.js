// Adds a widget of the snapshot to the text of the spec.

import { setEditorText } from "./editor.js";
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
 * Puts the widget's line under the last one like it, and returns the line.
 * @param {string} name
 * @param {Details} widget
 * @param {boolean} withAction
 */
export function addWidget(name, widget, withAction) {
  if (isTaken(name)) throw new Error(`The spec already has something called ${name}. Choose another name.`);
  const line = `${widget.index < 0 ? "widget" : "list"} ${name} = ${widget.selector}${widget.app ? ` in ${widget.app}` : ""}`;
  const lines = editing().text.trimEnd().split("\n");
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
  if (withAction && widget.verb) {
    const action = freeName([widget.verb, name].map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join(""));
    const target = widget.index < 0 ? name : `${name}[${widget.index}]`;
    if (widget.verb === "fill") lines.push("", `action ${action}(text in ["milk", ""])`, `  do   fill ${target}, text`);
    else lines.push("", `action ${action}`, `  do   click ${target}`);
  }
  setEditorText(`${lines.join("\n").replace(/^\n+/, "")}\n`);
  return line;
}

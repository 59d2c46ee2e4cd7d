// The widget tree. Only the rows of open branches are in the document, as a flat list that ARIA's levels give its shape.

import { byId, fill, make } from "./dom.js";

const list = byId("tree");
// A large tree opens only as many branches as give about this many rows.
const firstRows = 400;

/** @type {TreeNode[]} */
let nodes = [];
/** @type {Map<number, number[]>} The shown children of each shown node, and under -1 the roots. */
let children = new Map();
/** @type {Map<number, number>} */
let parents = new Map();
/** @type {Map<number, HTMLElement>} In the order shown. */
let rows = new Map();
/** @type {Set<number> | null} */
let matches = null;
let open = new Set([-1]);
let [chosen, everything] = [-1, false];
/** @type {{choose: (index: number) => void, hover: (index: number) => void}} */
let listeners;

/** @param {typeof listeners} given */
export function listen(given) {
  listeners = given;
}

/** @param {TreeNode[]} given */
export function load(given) {
  [nodes, chosen] = [given, -1];
}

/**
 * Shows the matches with what they lie in, or with null the whole tree. It returns the matches that show.
 * @param {number[] | null} found
 * @param {boolean} all Whether hidden widgets and wrappers show.
 */
export function filter(found, all) {
  [matches, everything] = [found && new Set(found), all];
  const wanted = nodes.map((node, index) => (all || !node.hidden) && (matches ? matches.has(index) : all || !node.plain));
  const result = [...nodes.keys()].filter((index) => wanted[index]);
  const holds = [...wanted];
  for (let index = nodes.length - 1; index >= 0; index--) {
    if (holds[index] && nodes[index].parent >= 0) holds[nodes[index].parent] = true;
  }
  [children, parents] = [new Map([[-1, []]]), new Map()];
  /** @type {number[]} Each node if it shows, or else its nearest ancestor that does. */
  const nearest = [];
  for (const [index, node] of nodes.entries()) {
    const parent = nearest[node.parent] ?? -1;
    const shows = wanted[index] || (holds[index] && (all || !(node.hidden || node.plain)));
    nearest.push(shows ? index : parent);
    if (!shows) continue;
    parents.set(index, parent);
    children.set(index, []).get(parent)?.push(index);
  }
  open = new Set([-1]);
  const queue = [...below(-1)];
  for (const index of queue) {
    if (parents.get(index) !== -1 && queue.length + below(index).length > firstRows * (matches ? 5 : 1)) continue;
    open.add(index);
    for (const child of below(index)) queue.push(child);
  }
  for (const index of [chosen, ...(matches ? result.slice(0, firstRows) : [])]) openTo(index);
  draw();
  rows.get(chosen)?.scrollIntoView({ block: "nearest" });
  return result;
}

/** @param {number} index */
const below = (index) => children.get(index) ?? [];

/** @param {number} index */
function openTo(index) {
  for (let at = parents.get(index); at !== undefined; at = parents.get(at)) open.add(at);
}

function draw() {
  rows = new Map();
  /** @type {(parent: number, depth: number) => void} */
  const add = (parent, depth) => below(parent).forEach((index, place, siblings) => {
    const row = rowOf(index);
    Object.assign(row, { ariaLevel: depth + 1, ariaPosInSet: place + 1, ariaSetSize: siblings.length });
    row.style.setProperty("--depth", String(depth));
    rows.set(index, row);
    if (open.has(index)) add(index, depth + 1);
  });
  add(-1, 0);
  const [hadFocus, entry] = [list.contains(document.activeElement), rows.get(chosen) ?? rows.values().next().value];
  fill(list, [...rows.values()]);
  entry?.setAttribute("tabindex", "0");
  if (hadFocus) entry?.focus({ preventScroll: true });
}

/** @param {number} index */
function rowOf(index) {
  const node = nodes[index];
  const row = make("li", { role: "treeitem", tabindex: "-1", "aria-selected": String(index === chosen), "data-node": String(index) },
    make("span", { class: "twist", "aria-hidden": "true" }), make("span", { class: "role" }, node.role), " ", make("bdi", {}, node.label ?? ""), " ",
    make("span", { class: "quiet" }, `${node.detail ?? ""}${node.hidden ? " (hidden)" : ""}`));
  if (below(index).length > 0) row.ariaExpanded = String(open.has(index));
  if (matches) row.classList.add(matches.has(index) ? "match" : "context");
  row.classList.toggle("absent", !!node.hidden);
  return row;
}

/** @param {number | undefined} index */
function choose(index) {
  const row = rows.get(index ?? -1);
  if (index === undefined || !row) return;
  list.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  rows.get(chosen)?.setAttribute("aria-selected", "false");
  const changed = index !== chosen;
  [chosen, row.tabIndex, row.ariaSelected] = [index, 0, "true"];
  row.focus();
  if (changed) listeners.choose(index);
}

/**
 * @param {number} index
 * @param {boolean} opened
 */
function fold(index, opened) {
  if (opened) open.add(index);
  else open.delete(index);
  draw();
  choose(index);
}

/** Moves the focus into the tree, to the first match if there is one. */
export function enter() {
  const shown = [...rows.keys()];
  choose(shown.find((index) => (matches ? matches.has(index) : index === chosen)) ?? shown[0]);
}

/**
 * Chooses a widget, which a search or a closed branch may have kept out of sight.
 * @param {number} index
 */
export function reveal(index) {
  if (!parents.has(index)) {
    /** @type {HTMLInputElement} */ (byId("search")).value = "";
    byId("search").dispatchEvent(new Event("input"));
    filter(null, everything);
  }
  openTo(index);
  draw();
  choose(index);
}

/** @param {number} index The widget under the pointer in the picture, or -1. */
export function hover(index) {
  list.querySelector(".hovered")?.classList.remove("hovered");
  let at = index;
  while (at >= 0 && !rows.has(at)) at = nodes[at].parent;
  rows.get(at)?.classList.add("hovered");
}

/** @param {Event} event */
const indexAt = (event) => Number(/** @type {Element} */ (event.target).closest("li")?.dataset.node ?? -1);

list.addEventListener("click", (event) => {
  const index = indexAt(event);
  if (/** @type {Element} */ (event.target).matches(".twist")) fold(index, !open.has(index));
  else choose(index);
});
list.addEventListener("pointerover", (event) => listeners.hover(indexAt(event)));
list.addEventListener("pointerleave", () => listeners.hover(-1));
list.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const [index, order] = [indexAt(event), [...rows.keys()]];
  const [at, isBranch] = [order.indexOf(index), below(index).length > 0];
  /** @type {Record<string, (() => void) | undefined>} */
  const moves = {
    ArrowDown: () => choose(order[at + 1]),
    ArrowUp: () => choose(order[at - 1]),
    PageDown: () => choose(order[Math.min(at + 10, order.length - 1)]),
    PageUp: () => choose(order[Math.max(at - 10, 0)]),
    Home: () => choose(order[0]),
    End: () => choose(order.at(-1)),
    ArrowRight: () => (isBranch && !open.has(index) ? fold(index, true) : choose(below(index)[0])),
    ArrowLeft: () => (isBranch && open.has(index) ? fold(index, false) : choose(parents.get(index))),
    Enter: () => choose(index),
    " ": () => choose(index),
  };
  /** @param {number} other */
  const startsSo = (other) => (nodes[other].label ?? nodes[other].role).toLowerCase().startsWith(event.key.toLowerCase());
  const move = moves[event.key] ?? (event.key.length === 1 ? () => choose([...order.slice(at + 1), ...order].find(startsSo)) : undefined);
  if (!move) return;
  event.preventDefault();
  move();
});

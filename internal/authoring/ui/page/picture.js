// The screenshot with its outlines, drawn in the units of the widgets' bounds.

import { byId, fill } from "./dom.js";

const picture = /** @type {SVGSVGElement} */ (document.querySelector("svg#picture"));
const mostBoxes = 3000;

/** @type {TreeNode[]} */
let nodes = [];
let size = [0, 0];

/** @param {TreeNode} node */
const hasBox = (node) => !node.hidden && node.box[2] > 0 && node.box[3] > 0;

/** @param {TreeNode} node */
export function holds({ box: [x, y, width, height] }) {
  return x < size[0] && y < size[1] && x + width > 0 && y + height > 0;
}

/**
 * @param {Element} element
 * @param {number[]} box
 */
function place(element, box) {
  ["x", "y", "width", "height"].forEach((name, index) => element.setAttribute(name, String(box[index])));
  return element;
}

/** @param {string} tag */
const shape = (tag) => document.createElementNS(picture.namespaceURI, tag);

/**
 * A widget's box, with its label if it holds no other.
 * @param {TreeNode} node
 * @param {boolean} isLeaf
 */
function sketch(node, isLeaf) {
  const [[x, y, width, height], frame] = [node.box, place(shape("rect"), node.box)];
  if (!isLeaf || !node.label) return [frame];
  const label = shape("text");
  const fontSize = Math.min(height * 0.6, size[0] / 24, (1.7 * width) / node.label.length);
  for (const [name, value] of Object.entries({ x: x + width / 2, y: y + height / 2, "font-size": fontSize })) label.setAttribute(name, String(value));
  label.append(node.label);
  return [frame, label];
}

/** @param {ShownTree} snapshot */
export function load(snapshot) {
  nodes = snapshot.nodes;
  const [hasScreenshot, boxed] = [snapshot.size[0] > 0, nodes.filter(hasBox)];
  size = hasScreenshot ? snapshot.size : [0, 1].map((axis) => boxed.reduce((most, { box }) => Math.max(most, box[axis] + box[axis + 2]), 1));
  picture.setAttribute("viewBox", `0 0 ${size[0]} ${size[1]}`);
  if (hasScreenshot) place(byId("screenshot"), [0, 0, ...size]).setAttribute("href", `screenshot.png?${snapshot.id}`);
  byId("screenshot").toggleAttribute("hidden", !hasScreenshot);
  const branches = new Set(boxed.map((node) => nodes[node.parent]));
  fill(byId("boxes"), hasScreenshot ? [] : boxed.slice(0, mostBoxes).flatMap((node) => sketch(node, !branches.has(node))));
  outline("chosen", -1);
  outline("hovered", -1);
}

/**
 * @param {"chosen" | "hovered"} kind
 * @param {number} index A widget, or -1 for none.
 */
export function outline(kind, index) {
  const node = nodes[index];
  place(byId(kind), node && hasBox(node) ? node.box : [0, 0, 0, 0]);
}

/** @param {number[]} found The matches of a search. */
export function mark(found) {
  fill(byId("found"), found.map((index) => nodes[index]).filter((node) => hasBox(node) && holds(node)).slice(0, mostBoxes).map((node) => place(shape("rect"), node.box)));
}

/**
 * @param {number} index
 * @param {number} outer
 */
function isWithin(index, outer) {
  while (index > outer) index = nodes[index].parent;
  return index === outer;
}

/**
 * Returns the smallest widget under the pointer in the layer that is in front there, or -1.
 * @param {MouseEvent} event
 */
function widgetAt(event) {
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM()?.inverse());
  if (point.x < 0 || point.y < 0 || point.x > size[0] || point.y > size[1]) return -1;
  const under = [...nodes.keys()].filter((index) => {
    const [x, y, width, height] = nodes[index].box;
    return hasBox(nodes[index]) && point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
  });
  const front = under.reduce((best, index) => ((nodes[index].layer ?? 0) >= (nodes[best]?.layer ?? 1) ? index : best), -1);
  let [found, least] = [front, Infinity];
  for (const index of under) {
    const area = nodes[index].box[2] * nodes[index].box[3];
    if (!nodes[index].plain && area <= least && isWithin(index, front)) [found, least] = [index, area];
  }
  return found;
}

/** @param {{choose: (index: number) => void, hover: (index: number) => void}} listeners */
export function listen(listeners) {
  /** @param {number} index */
  const hover = (index) => {
    outline("hovered", index);
    listeners.hover(index);
  };
  picture.addEventListener("pointermove", (event) => hover(widgetAt(event)));
  picture.addEventListener("pointerleave", () => hover(-1));
  picture.addEventListener("click", (event) => {
    const index = widgetAt(event);
    if (index >= 0) listeners.choose(index);
  });
}

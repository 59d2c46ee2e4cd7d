/* global flatChildren */
/* exported turnList, isPutAway, isScrollingList */

/**
 * An element and all that are drawn inside it, through shadow trees.
 * @param {Element} element
 * @returns {Element[]}
 */
function partsOf(element) {
  return [element, ...flatChildren(element).flatMap((child) => (child instanceof Element ? partsOf(child) : []))];
}

/**
 * Reports whether a widget is a box of rows to scroll through, where a click would choose a row and open nothing.
 * @param {Element} widget
 */
function isScrollingList(widget) {
  const parts = partsOf(widget);
  if (parts.some((part) => part.matches("[role=combobox], [aria-haspopup], [aria-expanded], input:read-write"))) return false;
  const { top, bottom, height } = widget.getBoundingClientRect();
  return parts.some((part) => {
    const box = part.getBoundingClientRect();
    const fills = box.height > height / 2 && box.top >= top - 1 && box.bottom <= bottom + 1;
    return fills && part.scrollHeight > part.clientHeight * 1.5 && ["auto", "scroll"].includes(getComputedStyle(part).overflowY) && !isPutAway(part);
  });
}

/**
 * Reports whether a row has a box only because its list was closed by fading it out or by folding it up.
 * @param {Element} row
 */
function isPutAway(row) {
  if (!row.checkVisibility({ opacityProperty: true })) return true;
  for (let outer = row.parentElement; outer && outer !== document.body; outer = outer.parentElement) {
    if (outer.clientHeight === 0 && getComputedStyle(outer).overflowY !== "visible") return true;
  }
  return false;
}

/**
 * Brings the next rows of a list of options into being, if a scroll bar can. If only the wheel may, it says over which element.
 *
 * @param {HTMLElement} list
 * @param {Element | undefined} owner the widget that opened it, whose surroundings are no part of the list
 * @param {boolean} rewind whether to go to the first rows
 * @returns {{ moved?: boolean, clipper?: Element, mark?: string }} mark is the same while the same rows are in the same place
 */
function turnList(list, owner, rewind) {
  const parts = partsOf(list);
  for (let outer = list.parentElement; outer && outer !== document.body && !outer.contains(owner ?? null); outer = outer.parentElement) parts.push(outer);
  /** @param {string[]} overflows */
  const withOverflow = (overflows) => parts.filter((part) => part.clientHeight > 0 && overflows.includes(getComputedStyle(part).overflowY));
  /** @param {Element} part */
  const hidden = (part) => part.scrollHeight - part.clientHeight;

  const scroller = withOverflow(["auto", "scroll"]).find((part) => hidden(part) > 1);
  if (scroller) return turnScroller(scroller, "top", rewind);
  const [clipper] = withOverflow(["hidden", "clip"]).sort((one, other) => hidden(other) - hidden(one) || other.clientHeight - one.clientHeight);
  const strip = parts.find((part) => part.scrollWidth - part.clientWidth > 1 && ["auto", "scroll"].includes(getComputedStyle(part).overflowX));
  if (strip && (!clipper || strip.contains(clipper))) return turnScroller(strip, "left", rewind);
  if (!clipper) return {};
  const rows = new Range();
  rows.selectNodeContents(clipper);
  return { clipper, mark: `${Math.round(rows.getBoundingClientRect().y - clipper.getBoundingClientRect().y)} ${clipper.textContent}` };
}

/**
 * @param {Element} scroller
 * @param {"top" | "left"} edge
 * @param {boolean} rewind
 */
function turnScroller(scroller, edge, rewind) {
  const position = () => (edge === "top" ? scroller.scrollTop : scroller.scrollLeft);
  const [page, whole] = edge === "top" ? [scroller.clientHeight, scroller.scrollHeight] : [scroller.clientWidth, scroller.scrollWidth];
  const before = position();
  // Positions are negative in a list that is reversed, or written from the right.
  scroller.scrollBy({ [edge]: rewind ? -whole : page * 0.9, behavior: "instant" });
  return { moved: position() !== before };
}

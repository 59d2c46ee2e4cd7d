/* exported turnList */

/**
 * Brings the next rows of a list of options into being, if a scroll bar can. If only the wheel may, it says over which element.
 *
 * @param {HTMLElement} list
 * @param {Element | undefined} owner the widget that opened it, whose surroundings are no part of the list
 * @param {boolean} rewind whether to go to the first rows
 * @returns {{ moved?: boolean, clipper?: Element, mark?: string }} mark is the same while the same rows are in the same place
 */
function turnList(list, owner, rewind) {
  const parts = [list, ...list.querySelectorAll("*")];
  for (let outer = list.parentElement; outer && outer !== document.body && !outer.contains(owner ?? null); outer = outer.parentElement) parts.push(outer);
  /** @param {string[]} overflows */
  const withOverflow = (overflows) => parts.filter((part) => part.clientHeight > 0 && overflows.includes(getComputedStyle(part).overflowY));
  /** @param {Element} part */
  const hidden = (part) => part.scrollHeight - part.clientHeight;

  const scroller = withOverflow(["auto", "scroll"]).find((part) => hidden(part) > 1);
  if (scroller) {
    const before = scroller.scrollTop;
    scroller.scrollTo({ top: rewind ? 0 : before + scroller.clientHeight * 0.9, behavior: "instant" });
    return { moved: scroller.scrollTop !== before };
  }
  const [clipper] = withOverflow(["hidden", "clip"]).sort((one, other) => hidden(other) - hidden(one) || other.clientHeight - one.clientHeight);
  if (!clipper) return {};
  const rows = new Range();
  rows.selectNodeContents(clipper);
  return { clipper, mark: `${Math.round(rows.getBoundingClientRect().y - clipper.getBoundingClientRect().y)} ${clipper.textContent}` };
}

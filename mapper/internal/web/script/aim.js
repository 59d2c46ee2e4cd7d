/* global unshadowed, isKeyCatcher, isConcealed */
/* exported createAim */

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ x?: number, y?: number, width?: number, height?: number, obstacle?: string, entersPopup?: boolean, notice?: { hovered: boolean } }} Aimed
 */

/** Finds where a pointer reaches an element, and makes sure that a click goes there or nowhere. */
function createAim() {
  const nestedControls = "a[href], button, input, select, textarea, summary, label, [role=button], [role=link], [role=checkbox]";
  const branches = "[role=treeitem], [role=menuitem]";
  const gesture = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
  const spots = [[0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.2], [0.5, 0.8], [0.05, 0.1], [0.95, 0.1], [0.05, 0.9], [0.95, 0.9]];

  /** @type {{ targets: Element[], state: "armed" | "hit" | "missed", until: number } | null} */
  let guard = null;

  /** @param {Event} event */
  function intercept(event) {
    if (!guard || !event.isTrusted || performance.now() > guard.until) return;
    if (guard.state === "armed" && event.type === "pointerdown") {
      const path = event.composedPath();
      guard.state = guard.targets.some((target) => path.includes(target)) ? "hit" : "missed";
    }
    if (guard.state === "missed") {
      event.stopImmediatePropagation();
      event.preventDefault();
    }
  }

  function listen() {
    for (const type of gesture) addEventListener(type, intercept, true);
  }
  listen();

  /** @param {Element} element */
  function flatParent(element) {
    const { assignedSlot, parentElement, parentNode } = unshadowed(element);
    return assignedSlot ?? parentElement ?? (parentNode instanceof ShadowRoot ? parentNode.host : null);
  }

  /** @param {Point} point */
  function elementAt({ x, y }) {
    let element = document.elementFromPoint(x, y);
    while (element?.shadowRoot instanceof ShadowRoot) {
      const { shadowRoot } = element;
      // Slotted text answers with its host, and hides the element that it is drawn in.
      const top = shadowRoot.elementFromPoint(x, y);
      const inner = top === element ? shadowRoot.elementsFromPoint(x, y).find((found) => found.getRootNode() === shadowRoot) : top;
      if (!inner || inner === element) break;
      element = inner;
    }
    return element;
  }

  /**
   * @param {Element | null} hit
   * @param {Element[]} targets
   * @returns {"direct" | "nested" | null} nested, if the hit is another control inside a target
   */
  function reach(hit, targets) {
    let nested = false;
    for (let element = hit; element; element = flatParent(element)) {
      if (targets.includes(element)) return nested ? "nested" : "direct";
      nested ||= unshadowed(element).matches(nestedControls);
    }
    return null;
  }

  /**
   * The boxes of an element. Of an open item of a tree or a menu, that is its own row and not the items below it.
   * @param {Element} element
   * @returns {DOMRect[]}
   */
  function boxesOf(element) {
    const boxes = [...element.getClientRects()];
    if (boxes.length === 0) {
      const range = new Range();
      range.selectNodeContents(element);
      return [...range.getClientRects()];
    }
    const [{ x, y, width, bottom }] = boxes;
    const below = unshadowed(element).matches(branches) && element.querySelector(branches)?.getBoundingClientRect();
    return below && below.height > 0 && below.y > y && below.y < bottom ? [new DOMRect(x, y, width, below.y - y)] : boxes;
  }

  /**
   * The spot of a range's thumb, which alone takes the pointer where two ranges lie on each other.
   * @param {Element} element
   */
  function thumbSpots(element) {
    if (!(element instanceof HTMLInputElement) || element.type !== "range") return [];
    const [least, most] = [Number(element.min), Number(element.max || 100)];
    const share = (element.valueAsNumber - least) / (most - least || 1);
    const inset = 6 / Math.max(element.offsetWidth, 12);
    return [[inset + share * (1 - 2 * inset), 0.5]];
  }

  /** @param {Element | null} hit */
  const isThumb = (hit) => Boolean(hit && (unshadowed(hit).closest("[role=slider], input[type=range]") || [...unshadowed(hit).children].some(isConcealed)));

  /**
   * @param {Element} element
   * @returns {Iterable<Point>}
   */
  function* pointsOf(element) {
    const boxes = boxesOf(element).slice(0, 8);
    for (const [across, down] of [...spots, ...thumbSpots(element)]) {
      for (const box of boxes) {
        const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
        const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
        if (width > 0 && height > 0) yield { x: left + width * across, y: top + height * down };
      }
    }
  }

  /**
   * Points around an element's box, since ::before can be its only part that takes a click.
   * @param {Element} element
   * @returns {Iterable<Point>}
   */
  function* pointsAround(element) {
    const box = element.getBoundingClientRect();
    for (let radius = 8; radius <= 96; radius += 8) {
      for (let step = 0; step < 16; step++) {
        yield { x: box.x + radius * Math.cos((step * Math.PI) / 8), y: box.y + radius * Math.sin((step * Math.PI) / 8) };
      }
    }
  }

  /**
   * @param {Element[]} targets
   * @param {(element: Element) => Iterable<Point>} points
   */
  function search(targets, points) {
    let fallback = null;
    for (const target of targets) {
      for (const point of points(target)) {
        const found = reach(elementAt(point), targets);
        if (found === "direct") return point;
        if (found) fallback ??= point;
      }
    }
    return fallback;
  }

  /** @param {Element} element */
  function describe(element) {
    const { id, localName, classList } = unshadowed(element);
    return localName + (id ? "#" + id : classList[0] ? "." + classList[0] : "");
  }

  /**
   * The box that is drawn as the control, where the element is an input that is concealed, or a combobox's or an editor's under what that shows.
   * @param {HTMLElement} element
   * @returns {Element[]}
   */
  function casingOf(element) {
    if (isKeyCatcher(element)) return element.parentElement && element.parentElement !== document.body ? [element.parentElement] : [];
    const deepest = element.matches("input[role=combobox]") ? 3 : isConcealed(element) ? 1 : 0;
    const tallest = 80;
    const casings = [];
    for (let outer = element.parentElement; outer && casings.length < deepest; outer = outer.parentElement) {
      if (outer.matches("body, form") || outer.offsetHeight > tallest || outer.querySelectorAll("input:not([type=hidden]), select, textarea").length > 1) break;
      casings.push(outer);
    }
    return casings;
  }

  /**
   * What takes a click for the element: itself, its labels, its casing, or the control that it is a mere caption of.
   * @param {HTMLElement} element
   * @returns {Element[]}
   */
  function targetsOf(element) {
    const owner = getComputedStyle(element).pointerEvents === "none" && element.parentElement?.closest(nestedControls);
    const isPressed = element instanceof HTMLInputElement && ["checkbox", "radio", "file"].includes(element.type);
    return [element, ...(isPressed ? (element.labels ?? []) : []), ...casingOf(element), ...(owner ? [owner] : [])];
  }

  /**
   * Reports whether the way to an element leads into a box that floats above the page.
   * @param {Element} element
   */
  function entersPopup(element) {
    for (let outer = flatParent(element); outer && !unshadowed(outer).matches(":hover"); outer = flatParent(outer)) {
      const { position, zIndex } = getComputedStyle(outer);
      if (["fixed", "absolute"].includes(position) && (zIndex !== "auto" || unshadowed(outer).hasAttribute("popover"))) return true;
    }
    return false;
  }

  /**
   * The toast that an element is part of: a box that floats, and announces itself or is named as one.
   * @param {Element} hit
   * @param {Element} covered
   */
  function noticeAround(hit, covered) {
    const announced = "[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], [class*=toast i], [class*=snackbar i], [class*=notification i]";
    let [floats, announces] = [false, false];
    /** @type {Element | null} */
    let outer = hit;
    for (; outer && !reach(covered, [outer]); outer = flatParent(outer)) {
      if (unshadowed(outer).matches("dialog, [role=dialog], [role=alertdialog]")) return null;
      announces ||= unshadowed(outer).matches(announced) || (!floats && unshadowed(outer).querySelector(announced) !== null);
      floats ||= ["fixed", "absolute"].includes(getComputedStyle(outer).position);
      if (floats && announces) return isVeil(outer) ? null : outer;
    }
    return null;
  }

  /**
   * Reports whether a box blocks most of the page, as that around a spinner does. It gets no more time than any other cover.
   * @param {Element} box
   */
  function isVeil(box) {
    const { width, height } = unshadowed(box).getBoundingClientRect();
    return width * height > (innerWidth * innerHeight) / 2 && getComputedStyle(box).pointerEvents !== "none";
  }

  /**
   * @param {Element} element
   * @param {Point | undefined} point
   * @returns {Aimed}
   */
  function blockedAt(element, point) {
    const hit = point && elementAt(point);
    const notice = hit && noticeAround(hit, element);
    return { obstacle: obstacleOf(element, hit), notice: notice ? { hovered: notice.matches(":hover") } : undefined };
  }

  /**
   * @param {Element} element
   * @param {Element | null | undefined} hit what the pointer would reach in its place
   */
  function obstacleOf(element, hit) {
    if (!hit) return "it is outside the viewport, and cannot be scrolled into it";
    if (getComputedStyle(element).pointerEvents === "none") return "it takes no pointer events";
    if (!reach(element, [hit])) return "covered by " + describe(hit);
    const dialog = document.querySelector("dialog:modal");
    return dialog && !dialog.contains(element) ? "covered by " + describe(dialog) : "covered or clipped by " + describe(hit);
  }

  return {
    /**
     * @param {HTMLElement} element
     * @param {{ guard?: boolean, scroll?: boolean, anywhere?: boolean, byKeys?: boolean }} options
     *   `scroll` centres it even if it is in reach; `anywhere` accepts a point that is covered, and `byKeys` one under a slider's thumb.
     * @param {() => Promise<void>} nextFrame
     * @returns {Promise<Aimed>}
     */
    async at(element, options, nextFrame) {
      guard = null;
      let targets = [/** @type {Element} */ (element)];
      let point = options.scroll ? null : search(targets, pointsOf);
      const shown = () => targets.find((target) => target.getClientRects().length > 0) ?? element;
      if (!point) {
        targets = targetsOf(element);
        point = options.scroll ? null : search(targets, pointsOf);
        if (options.anywhere) [point = null] = pointsOf(shown());
      }
      for (const block of /** @type {const} */ (["center", "end", "start"])) {
        if (point) break;
        const before = shown().getBoundingClientRect();
        const { textContent } = unshadowed(element);
        shown().scrollIntoView({ block, inline: block, behavior: "instant" });
        const after = shown().getBoundingClientRect();
        // Scroll listeners run with the next frame, and may move things.
        if (options.scroll || before.x !== after.x || before.y !== after.y) await nextFrame();
        if (!element.isConnected) return { obstacle: "it left the page" };
        // A virtual list gives the element to another row.
        const isReused = !options.anywhere && !options.scroll && unshadowed(element).textContent !== textContent;
        if (isReused) return { obstacle: "it changed as it was scrolled into view" };
        point = search(targets, pointsOf) ?? (options.anywhere ? [...pointsOf(shown())][0] : null);
        if (options.byKeys) point ??= [...pointsOf(shown())].find((spot) => isThumb(elementAt(spot))) ?? null;
        if (!point && block === "center" && targets.length > 1) point = search(targets, pointsAround);
      }
      if (!point) {
        shown().scrollIntoView({ block: "center", behavior: "instant" });
        return blockedAt(element, [...pointsOf(shown())][0]);
      }
      if (options.guard) {
        listen();
        guard = { targets, state: "armed", until: performance.now() + 5000 };
      }
      const box = shown().getBoundingClientRect();
      return { ...point, width: Math.min(box.width, innerWidth), height: Math.min(box.height, innerHeight), entersPopup: entersPopup(element) };
    },

    /**
     * Carries a point inside a frame out into this document.
     * @param {HTMLElement} frame
     * @param {Point} inner
     * @param {boolean} anywhere
     * @returns {Aimed}
     */
    through(frame, inner, anywhere) {
      const box = frame.getBoundingClientRect();
      const style = getComputedStyle(frame);
      const point = {
        x: box.x + (frame.clientLeft + parseFloat(style.paddingLeft) + inner.x) * (box.width / frame.offsetWidth),
        y: box.y + (frame.clientTop + parseFloat(style.paddingTop) + inner.y) * (box.height / frame.offsetHeight),
      };
      return anywhere || elementAt(point) === frame ? point : blockedAt(frame, point);
    },

    /** Ends the guard, and reports whether it had to stop the gesture. */
    missed() {
      const missed = guard?.state === "missed";
      guard = null;
      return missed;
    },
  };
}

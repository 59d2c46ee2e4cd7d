/* global isKeyCatcher, isConcealed, watchStyles, deepestFocus, createLooks */
/* exported createReader, unshadowed, flatChildren */

/**
 * What was last reported of one node.
 * @typedef {object} Entry
 * @property {number} id
 * @property {Node} node
 * @property {string} tag "" for a text node
 * @property {Entry | null} parent
 * @property {Entry[]} children
 * @property {number} stale a sum of the stale* constants
 * @property {boolean} isControl whether it has state that no mutation record shows
 * @property {boolean} hasShadow
 * @property {boolean} fragile whether its box can come or go though nothing near it changes size
 * @property {boolean} rendered whether it is laid out, or passes its children through
 * @property {boolean} passesThrough
 * @property {boolean} restyled whether its style was read since its look was
 * @property {number} width
 * @property {number} height
 * @property {number} flags
 * @property {number} styleFlags
 * @property {string} value
 * @property {string} before
 * @property {string} after
 *
 * One node's part of a patch. Package web gives each field's meaning.
 * @typedef {{ id: number, tag?: string, scope?: number, attributes?: string[], children?: number[],
 *   flags: number, value: string, before?: string, after?: string, box?: number[] }} Change
 */

/**
 * A view of a node for reading its properties: a form's are hidden by its controls of the same name.
 * @template {Node} Kind
 * @param {Kind} node
 * @returns {Kind}
 */
function unshadowed(node) {
  if (!(node instanceof HTMLFormElement)) return node;
  return new Proxy(node, {
    get(form, name) {
      const value = Reflect.get(HTMLFormElement.prototype, name, form);
      return typeof value === "function" ? value.bind(form) : value;
    },
  });
}

/**
 * The nodes that are drawn inside an element: its shadow tree's, a slot's assigned ones, or its own.
 * @param {Element} element
 * @returns {Node[]}
 */
function flatChildren(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  const children = [];
  const { shadowRoot, firstChild } = unshadowed(element);
  for (let child = shadowRoot ? shadowRoot.firstChild : firstChild; child; child = unshadowed(child).nextSibling) children.push(child);
  return children;
}

/**
 * Reads the document as patches, each holding what changed since the last.
 * Values, ticks and focus are read every time, and on a small page so are boxes. On a
 * large one, a box is measured again where something in it, beside it or around it has changed.
 *
 * @param {{ nodes: number, depth: number }} limits
 */
function createReader(limits) {
  const [hasBox, showsText, inline, checked, selected, focused, modal, editable, upper, lower, capitalized, hidesText, ownBox] =
    Array.from({ length: 13 }, (_, bit) => 1 << bit);
  const [staleAttributes, staleChildren, staleStyle, staleBox] = [1, 2, 4, 8];
  const allStale = staleAttributes | staleChildren | staleStyle | staleBox;
  const smallPage = 150;
  const controls = new Set(["input", "textarea", "select", "option", "output", "progress", "meter", "dialog", "slot"]);
  const withoutText = new Set(["script", "style", "noscript", "template", "iframe", "textarea"]);
  const drawnByBrowser = new Set(["canvas", "video", "audio", "object", "progress", "meter", "select", "title", "desc"]);
  /** @type {Record<string, number>} */
  const caseFlags = { uppercase: upper, lowercase: lower, capitalize: capitalized };
  const visibility = { visibilityProperty: true };

  const styles = watchStyles();
  const looks = createLooks();
  /** @type {Map<number, Entry>} */
  const byId = new Map();
  /** @type {WeakMap<Node, Entry>} */
  const byNode = new WeakMap();
  /** @type {Map<ShadowRoot, number>} */
  const shadowRoots = new Map();
  /** @type {Entry | null} */
  let root = null;
  let nextId = 0;
  let sequence = 0;
  let shadowAttached = false;
  /** @type {(Element | null)[]} */
  let animated = [];
  /** @type {(() => void) | null} */
  let onChange = null;

  /** @type {Change[]} */
  let changes = [];
  let sendAll = false;
  let withBoxes = false;
  let withLooks = false;
  /** @type {Element | null} */
  let active = null;

  /**
   * @param {Node | null} node
   * @param {number} what
   */
  function mark(node, what) {
    const entry = node && byNode.get(node instanceof ShadowRoot ? node.host : node);
    if (entry) entry.stale |= what;
    for (let outer = entry?.parent; outer && !(outer.stale & staleBox); outer = outer.parent) outer.stale |= staleBox;
  }

  /** @param {MutationRecord[]} records */
  function note(records) {
    for (const { type, target } of records) {
      if (type === "attributes") mark(target, staleAttributes | staleStyle);
      else mark(target, type === "childList" ? staleChildren : staleAttributes);
    }
    if (records.length > 0) onChange?.();
  }

  const observer = new MutationObserver(note);
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  observer.observe(document, everything);

  /**
   * @param {Node} node
   * @param {Entry | null} parent
   * @returns {Entry}
   */
  function enter(node, parent) {
    if (byId.size >= limits.nodes) throw new RangeError(`the page has more than ${limits.nodes} nodes, which is the limit`);
    const tag = node instanceof Element ? unshadowed(node).localName : "";
    /** @type {Entry} */
    const entry = {
      id: ++nextId, node, tag, parent, children: [], stale: allStale, isControl: controls.has(tag), hasShadow: false,
      fragile: true, rendered: false, passesThrough: false, restyled: true, width: 0, height: 0, flags: -1, styleFlags: 0, value: "", before: "", after: "",
    };
    byId.set(entry.id, entry);
    byNode.set(node, entry);
    return entry;
  }

  /** @param {Entry} entry */
  function forget(entry) {
    byId.delete(entry.id);
    if (byNode.get(entry.node) === entry) byNode.delete(entry.node);
    entry.children.forEach(forget);
  }

  /**
   * @param {Entry} entry
   * @returns {boolean} whether the children changed
   */
  function listChildren(entry) {
    const before = entry.children;
    entry.children = [];
    for (const node of flatChildren(/** @type {Element} */ (entry.node))) {
      if (node instanceof Element || (node instanceof Text && !withoutText.has(entry.tag))) {
        const known = byNode.get(node);
        entry.children.push(known?.parent === entry ? known : enter(node, entry));
      }
    }
    if (before.length === entry.children.length && before.every((child, index) => child === entry.children[index])) return false;
    const kept = new Set(entry.children);
    for (const child of before) if (!kept.has(child)) forget(child);
    return true;
  }

  /**
   * The text of ::before or ::after, with spaces around one that is a block.
   * @param {Element} element
   * @param {string} pseudo
   */
  function generated(element, pseudo) {
    const style = getComputedStyle(element, pseudo);
    const { content } = style;
    if (content === "none" || content === "normal" || style.display === "none" || style.visibility !== "visible") return "";
    let text = "";
    let spaced = style.display !== "inline";
    for (const [token, quoted] of content.matchAll(/\w+\((?:"(?:\\.|[^"\\])*"|[^)])*\)|"((?:\\.|[^"\\])*)"|\//g)) {
      if (token === "/") [text, spaced] = ["", true];
      text += (quoted ?? "").replace(/\\(?:([0-9a-f]{1,6}) ?|(.))/gi, (_, code, plain) => plain ?? String.fromCodePoint(parseInt(code, 16)));
    }
    return spaced && text ? ` ${text} ` : text;
  }

  /**
   * @param {Entry} entry
   * @returns {boolean} whether the generated content changed
   */
  function readStyle(entry) {
    const element = /** @type {HTMLElement} */ (entry.node);
    const style = getComputedStyle(element);
    const { display } = style;
    const flows = entry.tag !== "br" && (display.startsWith("inline") || display === "contents" || display.startsWith("ruby"));
    const folded = element instanceof HTMLDetailsElement ? !element.open : style.contentVisibility === "hidden";
    const isHost = element.isContentEditable === true && !unshadowed(element).parentElement?.isContentEditable;
    entry.styleFlags = (flows ? inline : 0) | (caseFlags[style.textTransform] ?? 0) | (isHost ? editable : 0) |
      (folded || drawnByBrowser.has(entry.tag) ? hidesText : 0) | (display === "inline" || display === "contents" ? 0 : ownBox);
    entry.fragile = unshadowed(element).hasAttribute("popover") || ["absolute", "fixed"].includes(style.position) || style.contentVisibility === "auto" || element instanceof SVGElement;
    const [before, after] = [generated(element, "::before"), generated(element, "::after")];
    const changed = before !== entry.before || after !== entry.after;
    [entry.before, entry.after, entry.restyled] = [before, after, true];
    return changed;
  }

  /** @param {Element} element */
  function controlFlags(element) {
    if (element instanceof HTMLInputElement) return element.checked ? checked : 0;
    if (element instanceof HTMLOptionElement) return element.selected ? selected : 0;
    return element instanceof HTMLDialogElement && element.matches(":modal") ? modal : 0;
  }

  /** @param {HTMLElement} element */
  function editedText(element) {
    // Editors keep a line open with a last <br>, and keep spaces from collapsing by making them no-break spaces.
    return element.innerText.replace(/\n$/, "").replaceAll("\u00a0", " ");
  }

  /**
   * @param {Entry} entry
   * @param {number} parentFlags
   */
  function visitText(entry, parentFlags) {
    const flags = parentFlags & hidesText ? 0 : parentFlags & (showsText | upper | lower | capitalized);
    const value = entry.stale ? /** @type {Text} */ (entry.node).data.replace(/[ \t\r\n]+/g, " ") : entry.value;
    if (sendAll || flags !== entry.flags || value !== entry.value) changes.push({ id: entry.id, flags, value });
    entry.flags = flags;
    entry.value = value;
    entry.stale = 0;
  }

  /**
   * An editor or a switch may take its keys through an element with no area, which bears the role and the name of the box around it.
   * @param {Entry} entry
   */
  function standsForParent({ node, parent }) {
    const element = /** @type {Element} */ (node);
    if (!parent || !(parent.flags & hasBox)) return false;
    return element.role === "textbox" ? isKeyCatcher(element) : element.role === "switch" && isConcealed(element);
  }

  /**
   * @param {Entry} entry
   * @returns {number} its hasBox and showsText flags
   */
  function measure(entry) {
    const element = unshadowed(/** @type {HTMLElement} */ (entry.node));
    entry.width = entry.height = 0;
    entry.rendered = entry.passesThrough = false;
    if (entry.parent && !entry.parent.rendered) return 0;
    if (element.checkVisibility(visibility)) {
      ({ width: entry.width, height: entry.height } = element.getBoundingClientRect());
      entry.rendered = true;
      return (entry.width > 0 && entry.height > 0) || standsForParent(entry) ? hasBox | showsText : showsText;
    }
    const style = getComputedStyle(/** @type {Element} */ (entry.node));
    entry.passesThrough = style.display === "contents" && !(entry.parent && entry.parent.flags & hidesText && entry.parent.tag !== "details");
    entry.rendered = entry.passesThrough || (style.visibility !== "visible" && element.checkVisibility());
    return entry.passesThrough && style.visibility === "visible" ? showsText : 0;
  }

  /**
   * Reports whether a child has changed in a way that can squeeze or stretch its siblings.
   * @param {Entry} child
   */
  function isUnsettled(child) {
    if (child.stale !== staleBox) return child.stale !== 0;
    const { width, height } = unshadowed(/** @type {Element} */ (child.node)).getBoundingClientRect();
    return width !== child.width || height !== child.height;
  }

  /**
   * @param {Entry} entry
   * @param {number} inherited the stale bits that hold for the whole subtree
   * @param {boolean} nearChange whether its parent or a sibling has changed
   * @param {number} depth
   */
  function visit(entry, inherited, nearChange, depth) {
    if (depth >= limits.depth) throw new RangeError(`the page nests elements more than ${limits.depth} deep, which is the limit`);
    const element = /** @type {HTMLElement} */ (entry.node);
    const isNew = entry.flags < 0;
    let stale = entry.stale | inherited;
    let flags = entry.flags & (hasBox | showsText);
    let resized = false;
    // What has no box, or no content to hold it open, can gain or lose one through a change that is far away.
    if (stale || nearChange || entry.fragile || !(flags & hasBox) || entry.passesThrough || (entry.children.length === 0 && !entry.isControl)) {
      const { width, height } = entry;
      flags = measure(entry);
      resized = width !== entry.width || height !== entry.height;
      if ((flags ^ entry.flags) & showsText) stale |= staleStyle;
    }
    if (element === active) flags |= focused;

    let differs = sendAll || isNew;
    if (!(flags & showsText)) {
      entry.styleFlags = inline;
      entry.before = entry.after = "";
    } else if (stale & staleStyle) {
      differs = readStyle(entry) || differs;
    }
    flags |= entry.styleFlags;

    let value = "";
    if (entry.isControl) {
      flags |= controlFlags(element);
      value = String(/** @type {HTMLInputElement} */ (element).value ?? "");
      if (entry.tag === "slot") stale |= staleChildren;
    } else if (flags & editable) {
      value = editedText(element);
    }
    if (!entry.hasShadow && (stale || shadowAttached) && element.shadowRoot instanceof ShadowRoot) {
      entry.hasShadow = true;
      shadowRoots.set(element.shadowRoot, entry.id);
      observer.observe(element.shadowRoot, everything);
      stale |= staleChildren;
    }
    const relisted = stale & staleChildren ? listChildren(entry) : false;

    const earlierFlags = entry.flags;
    entry.flags = flags;
    const passed = inherited | (stale & staleStyle);
    const unsettled = resized || relisted || (nearChange && entry.passesThrough) || entry.children.some(isUnsettled);
    for (const child of entry.children) {
      if (child.tag) {
        visit(child, passed, unsettled, depth + 1);
      } else {
        child.stale |= inherited & staleAttributes;
        visitText(child, flags);
      }
    }
    if (entry.passesThrough && entry.children.some((child) => (child.tag ? child.flags & hasBox : child.flags & showsText && child.value.trim()))) {
      entry.flags = flags |= hasBox;
    }

    if (differs || relisted || flags !== earlierFlags || value !== entry.value || stale & staleAttributes) {
      entry.value = value;
      changes.push(describe(entry, sendAll || isNew || (stale & staleAttributes) > 0, sendAll || relisted));
    }
    entry.stale = 0;
  }

  /**
   * @param {Entry} entry
   * @param {boolean} withAttributes
   * @param {boolean} withChildren
   * @returns {Change}
   */
  function describe(entry, withAttributes, withChildren) {
    const element = unshadowed(/** @type {Element} */ (entry.node));
    /** @type {Change} */
    const change = { id: entry.id, tag: entry.tag, flags: entry.flags, value: entry.value };
    if (entry.before || entry.after) [change.before, change.after] = [entry.before, entry.after];
    if (withChildren) change.children = entry.children.map((child) => child.id);
    if (withAttributes) {
      change.attributes = [];
      for (const { name, value } of element.attributes) change.attributes.push(name, value);
      change.scope = shadowRoots.size > 0 ? shadowRoots.get(/** @type {ShadowRoot} */ (element.getRootNode())) : 0;
    }
    if (withBoxes && entry.flags & hasBox) {
      const box = element.getBoundingClientRect();
      const inset = element instanceof HTMLIFrameElement ? [element.clientLeft, element.clientTop] : [0, 0];
      change.box = [box.x + inset[0], box.y + inset[1], box.width - 2 * inset[0], box.height - 2 * inset[1]].map(Math.round);
    }
    return change;
  }

  const animations = () => [document, ...shadowRoots.keys()].flatMap((scope) => scope.getAnimations());

  function focusedElement() {
    const element = deepestFocus();
    const isResting = element === document.body && !document.body?.isContentEditable;
    return isResting || element instanceof HTMLIFrameElement || (window !== top && !document.hasFocus()) ? null : element;
  }

  return {
    invalidateStyles: styles.invalidate,
    animations,
    loaded: looks.loaded,

    /** Attaching a shadow root leaves no mutation record. */
    expectShadow() {
      shadowAttached = true;
    },

    /** @param {number} id */
    element: (id) => /** @type {HTMLElement | undefined} */ (byId.get(id)?.node),

    /** @param {Node} node */
    idOf: (node) => byNode.get(node)?.id ?? 0,

    /** @param {(() => void) | null} listener called when the document changes */
    watch(listener) {
      onChange = listener;
    },

    /**
     * @param {{ after?: number, whole?: boolean, boxes?: boolean, drawn?: boolean }} options
     *   `after` is the last patch that the caller has; `whole` trusts nothing that was read before.
     */
    read({ after = sequence, whole = false, boxes = false, drawn = withLooks }) {
      note(observer.takeRecords());
      for (const shadowRoot of shadowRoots.keys()) if (!shadowRoot.isConnected) shadowRoots.delete(shadowRoot);
      changes = [];
      sendAll = whole || boxes || withBoxes || after !== sequence;
      [withBoxes, withLooks] = [boxes, drawn];
      active = focusedElement();
      const top = document.documentElement;
      if (root?.node !== top) {
        if (root) forget(root);
        root = top && enter(top, null);
      }
      const restyled = styles.changed(shadowRoots.keys());
      if (restyled) {
        const animatedBefore = animated;
        animated = animations().map(({ effect }) => (effect instanceof KeyframeEffect ? effect.target : null));
        for (const element of [...restyled, ...animatedBefore, ...animated]) mark(element, staleStyle);
      }
      sequence++;
      if (root) visit(root, sendAll ? allStale : !restyled ? staleStyle : byId.size < smallPage ? staleBox : 0, true, 1);
      shadowAttached = false;
      const title = Reflect.get(Document.prototype, "title", document);
      return { sequence, whole: sendAll, root: root?.id ?? 0, url: location.href, title, changes, looks: drawn && root ? looks.read(root, sendAll, animations()) : undefined };
    },
  };
}

/* global unshadowed */
/* exported createLooks */

/**
 * How an element is drawn, apart from where.
 * @typedef {{ traits: number, opacity: number, decoration: string, filter: string, text: string, own: string }} Paint
 *
 * What the nodes inside an element take over from it. The offset is how far they are scrolled.
 * @typedef {{ left: number, top: number, opacity: number, decoration: string, filter: string, moves: boolean, recolours: boolean }} Around
 *
 * One node's look: its id, box, scroll offset, traits and style. Package snapshot gives their meaning.
 * @typedef {(number | string)[]} Drawn
 */

/** Reads where and how each node is drawn, and reports what has changed since the last time. */
function createLooks() {
  const [paints, clipsAcross, clipsDown, scrolls, positioned, absolute, fixed, sticky, moves, wraps, transparent] = Array.from({ length: 11 }, (_, bit) => 1 << bit);
  /** @type {Record<string, number>} */
  const positions = { relative: positioned, absolute: positioned | absolute, fixed: positioned | fixed, sticky: positioned | sticky };
  const fields = new Set(["input", "textarea", "select"]);
  const drawnByBrowser = new Set([...fields, "img", "canvas", "svg", "video", "audio", "progress", "meter", "object", "embed"]);
  const geometry = ["d", "points", "x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "r", "rx", "ry", "width", "height", "transform", "href"];
  const range = document.createRange();
  /** @type {WeakMap<Entry, Paint>} */
  const painted = new WeakMap();
  /** @type {WeakMap<Entry, string>} */
  const sent = new WeakMap();
  /** @type {Map<string, string>} */
  const pictures = new Map();
  /** @type {WeakSet<HTMLImageElement>} */
  const awaited = new WeakSet();

  /** @type {(name: string, value: string | false) => string} */
  const line = (name, value) => (value ? `${name}:${value}\n` : "");

  /** @type {(box: DOMRect) => boolean} */
  const isInView = (box) => box.bottom > 0 && box.top < innerHeight;

  /** @type {(entry: Entry) => boolean} */
  const hasText = (entry) => entry.children.some((child) => !child.tag && child.value !== " ");

  /** @param {ArrayLike<number>} numbers */
  function digest(numbers) {
    let sum = 0x811c9dc5;
    for (let index = 0; index < numbers.length; index++) sum = Math.imul((sum << 5) ^ (sum >>> 27) ^ numbers[index], 0x01000193);
    return (sum >>> 0).toString(16).padStart(8, "0");
  }

  /**
   * @param {CanvasImageSource} source
   * @param {number} width
   * @param {number} height
   * @param {number} most how many pixels are read
   * @returns {string} "" for what is blank, or is another site's and cannot be read
   */
  function digestPixels(source, width, height, most) {
    const scale = Math.min(1, Math.sqrt(most / (width * height)));
    try {
      const copy = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
      const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (copy.getContext("2d", { willReadFrequently: true }));
      pen.drawImage(source, 0, 0, copy.width, copy.height);
      const pixels = new Uint32Array(pen.getImageData(0, 0, copy.width, copy.height).data.buffer);
      return pixels.some((pixel) => pixel !== 0) ? digest(pixels) : "";
    } catch {
      return "";
    }
  }

  /** @param {Element} element */
  function pictureOf(element) {
    if (element instanceof HTMLCanvasElement) return digestPixels(element, element.width, element.height, 300_000) || "unread";
    if (element instanceof HTMLImageElement) {
      const { currentSrc, naturalWidth, naturalHeight } = element;
      if (!element.complete || naturalWidth === 0) return "not loaded";
      if (!pictures.has(currentSrc)) pictures.set(currentSrc, digestPixels(element, naturalWidth, naturalHeight, 20_000) || currentSrc.slice(-80).replace(/.*\//, ""));
      return pictures.get(currentSrc) ?? "";
    }
    if (!(element instanceof SVGElement)) return "";
    let shapes = "";
    for (const shape of element.querySelectorAll("*")) {
      const { fill, stroke, display } = getComputedStyle(shape);
      if (display !== "none") shapes += [shape.localName, fill, stroke, ...geometry.map((name) => shape.getAttribute(name))].join();
    }
    return digest(new TextEncoder().encode(shapes.replace(/#[^"),]*/g, "")));
  }

  /** @type {(value: string) => string} a value without the origin of its files, and without what a data URL holds */
  const brief = (value) => value.replace(/url\("([^"]*)"\)/g, (_, address) =>
    address.startsWith("data:") ? "picture " + digest(new TextEncoder().encode(address)) : address.replace(/[?#].*|.*\//g, ""));

  /** @param {CSSStyleDeclaration} style */
  function textStyle(style) {
    const { fontStyle, fontWeight, fontSize, fontFamily, letterSpacing, textShadow } = style;
    const font = `${fontStyle === "normal" ? "" : fontStyle + " "}${fontWeight} ${fontSize} ${fontFamily}`;
    return line("colour", style.color) + line("font", font) + line("letter spacing", letterSpacing !== "normal" && letterSpacing) + line("text shadow", textShadow !== "none" && textShadow);
  }

  /**
   * @param {Entry} entry
   * @param {CSSStyleDeclaration} style
   */
  function boxStyle(entry, style) {
    const { backgroundColor, backgroundImage, borderWidth, boxShadow, outlineStyle, maskImage } = style;
    const background = [backgroundColor !== "rgba(0, 0, 0, 0)" && backgroundColor, backgroundImage !== "none" && brief(backgroundImage)].filter(Boolean).join(" ");
    const own = line("background", background) + line("border", borderWidth !== "0px" && `${borderWidth} ${style.borderStyle} ${style.borderColor}`) +
      line("shadow", boxShadow !== "none" && boxShadow) + line("outline", outlineStyle !== "none" && `${style.outlineWidth} ${outlineStyle} ${style.outlineColor}`) +
      line("symbol", entry.before + entry.after && JSON.stringify(entry.before + entry.after) + " " + getComputedStyle(/** @type {Element} */ (entry.node), entry.before ? "::before" : "::after").color);
    if (!own && !drawnByBrowser.has(entry.tag)) return "";
    const { borderRadius, transform } = style;
    const turn = transform.replace(/^none$|^matrix\(1, 0, 0, 1,.*|, [^,]*, [^,]*\)$/, "").replace("matrix(", "");
    const asked = /** @type {Element} */ (entry.node).computedStyleMap?.();
    return own + line("corner radius", borderRadius !== "0px" && borderRadius) + line("transform", turn) +
      line("mask", maskImage !== "none" && brief(maskImage ?? "")) + line("sizing", `${style.padding} ${asked?.get("width")} ${asked?.get("height")}`);
  }

  /**
   * @param {Entry} entry
   * @returns {Paint}
   */
  function paintOf(entry) {
    const element = /** @type {Element} */ (entry.node);
    const style = getComputedStyle(element);
    const { overflow, textDecorationLine, filter } = style;
    const isField = fields.has(entry.tag);
    const text = isField || hasText(entry) ? textStyle(style) : "";
    const own = boxStyle(entry, style) + (isField ? text : "") + line("picture", pictureOf(element));
    let traits = (positions[style.position] ?? 0) | (own ? paints : 0) | (entry.tag === "video" ? moves : 0);
    if (overflow !== "visible" && entry.tag !== "html" && entry.tag !== "body") {
      const [across, down = across] = overflow.split(" ");
      traits |= (/hidden|clip/.test(across) ? clipsAcross : 0) | (/hidden|clip/.test(down) ? clipsDown : 0) | (/auto|scroll/.test(overflow) ? scrolls : 0);
    }
    const marker = line("marker", entry.tag === "li" && style.display === "list-item" && style.listStyleType !== "none" && style.listStyleType) +
      line("numbering", element instanceof HTMLOListElement && element.start !== 1 && `from ${element.start}`);
    const decoration = textDecorationLine === "none" ? "" : textDecorationLine;
    return { traits, opacity: Number(style.opacity), decoration, filter: filter === "none" ? "" : brief(filter), text, own: own + marker };
  }

  /** @type {Drawn[]} */
  let changes = [];
  let sendAll = false;
  /** The elements that are animated, and whether in their colours or fonts. @type {Map<Element | null, boolean>} */
  const animated = new Map();

  /**
   * @param {Entry} entry
   * @param {DOMRect} box
   * @param {Around} around
   * @param {Drawn} rest
   */
  function send(entry, box, around, ...rest) {
    const [left, top] = [Math.round(box.x + around.left), Math.round(box.y + around.top)];
    const drawn = [entry.id, left, top, Math.round(box.width), Math.round(box.height), ...rest];
    const written = drawn.join();
    if (sendAll || sent.get(entry) !== written) changes.push(drawn);
    sent.set(entry, written);
  }

  /** @type {(style: string, around: Around) => string} a style with what the elements around it add */
  const within = (style, { opacity, filter, recolours }) => (recolours ? "" : style + line("opacity", opacity < 1 && opacity.toFixed(2)) + line("filter", filter));

  /**
   * A run's box leaves out the spaces at its ends, which belong to one run as well as to the next.
   * @param {Entry} entry
   * @param {Around} around
   * @param {string} style
   */
  function visitText(entry, around, style) {
    const { data } = /** @type {Text} */ (entry.node);
    const end = data.trimEnd().length;
    if (end === 0) return;
    range.setStart(entry.node, data.length - data.trimStart().length);
    range.setEnd(entry.node, end);
    const box = range.getBoundingClientRect();
    const isWrapped = entry.value.length > 3 && box.height > 24 && range.getClientRects().length > 1;
    send(entry, box, around, 0, 0, paints | (around.moves ? moves : 0) | (isWrapped ? wraps : 0), within(style + line("decoration", around.decoration), around));
  }

  /**
   * @param {Entry} entry
   * @param {Around} outer
   */
  function visit(entry, outer) {
    const element = unshadowed(/** @type {Element} */ (entry.node));
    const box = element.getBoundingClientRect();
    let paint = painted.get(entry);
    // The reader does not follow the rules that only colour things, and those mostly follow the pointer and the focus.
    if (!paint || entry.restyled || isInView(box) || drawnByBrowser.has(entry.tag) || (!paint.text && hasText(entry))) painted.set(entry, (paint = paintOf(entry)));
    entry.restyled = false;
    const recolours = animated.get(/** @type {Element} */ (entry.node));
    const around = {
      left: paint.traits & fixed ? 0 : outer.left, top: paint.traits & fixed ? 0 : outer.top, opacity: outer.opacity * paint.opacity,
      decoration: paint.decoration || outer.decoration, filter: paint.filter || outer.filter,
      moves: outer.moves || recolours !== undefined, recolours: outer.recolours || recolours === true,
    };
    let [left, top] = paint.traits & (scrolls | clipsAcross | clipsDown) ? [element.scrollLeft, element.scrollTop] : [0, 0];
    if (entry.tag === "iframe") [left, top] = [-element.clientLeft, -element.clientTop];
    if (!entry.parent) [left, top] = [scrollX, scrollY];
    const style = paint.own && within(paint.own, around);
    send(entry, box, entry.parent ? around : { ...around, left, top }, Math.round(left), Math.round(top), paint.traits | (around.moves ? moves : 0) | (around.opacity === 0 ? transparent : 0), style);
    around.left += left;
    around.top += top;
    for (const child of entry.children) {
      if (!child.tag) visitText(child, around, paint.text);
      else if (child.rendered && !(element instanceof SVGElement && child.children.length === 0)) visit(child, around);
    }
  }

  return {
    /** Resolves when the fonts and the pictures that are on their way have come. Each picture is awaited once. */
    loaded() {
      const coming = [...document.images].filter((image) => !image.complete && !awaited.has(image) && (image.loading !== "lazy" || isInView(image.getBoundingClientRect())));
      for (const image of coming) awaited.add(image);
      const promises = [...coming.map((image) => image.decode()), ...(document.fonts.status === "loading" ? [document.fonts.ready] : [])];
      return promises.length > 0 ? Promise.allSettled(promises) : null;
    },

    /**
     * @param {Entry} root
     * @param {boolean} all
     * @param {Animation[]} animations
     */
    read(root, all, animations) {
      [changes, sendAll] = [[], all];
      animated.clear();
      for (const { playState, effect } of animations) {
        if (playState !== "running" || !(effect instanceof KeyframeEffect)) continue;
        const recolours = effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => /color|background|font|^--/i.test(name)));
        animated.set(effect.target, recolours || animated.get(effect.target) === true);
      }
      visit(root, { left: 0, top: 0, opacity: 1, decoration: "", filter: "", moves: false, recolours: false });
      return changes;
    },
  };
}

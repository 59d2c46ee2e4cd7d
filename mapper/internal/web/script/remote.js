/* global openChannel, openReports, createAgent, insertText */
/* exported installRemote */

/**
 * Puts the agent behind the one call that a WebDriver device makes. Such a device is not told which
 * document it speaks to, so each has a token, and a request for another document is turned down.
 * Firefox even repeats a request in the next document, long after the device has given it up.
 *
 * @param {{ nodes: number, depth: number }} limits
 * @param {boolean} reports whether the device listens to the console
 */
function installRemote(limits, reports) {
  const { document } = window;
  // A new tab keeps its window object when its first, blank document gives way to a page.
  if (Reflect.get(window, "guispec")?.document === document) return;

  const token = `${Date.now()}${Math.random()}`;
  const channel = openChannel();
  const report = openReports(reports);
  const setTimeout = window.setTimeout.bind(window);
  const { parse, stringify } = JSON;
  const agent = createAgent(limits, (patch) => report({ document: token, patch }));
  let news = "{}";
  let awaitsLoad = true;
  let observations = 0;
  /** @type {DataTransfer | null} */
  let dragged = null;
  channel.on("news", (text) => (news = text));

  /** @type {(holds: () => boolean, timeout: number) => Promise<boolean>} */
  async function until(holds, timeout) {
    const deadline = performance.now() + timeout;
    // Without scripts, no timer would ever call back.
    while (!holds() && performance.now() < deadline && channel.send("ping")) await new Promise((resolve) => setTimeout(resolve, 4));
    return holds();
  }

  /** @type {(target: EventTarget | null | undefined, type: string, point: Point & { keys?: EventModifierInit }) => boolean} whether the page took it up */
  const sendDrag = (target, type, { x, y, keys }) =>
    target?.dispatchEvent(new DragEvent(type, { bubbles: true, cancelable: true, composed: true, clientX: x, clientY: y, dataTransfer: dragged, ...keys })) === false;

  /** @param {number} id */
  const draggableAround = (id) => agent.element(id)?.closest("[draggable=true], a[href]:not([draggable=false]), img:not([draggable=false])");
  /** @type {Element | null | undefined} */
  let dragSource = null;

  /** The button goes up where it went down, which the browser takes for a click. A real drag ends with none. */
  function swallowClick() {
    let isDue = true;
    for (const type of ["pointerdown", "keydown"]) window.addEventListener(type, () => (isDue = false), { capture: true, once: true });
    /** @param {Event} event */
    const swallow = (event) => {
      if (!isDue || !event.isTrusted) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    window.addEventListener("click", swallow, { capture: true, once: true });
  }

  /** @type {Record<string, (options: any) => object>} */
  const methods = {
    place() {
      const [loaded] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
      const entry = Reflect.get(window, "navigation")?.currentEntry?.key || location.href;
      return { address: document.documentURI, status: loaded?.responseStatus ?? 0, entry, width: innerWidth, height: innerHeight };
    },

    /** @param {{ text: string }} options */
    insert: ({ text }) => ({ done: insertText(text) }),

    /** @param {object} options */
    upload: (options) => ({ done: channel.send("upload", stringify(options)) }),

    /** @param {{ id: number }} options */
    draggable: ({ id }) => ({ done: Boolean(draggableAround(id)) }),

    /** @param {Point & { id: number }} options */
    forceDrag({ id, ...point }) {
      [dragged, dragSource] = [new DataTransfer(), draggableAround(id)];
      return { done: !sendDrag(dragSource, "dragstart", point) };
    },

    /** @param {Point & { id: number, type: string }} options */
    forceDragEvent({ id, type, ...point }) {
      if (type === "dragend") swallowClick();
      const [target, hit] = [agent.element(id), document.elementFromPoint(point.x, point.y)];
      return { done: sendDrag(type === "dragend" ? dragSource : target?.contains(hit) ? hit : target, type, point) };
    },
  };

  /** @param {Look} look */
  async function observe(look) {
    const observation = ++observations;
    if (!(await until(() => document.readyState !== "loading", look.timeout)) && !look.hurry) return '"parsing":true';
    if (awaitsLoad && !look.hurry) await until(() => document.readyState === "complete", look.timeout);
    // One that a dialog has cut short still waits here, and must not take over from the one that the device awaits.
    if (observation !== observations) return '"gone":true';
    awaitsLoad = false;
    const answer = await agent.call("observe", look);
    news = "{}";
    channel.send("ask");
    return `"answer":${answer},"news":${news},"focused":${document.hasFocus()}`;
  }

  /** @param {string} request */
  async function call(request) {
    const { method, options, document: wanted } = parse(request);
    let fields = '"gone":true';
    try {
      if (wanted === token && method === "observe") fields = await observe(options);
      else if (wanted === token || wanted === "any") fields = `"answer":${methods[method] ? stringify(methods[method](options)) : await agent.call(method, options)}`;
    } catch (error) {
      fields = `"error":${stringify(/** @type {Error} */ (error).message)}`;
    }
    return `{"document":"${token}",${fields}}`;
  }

  Reflect.defineProperty(window, "guispec", { configurable: true, value: { document, call, element: agent.element } });
}

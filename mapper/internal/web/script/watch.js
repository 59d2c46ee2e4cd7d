/* global openChannel, openReports */
/* exported watchPage */

/**
 * @typedef {{ id: string, rejection?: boolean, handled?: boolean, message?: string, stack?: string }} Thrown
 */

/**
 * Sees from inside the page what DevTools would tell and WebDriver does not, or not in time: uncaught errors,
 * file choosers, and that the page is about to leave or to open a tab. The rule of clock.js holds here too.
 *
 * @param {boolean} reports whether the device listens to the console
 */
function watchPage(reports) {
  const mostKept = 20;
  const channel = openChannel();
  const report = openReports(reports);
  const { apply } = Reflect;
  const { parse, stringify } = JSON;
  const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;
  const { get: weakGet, set: weakSet } = WeakMap.prototype;
  const { String, Error, Event, File, DataTransfer, Uint8Array, MessageChannel } = window;
  const token = "" + Math.random();

  /** @type {(target: EventTarget, type: string, listener: (event: any) => void) => void} */
  const listen = (target, type, listener) => apply(addEventListener, target, [type, listener, true]);

  /** Whether the page deals with an event is known only after its dispatch. @type {(() => void)[]} */
  let undecided = [];
  /** The errors since the last observation, as the items of a JSON list. */
  let thrown = "";
  let count = 0;
  let kept = 0;
  let leaving = false;
  let opening = false;
  const rejections = new WeakMap();

  function decide() {
    const waiting = undecided;
    undecided = [];
    for (let index = 0; index < waiting.length; index++) waiting[index]();
  }

  const tasks = new MessageChannel();
  const postTask = tasks.port2.postMessage.bind(tasks.port2);
  tasks.port1.onmessage = decide;

  /** @type {(event: Event, then: () => void) => void} */
  const unlessPrevented = (event, then) => {
    undecided[undecided.length] = () => event.defaultPrevented || then();
    postTask(0);
  };

  /**
   * Is unlessPrevented for an event of the window, and decides as the last listener: the page may be gone by the next task.
   * @type {(event: Event, then: () => void) => void}
   */
  const unlessHandled = (event, then) => {
    let told = false;
    const tellOnce = () => {
      if (!told && !event.defaultPrevented) then();
      told = true;
    };
    unlessPrevented(event, tellOnce);
    apply(addEventListener, window, [event.type, tellOnce, { once: true }]);
  };

  /** @param {Thrown} error */
  function tell(error) {
    if (!error.handled && ++kept > mostKept) return;
    thrown += (thrown && ",") + stringify(error);
    report({ thrown: error });
  }

  /** @param {any} value */
  function describe(value) {
    try {
      const isData = typeof value === "object" && value !== null && !(value instanceof Error) && !(value.stack && value.message);
      return { message: isData ? stringify(value) : String(value), stack: String(value?.stack ?? "") };
    } catch {
      return { message: "a value that cannot be shown", stack: "" };
    }
  }

  listen(window, "error", (/** @type {ErrorEvent} */ event) => {
    const hasValue = event.error !== null && event.error !== undefined;
    // A browser sends the same event for a picture that is missing, and for a layout that takes a second frame.
    if (!event.isTrusted || event.target !== window || (!hasValue && /^ResizeObserver loop/.test(event.message))) return;
    const { message, stack } = hasValue ? describe(event.error) : { message: event.message, stack: "" };
    unlessHandled(event, () => tell({ id: token + ++count, message, stack: stack || (event.filename && `${event.filename}:${event.lineno}`) }));
  });
  listen(window, "unhandledrejection", (/** @type {PromiseRejectionEvent} */ event) => {
    if (!event.isTrusted) return;
    const id = token + ++count;
    apply(weakSet, rejections, [event.promise, id]);
    unlessHandled(event, () => tell({ id, rejection: true, ...describe(event.reason) }));
  });
  listen(window, "rejectionhandled", (/** @type {PromiseRejectionEvent} */ event) => {
    decide();
    const id = apply(weakGet, rejections, [event.promise]);
    if (id) tell({ id, handled: true });
  });
  listen(window, "pagehide", decide);
  listen(window, "beforeunload", () => (leaving = true));

  /** @param {string} target */
  const isElsewhere = (target) => target !== "" && target[0] !== "_" ? !(target in window) : target === "_blank";

  listen(window, "submit", (/** @type {SubmitEvent} */ event) => {
    /** @param {string} name */
    const setting = (name) => event.submitter?.getAttribute("form" + name) ?? apply(Element.prototype.getAttribute, event.target, [name]) ?? "";
    if (!event.isTrusted || setting("method") === "dialog") return;
    unlessPrevented(event, () => (isElsewhere(setting("target")) ? (opening = true) : (leaving = true)));
  });

  /** @type {HTMLInputElement | null} */
  let chooser = null;

  /**
   * Takes the place of the file chooser, after the page's listeners have had the click.
   * @param {HTMLInputElement} input
   * @param {EventTarget[]} path
   */
  function catchChooser(input, path) {
    /** @param {Event} event */
    const hear = (event) => {
      if (event.defaultPrevented || (event.bubbles && !event.cancelBubble && event.currentTarget !== path[path.length - 1])) return;
      event.preventDefault();
      chooser = input;
    };
    for (let index = 0; index < path.length; index++) apply(addEventListener, path[index], ["click", hear]);
    undecided[undecided.length] = () => {
      for (let index = 0; index < path.length; index++) apply(removeEventListener, path[index], ["click", hear]);
    };
    postTask(0);
  }

  /** @type {(target: unknown) => target is HTMLInputElement} */
  const takesFiles = (target) => target instanceof HTMLInputElement && target.type === "file";

  listen(window, "click", (/** @type {MouseEvent} */ event) => {
    const path = event.composedPath();
    if (takesFiles(path[0])) catchChooser(path[0], path);
    for (let index = 0; index < path.length; index++) {
      const link = path[index];
      if (link instanceof HTMLAnchorElement && link.href && isElsewhere(link.target)) unlessPrevented(event, () => (opening = true));
    }
  });

  // The click of an input that is not in the document never comes by the window.
  const { click } = HTMLElement.prototype;
  HTMLElement.prototype.click = new Proxy(click, {
    apply(target, self, values) {
      if (takesFiles(self) && !self.isConnected) catchChooser(self, [self]);
      return apply(target, self, values);
    },
  });
  HTMLInputElement.prototype.showPicker = new Proxy(HTMLInputElement.prototype.showPicker ?? click, {
    apply: (target, self, values) => (takesFiles(self) ? void (chooser = self) : apply(target, self, values)),
  });
  window.open = new Proxy(window.open, {
    apply(target, self, values) {
      opening ||= isElsewhere(String(values[1] || "_blank"));
      return apply(target, self, values);
    },
  });

  const decode = window.atob.bind(window);
  /** @type {Uint8Array<ArrayBuffer>[]} */
  let parts = [];
  channel.on("upload", (text) => {
    const { part, name, type, forget } = parse(text);
    if (forget) [chooser, parts] = [null, []];
    if (part) {
      const characters = decode(part);
      const bytes = (parts[parts.length] = new Uint8Array(characters.length));
      for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
    }
    if (!name || !chooser) return;
    const [input, transfer] = [chooser, new DataTransfer()];
    transfer.items.add(new File(parts, name, { type }));
    input.files = transfer.files;
    [chooser, parts] = [null, []];
    apply(dispatchEvent, input, [new Event("input", { bubbles: true, composed: true })]);
    apply(dispatchEvent, input, [new Event("change", { bubbles: true })]);
  });

  channel.on("ask", () => {
    decide();
    channel.send("news", `{"thrown":[${thrown}],"leaving":${leaving},"opening":${opening},"choosing":${chooser !== null}}`);
    thrown = "";
    kept = 0;
    leaving = opening = false;
  });
}

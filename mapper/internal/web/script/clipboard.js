/* global deepestFocus, editContextOf, insertText */
/* exported installClipboard */

/**
 * What was copied, by media type. What is not text is in base64. Of two, that with the later stamp holds.
 * @typedef {{ stamp: number, items: Record<string, string> }} Copied
 */

/**
 * Gives the page a clipboard that only its own start of the app shares: the browser has one for all its contexts.
 * The device carries the content from one document to the next.
 *
 * @param {ReturnType<typeof openChannel>} channel
 * @param {() => number} realDate
 */
function installClipboard(channel, realDate) {
  const { parse, stringify } = JSON;
  const { apply } = Reflect;
  const { addEventListener } = EventTarget.prototype;
  /** @type {Copied} */
  let copied = { stamp: 0, items: {} };
  /** @type {(value?: unknown) => void} */
  let deliver;
  const delivered = new Promise((resolve) => (deliver = resolve));

  // A person at the window pastes from the machine's clipboard.
  let isPersons = false;
  channel.on("person", () => (isPersons = true));
  channel.on("clipboard", (text) => {
    const known = text && parse(text);
    if (known && known.stamp > copied.stamp) copied = known;
    deliver();
  });

  /** @param {Copied["items"]} items */
  function store(items) {
    copied = { stamp: Math.max(realDate(), copied.stamp + 1), items };
    channel.send("copied", stringify(copied));
  }

  /** @param {string} type */
  const isPicture = (type) => type.startsWith("image/");
  /** @type {(type: string, content: string) => File} */
  const fileOf = (type, content) =>
    new File([isPicture(type) ? Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0)) : content], type.replace("/", "."), { type });

  /** @type {(type: string, blob: Blob) => Promise<string>} */
  const contentOf = async (type, blob) =>
    isPicture(type) ? btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("")) : blob.text();

  // An origin that is not secure has none of this.
  if (navigator.clipboard) {
    Object.assign(Object.getPrototypeOf(navigator.clipboard), {
      /** @param {unknown} text */
      writeText: async (text) => store({ "text/plain": String(text) }),
      async readText() {
        await delivered;
        return copied.items["text/plain"] ?? "";
      },
      /** @param {ClipboardItem[]} written */
      async write([item]) {
        /** @type {Copied["items"]} */
        const items = {};
        for (const type of item?.types ?? []) items[type] = await contentOf(type, await item.getType(type));
        store(items);
      },
      async read() {
        await delivered;
        const files = Object.entries(copied.items).map(([type, content]) => [type, fileOf(type, content)]);
        return files.length > 0 ? [new ClipboardItem(Object.fromEntries(files))] : [];
      },
    });
    Permissions.prototype.query = new Proxy(Permissions.prototype.query, {
      apply: (query, self, values) =>
        /^clipboard-(read|write)$/.test(values[0]?.name)
          ? Promise.resolve(Object.assign(new EventTarget(), { name: values[0].name, state: "granted", onchange: null }))
          : apply(query, self, values),
    });
  }

  /**
   * Calls back when the page's listeners have had an event, just before the browser acts on it.
   * @param {Event} event
   * @param {() => void} then
   */
  function afterListeners(event, then) {
    const over = new AbortController();
    const finish = () => {
      over.abort();
      then();
    };
    for (const target of event.composedPath()) {
      for (const capture of [true, false]) {
        const isLast = target === window && !capture;
        const hear = (/** @type {Event} */ heard) => heard === event && (isLast || event.cancelBubble) && finish();
        apply(addEventListener, target, [event.type, hear, { capture, signal: over.signal }]);
      }
    }
    // The listener that stops the event may yet cancel it.
    const finishSoon = () => queueMicrotask(() => over.signal.aborted || finish());
    event.stopImmediatePropagation = () => {
      Event.prototype.stopImmediatePropagation.call(event);
      finishSoon();
    };
    event.stopPropagation = () => {
      Event.prototype.stopPropagation.call(event);
      // The window is capturing it just now, and so does not call the listener that was added above.
      if (event.currentTarget === window && event.eventPhase === Event.CAPTURING_PHASE) finishSoon();
    };
  }

  /** @returns {Copied["items"]} */
  function selected() {
    const field = deepestFocus();
    if (field instanceof HTMLInputElement && field.type === "password") return {};
    if ((field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && field.selectionStart !== field.selectionEnd) {
      return { "text/plain": field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0) };
    }
    const selection = getSelection();
    const text = String(selection ?? "");
    if (!selection || !text) return {};
    const holder = document.implementation.createHTMLDocument().body;
    holder.append(selection.getRangeAt(0).cloneContents());
    return holder.innerHTML ? { "text/plain": text, "text/html": holder.innerHTML } : { "text/plain": text };
  }

  /** @param {ClipboardEvent} event */
  function copy(event) {
    const data = event.clipboardData;
    if (!event.isTrusted || !data) return;
    afterListeners(event, () => {
      const items = event.defaultPrevented ? Object.fromEntries(data.types.map((type) => [type, data.getData(type)])) : selected();
      if (Object.keys(items).length > 0) store(items);
    });
  }

  let isPasting = false;

  /** @param {Event} event */
  function nameAsPaste(event) {
    if (isPasting && event.isTrusted) Object.defineProperty(event, "inputType", { value: "insertFromPaste" });
  }

  /** @param {ClipboardEvent} event */
  function paste(event) {
    if (!event.isTrusted || isPersons) return;
    const { items } = copied;
    const dataTransfer = new DataTransfer();
    for (const [type, content] of Object.entries(items)) {
      if (isPicture(type)) dataTransfer.items.add(fileOf(type, content));
      else dataTransfer.setData(type, content);
    }
    Object.defineProperty(event, "clipboardData", { value: dataTransfer });
    afterListeners(event, () => {
      if (event.defaultPrevented) return;
      event.preventDefault();
      const [field, text = "", markup] = [deepestFocus(), items["text/plain"], items["text/html"]];
      const isRich = field instanceof HTMLElement && field.isContentEditable;
      // The browser leaves pasting to an editor with an EditContext.
      if (!field?.matches(":read-write") || editContextOf(field) || !(text || (isRich && markup))) return;
      const announced = new InputEvent("beforeinput", { inputType: "insertFromPaste", data: isRich ? null : text, bubbles: true, cancelable: true, composed: true });
      Object.defineProperty(announced, "dataTransfer", { value: isRich ? dataTransfer : null });
      if (!field.dispatchEvent(announced)) return;
      isPasting = true;
      if (isRich && markup && field.contentEditable !== "plaintext-only") document.execCommand("insertHTML", false, markup);
      else insertText(field instanceof HTMLInputElement ? text.replace(/[\r\n]+$/, "").replace(/\r?\n/g, " ") : text);
      isPasting = false;
    });
  }

  function listen() {
    apply(addEventListener, window, ["copy", copy, true]);
    apply(addEventListener, window, ["cut", copy, true]);
    apply(addEventListener, window, ["paste", paste, true]);
    apply(addEventListener, window, ["input", nameAsPaste, true]);
  }
  listen();
  // An editor that writes its frame with document.open() takes the window's listeners away.
  channel.on("end", listen);

  // A text that is offered to an editor does not pass through the clipboard.
  channel.on("paste", (text) => {
    const value = new DataTransfer();
    value.setData("text/plain", text);
    const event = new ClipboardEvent("paste", { bubbles: true, cancelable: true, composed: true });
    if (deepestFocus()?.dispatchEvent(Object.defineProperty(event, "clipboardData", { value })) === false) channel.send("pasted");
  });
}

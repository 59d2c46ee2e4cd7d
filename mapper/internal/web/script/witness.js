/* exported witnessPerson */

/**
 * Tells what a person does in the document, before the page hears of it.
 * A deed is told with the document as it stands. An amendment changes the deed before it, and comes alone.
 *
 * @param {(verb: string, element: Element | null, text?: string) => void} tell
 * @param {(verb: string, element: Element | null, text?: string) => void} amend
 */
function witnessPerson(tell, amend) {
  const leastDrag = 20;
  const pressable = "button, a[href], summary, input:is([type=button], [type=submit], [type=reset], [type=checkbox], [type=radio]), [role=button], [role=checkbox], [role=switch], [role=link], [role=tab]";
  const silentKeys = new Set(["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "Tab", "Dead", "Process", "Unidentified", "F5", "F11", "F12"]);
  /** The field that the last deed fills. @type {Element | null} */
  let filled = null;
  /** @type {{ element: Element, x: number, y: number } | null} */
  let pressed = null;

  /**
   * @template {keyof WindowEventMap} Type
   * @param {Type} type
   * @param {(event: WindowEventMap[Type], element: HTMLElement) => void} listener
   */
  const on = (type, listener) =>
    addEventListener(type, (event) => {
      const [element] = event.composedPath();
      if (event.isTrusted && element instanceof Element) listener(event, /** @type {HTMLElement} */ (element));
    }, true);

  /** @type {typeof tell} */
  function begin(verb, element, text) {
    filled = verb === "fill" ? element : null;
    tell(verb, element, text);
  }

  /** @param {HTMLElement} element */
  const isField = (element) => element.isContentEditable || (element.matches("input, textarea") && !element.matches(`${pressable}, [type=file]`));

  /** @param {MouseEvent | KeyboardEvent} event */
  const heldKeys = (event) => ["Control", "Shift", "Alt", "Meta"].filter((key) => event.getModifierState(key));

  /** @param {MouseEvent} event */
  function release(event) {
    const from = pressed;
    pressed = null;
    if (!from || Math.hypot(event.clientX - from.x, event.clientY - from.y) < leastDrag || String(getSelection())) return;
    const onto = document.elementsFromPoint(event.clientX, event.clientY).find((element) => !element.contains(from.element) && !from.element.contains(element));
    if (onto) amend("drag", onto);
  }

  on("pointerdown", (event, element) => {
    if (event.button === 1 || event.button > 2) return;
    pressed = isField(element) ? null : { element, x: event.clientX, y: event.clientY };
    begin(event.button === 2 ? "rightclick" : "click", element, heldKeys(event).join("+") || undefined);
  });
  on("pointerup", release);
  on("drop", release);
  // Two quick clicks on a button are two clicks.
  on("dblclick", (_, element) => void (element.closest(pressable) || isField(element) || amend("doubleclick", null)));

  on("focusout", () => (filled = null));
  on("beforeinput", (_, element) => void (isField(element) && filled !== element && begin("fill", element)));
  on("input", (_, element) => {
    if (element instanceof HTMLSelectElement) begin("select", element, element.selectedOptions[0]?.label ?? "");
    if (!isField(element)) return;
    if (filled !== element) begin("fill", element);
    amend("fill", null, element.isContentEditable ? element.innerText.replace(/\n$/, "") : /** @type {HTMLInputElement} */ (element).value);
  });

  on("keydown", (event, element) => {
    const { key } = event;
    if (event.isComposing || event.repeat || silentKeys.has(key) || element instanceof HTMLSelectElement) return;
    const isCommand = event.ctrlKey || event.metaKey;
    if (!isCommand && (key === "Enter" || key === " ") && element.matches(pressable) && !(key === "Enter" && element.matches("[type=checkbox], [type=radio]"))) {
      begin("click", element);
      return;
    }
    // In a field, other keys only edit its text.
    const leavesField = key === "Escape" || (key === "Enter" && (isCommand || element instanceof HTMLInputElement));
    const isBrowsers = (isCommand && /^[clnrtvw=+0-]$/i.test(key)) || (event.altKey && key.startsWith("Arrow"));
    // What has the focus and cannot take it hides a field in a closed shadow root, which may be a password's.
    const hidesField = element !== document.body && element.tabIndex < 0 && !element.hasAttribute("tabindex");
    if (isField(element) || hidesField ? !leavesField : isBrowsers) return;
    const held = heldKeys(event).filter((modifier) => modifier !== "Shift" || key.length > 1 || isCommand);
    begin("press", null, [...held, key === " " ? "Space" : key].join("+"));
  });
}

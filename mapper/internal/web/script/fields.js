/* exported prepareTyping, prepareChoice, announceChange */

/**
 * Tells the page's listeners of a value that no keystroke could set.
 * @param {Element} element
 */
function announceChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Readies a field for keystrokes: its text is selected, or the caret is at its end.
 *
 * @param {HTMLElement | undefined} target the widget, which may wrap the field or have given way to one
 * @param {string} text
 * @param {boolean} replace
 * @param {boolean} clicked whether the widget was just clicked
 * @returns {{ obstacle?: string, needsClick?: boolean, done?: boolean, empty?: boolean, needsEnd?: boolean }}
 */
function prepareTyping(target, text, replace, clicked) {
  /** @type {(element: Element | null | undefined) => element is HTMLInputElement} */
  const isField = (element) =>
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement && !["checkbox", "radio", "button", "submit", "reset", "file", "image"].includes(element.type));
  let active = document.activeElement;
  while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;

  if (isField(target) && target.readOnly) return { obstacle: "it is read-only" };
  if (isField(target) && ["date", "time", "datetime-local", "month", "week", "color", "range"].includes(target.type)) {
    const before = target.value;
    // Among the page's own scripts, a framework's setter on the element would take this for its own change.
    Reflect.set(HTMLInputElement.prototype, "value", text, target);
    if (target.value.toLowerCase() !== text.toLowerCase()) {
      target.value = before;
      return { obstacle: `a ${target.type} field does not take ${JSON.stringify(text)}` };
    }
    target.focus();
    announceChange(target);
    return { done: true };
  }
  if (!clicked && (active !== target || !document.hasFocus())) return { needsClick: true };

  const takesText = isField(active) || (active instanceof HTMLElement && active.isContentEditable);
  if (!takesText && target?.isConnected && (isField(target) || target.isContentEditable)) {
    target.focus();
    active = target;
  }
  if (isField(active)) {
    if (replace) active.select();
    else if (active.selectionStart === null) return { needsEnd: true };
    else active.setSelectionRange(active.value.length, active.value.length);
    return { empty: active.value === "" && !active.validity.badInput };
  }
  if (active instanceof HTMLElement && active.isContentEditable) {
    const edited = target?.isContentEditable && active.contains(target) ? target : active;
    getSelection()?.selectAllChildren(edited);
    if (!replace) getSelection()?.collapseToEnd();
    return { empty: edited.textContent === "" };
  }
  return replace ? { obstacle: "it is not a text field" } : {};
}

/**
 * Readies a drop-down so that one arrow key chooses the option. That gives the page a single, trusted change.
 *
 * @param {HTMLSelectElement} select
 * @param {string} wanted an option's label, or else its value
 * @returns {{ obstacle?: string, key?: string, index?: number }}
 */
function prepareChoice(select, wanted) {
  /** @param {string} text is spelt as package snapshot spells it, so that labels that look alike are the same */
  const collapse = (text) => text.replace(/(?!\p{Join_Control})\p{Cf}/gu, "").replace(/[\u2010\u2011]/g, "-").replace(/\s+/g, " ").trim().normalize();
  const options = [...select.options];
  const option = options.find(({ label }) => collapse(label) === collapse(wanted)) ?? options.find(({ value }) => value === wanted);
  if (!option) {
    const labels = options.slice(0, 8).map(({ label }) => JSON.stringify(label)).join(", ");
    return { obstacle: `it has no option ${JSON.stringify(wanted)}; it has ${labels || "none"}${options.length > 8 ? ", …" : ""}` };
  }
  if (option.matches(":disabled") || option.hidden) return { obstacle: `its option ${JSON.stringify(wanted)} is disabled` };
  if (option.selected && select.selectedOptions.length === 1) return {};
  const { index } = option;
  // A Mac opens the menu on an arrow key, and a list box moves its own cursor.
  if (navigator.platform.startsWith("Mac") || select.multiple || select.size > 1) return { index };
  select.selectedIndex = index - 1;
  return { key: "ArrowDown", index };
}

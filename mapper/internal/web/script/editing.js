/* exported deepestFocus, editContextOf, insertText */

/** The element that has the focus, inside any shadow trees. */
function deepestFocus() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/**
 * @param {Element | null | undefined} element
 * @returns {any} the EditContext through which it takes text, if it has one
 */
function editContextOf(element) {
  return element && Reflect.get(element, "editContext");
}

/**
 * Puts text in the place of the selection, where no keystroke can.
 * @param {string} text
 */
function insertText(text) {
  const context = editContextOf(deepestFocus());
  if (!context) return document.execCommand("insertText", false, text);
  const [from, to] = [Math.min(context.selectionStart, context.selectionEnd), Math.max(context.selectionStart, context.selectionEnd)];
  const caret = from + text.length;
  context.updateText(from, to, text);
  context.updateSelection(caret, caret);
  const Update = Reflect.get(window, "TextUpdateEvent");
  return context.dispatchEvent(new Update("textupdate", { text, updateRangeStart: from, updateRangeEnd: to, selectionStart: caret, selectionEnd: caret }));
}

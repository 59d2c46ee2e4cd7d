/* global deepestFocus, editContextOf */
/* exported isKeyCatcher, isConcealed, prepareTyping, prepareChoice, announceChange */

/**
 * Tells the page's listeners of a value that no keystroke could set.
 * @param {Element} element
 */
function announceChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Reports whether an element only takes the keys for an editor, which draws its text elsewhere.
 * @param {Element | null} element
 */
function isKeyCatcher(element) {
  return Boolean(editContextOf(element)) || (element instanceof HTMLTextAreaElement && Math.min(element.offsetWidth, element.offsetHeight) < 12);
}

/**
 * Reports whether an input is kept out of sight for the keyboard and for screen readers, while the page draws its looks.
 * One that is hidden from those too only carries a value, or is a trap for robots.
 * @param {Element} element
 */
function isConcealed(element) {
  if (!(element instanceof HTMLInputElement) || element.tabIndex < 0 || element.ariaHidden === "true") return false;
  const { clip, clipPath, opacity, pointerEvents } = getComputedStyle(element);
  const isClipped = /^rect\(([01]px,? ?){4}\)$/.test(clip) || /^inset\((50|100)%\)$/.test(clipPath);
  return isClipped || Math.max(element.offsetWidth, element.offsetHeight) <= 2 || (opacity === "0" && pointerEvents === "none");
}

/**
 * Reports whether an element is an editor of code that lets the browser edit its lines.
 * @param {Element | null} element
 */
function isCodeEditor(element) {
  return element instanceof HTMLElement && element.isContentEditable && !element.spellcheck && element.ariaMultiLine === "true";
}

/**
 * What is known of a field's caret.
 * @typedef {object} Caret
 * @property {boolean} clicked whether the widget was just clicked
 * @property {boolean} wasEmpty whether it had no value before that
 * @property {boolean} managed whether it is the field in which the page last put a caret
 * @property {boolean} placed whether the page has put the caret where it is
 */

/**
 * Reports whether a mask has put the caret at its first gap, with nothing that the keys must replace or follow.
 * @param {HTMLInputElement} field
 * @param {boolean} replace
 * @param {Caret} caret
 */
function isAtGap({ value, selectionStart, selectionEnd }, replace, { wasEmpty, managed, placed }) {
  if (!managed || selectionStart === null || selectionStart !== selectionEnd) return false;
  // A pattern has signs, and runs of one letter as in dd/mm/yyyy.
  const isPattern = (/** @type {string} */ text) => !/[\p{L}\p{N}]/u.test(text.replace(/(\p{L})\1+/gu, ""));
  const [before, after] = [value.slice(0, selectionStart), value.slice(selectionStart)];
  // A number goes on before its unit, or before the rest of a pattern as in 12X XXX.
  const endsNumber = !replace && /^\P{L}*\p{N}$/u.test(before) && !/\p{N}/u.test(after);
  const isUnfilled = wasEmpty || (isPattern(after) && !(replace && /[\p{L}\p{N}]/u.test(before)));
  return after !== "" && (endsNumber || (placed && isUnfilled));
}

/**
 * Readies a field for keystrokes: its text is selected, or the caret is at its end. Where only keys can do that, it names them.
 *
 * @param {HTMLElement | undefined} target the widget, which may wrap the field or have given way to one
 * @param {string} text
 * @param {boolean} replace
 * @param {Caret} caret
 * @returns {{ obstacle?: string, needsClick?: boolean, done?: boolean, empty?: boolean, chord?: string[], isCode?: boolean, missesField?: boolean }}
 */
function prepareTyping(target, text, replace, caret) {
  /** @type {(element: Element | null | undefined) => element is HTMLInputElement} */
  const isField = (element) =>
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement && !["checkbox", "radio", "button", "submit", "reset", "file", "image"].includes(element.type));
  let active = deepestFocus();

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
  if (!caret.clicked && (active !== target || !document.hasFocus())) return { needsClick: true, empty: isField(target) && target.value === "" };

  // An editor keeps a selection of its own, and a text area inside one holds at most a part of its text.
  const isCode = isKeyCatcher(active) || (isCodeEditor(active) && !(target !== active && active?.contains(target ?? null)));
  if (isCode || (active instanceof HTMLTextAreaElement && active !== target && target?.contains(active))) {
    const [modifier, end] = navigator.platform.startsWith("Mac") ? ["Meta", "ArrowDown"] : ["Control", "End"];
    return { chord: [modifier, replace ? "a" : end], isCode };
  }

  const takesText = isField(active) || (active instanceof HTMLElement && active.isContentEditable);
  if (!takesText && target?.isConnected && (isField(target) || target.isContentEditable)) {
    target.focus();
    active = target;
  }
  if (isField(active)) {
    if (isAtGap(active, replace, caret)) return { empty: true };
    if (replace) active.select();
    else if (active.selectionStart === null) return { chord: ["End"] };
    else active.setSelectionRange(active.value.length, active.value.length);
    return { empty: active.value === "" && !active.validity.badInput };
  }
  if (active instanceof HTMLElement && active.isContentEditable) {
    const edited = target?.isContentEditable && active.contains(target) ? target : active;
    getSelection()?.selectAllChildren(edited);
    if (!replace) getSelection()?.collapseToEnd();
    return { empty: edited.textContent === "" };
  }
  if (active?.role === "spinbutton") return {};
  if (replace) return { obstacle: "it is not a text field", missesField: true };
  return { missesField: active instanceof HTMLIFrameElement || !target?.matches(":focus-within") };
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
  // An arrow key opens the menu on a Mac and where the page styles it, and a list box moves its own cursor.
  const opensMenu = navigator.platform.startsWith("Mac") || getComputedStyle(select).appearance === "base-select";
  if (opensMenu || select.multiple || select.size > 1) return { index };
  select.selectedIndex = index - 1;
  return { key: "ArrowDown", index };
}

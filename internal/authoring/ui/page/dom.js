// Helpers for the document. Text goes in only as text nodes, so that nothing an app shows can become markup.

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children);
}

/**
 * Replaces an element's children, however many there are.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {(Node | string)[]} children
 */
export function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
  return parent;
}

/**
 * Leaves a text that is the same alone, so that a live region does not say it again.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * Unlike `disabled`, this lets a button keep the focus.
 * @param {Element} button
 * @param {boolean} usable
 */
export const enable = (button, usable) => button.setAttribute("aria-disabled", String(!usable));

/** @param {string} text */
export const announce = (text) => byId("news").replaceChildren(text);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error What went wrong, or "" to clear it. */
export function complain(error) {
  const message = messageOf(error);
  byId("trouble").hidden = !message;
  byId("trouble-text").replaceChildren(message);
}

/**
 * Makes a button or a form do something, and shows the error if that fails.
 * @param {HTMLElement | string} target
 * @param {() => unknown} work
 */
export function act(target, work) {
  const element = typeof target === "string" ? byId(target) : target;
  element.addEventListener(element instanceof HTMLFormElement ? "submit" : "click", (event) => {
    event.preventDefault();
    const button = event instanceof SubmitEvent ? event.submitter : element;
    if (button?.getAttribute("aria-disabled") === "true") return;
    complain("");
    Promise.resolve().then(work).catch(complain);
  });
}

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : noun.endsWith("ch") ? "es" : "s"}`;

/**
 * Returns a function that does the work once calls to it have paused.
 * @param {number} milliseconds
 * @param {() => Promise<unknown>} work
 */
export function afterPause(milliseconds, work) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => work().catch(complain), milliseconds);
  };
}

/** Returns a function that begins a turn, and gives a test of whether that is still the latest. Answers can overtake each other. */
export function turns() {
  let latest = 0;
  return () => {
    const own = ++latest;
    return () => own === latest;
  };
}

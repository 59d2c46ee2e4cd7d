// What this tab keeps when it is loaded again. Each tab has its own, and each start of guispec another.

/**
 * @typedef {object} Memory
 * @property {{file: SpecFile, text: string}} editor
 * @property {string} step
 * @property {string[]} events
 * @property {Record<string, string | boolean>} fields
 * @property {string[]} ticked
 * @property {Drafted | null} draft
 * @property {number | null} run The run whose verdict is shown, or null once one was refused.
 */

/** @type {Partial<Memory>} */
const memory = {};

/** @param {() => void} use */
function withStorage(use) {
  try {
    use();
  } catch {
    // A browser may refuse storage, and then only a reload forgets.
  }
}

withStorage(() => Object.assign(memory, JSON.parse(sessionStorage.getItem(location.pathname) ?? "{}")));

/** What the tab held when it was last left. */
export const earlier = structuredClone(memory);

/** @param {Partial<Memory>} changes */
export function remember(changes) {
  Object.assign(memory, changes);
  withStorage(() => sessionStorage.setItem(location.pathname, JSON.stringify(memory)));
}

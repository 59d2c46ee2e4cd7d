/* exported openChannel, openReports */

/**
 * Joins the clock, which runs among the page's scripts, to the agent, which
 * runs in a world of its own. Only strings pass between worlds. `performance`
 * carries them because, unlike `window`, it keeps its listeners through document.open().
 */
function openChannel() {
  const { apply } = Reflect;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const carrier = performance;
  const Message = CustomEvent;
  return {
    /**
     * @param {string} topic
     * @param {(text: string) => void} listener
     */
    on(topic, listener) {
      /** @param {Event} event */
      const hear = (event) => {
        event.preventDefault();
        listener(/** @type {CustomEvent<string>} */ (event).detail);
      };
      apply(addEventListener, carrier, ["guispec:" + topic, hear]);
    },
    /**
     * @param {string} topic
     * @returns {boolean} whether anyone listened
     */
    send(topic, text = "") {
      return !apply(dispatchEvent, carrier, [new Message("guispec:" + topic, { detail: text, cancelable: true })]);
    },
  };
}

/**
 * Returns a function that tells a WebDriver device something unasked. A console message is
 * the one way out that neither a dialog nor the end of the document holds back.
 *
 * @param {boolean} heard whether the device listens to the console
 * @returns {(report: object) => void}
 */
function openReports(heard) {
  const debug = console.debug.bind(console);
  const { stringify } = JSON;
  return (report) => void (heard && debug("guispec:" + stringify(report)));
}

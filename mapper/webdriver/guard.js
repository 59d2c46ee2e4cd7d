/* global browser */
/* exported guardOrigins */

/**
 * Runs as a Firefox extension. It stops the requests to other origins that BiDi never
 * sees: WebSockets, and those of service workers and shared workers, which belong to no tab.
 *
 * @param {string[]} patterns of the allowed origins
 * @param {string} prefix of the console messages that the device reads
 */
function guardOrigins(patterns, prefix) {
  const allowed = patterns.map((pattern) => new RegExp(pattern));

  /** @param {string} origin */
  async function tell(origin) {
    const code = `console.debug(${JSON.stringify(prefix + JSON.stringify({ blocked: origin }))})`;
    const tabs = await browser.tabs.query({});
    await Promise.allSettled(tabs.map((tab) => browser.tabs.executeScript(tab.id, { code, runAt: "document_start" })));
  }

  async function refuse(origin) {
    // The device must know before the app does, or it would blame the app for a failed fetch. A page with a dialog runs no script.
    await Promise.race([tell(origin).catch(() => {}), new Promise((resolve) => setTimeout(resolve, 2000))]);
    return { cancel: true };
  }

  browser.webRequest.onBeforeRequest.addListener(
    ({ url, type, tabId }) => {
      const { origin } = new URL(url.replace(/^ws/, "http"));
      const isIntercepted = tabId >= 0 && type !== "websocket";
      return isIntercepted || allowed.some((pattern) => pattern.test(origin)) ? {} : refuse(origin);
    },
    { urls: ["*://*/*"] },
    ["blocking"],
  );
}

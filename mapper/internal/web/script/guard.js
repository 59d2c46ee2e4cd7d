/* exported installGuard */

/**
 * Keeps a page or a worker from connecting to a foreign origin in the ways that a browser does not let a device intercept.
 * Such a connection is aimed at an address that the browser refuses, so the app sees it fail as any other does.
 *
 * @param {string[]} patterns those of the allowed origins
 * @param {string} refused that address without its scheme; the one that was asked for is its query
 */
function installGuard(patterns, refused) {
  // Reading `location` in a worker that has not begun to run crashes Chromium.
  const { URL, encodeURIComponent } = globalThis;
  const { construct, defineProperty } = Reflect;
  const allowed = new RegExp(patterns.join("|"));
  const scope = /** @type {any} */ (globalThis);

  /**
   * @param {unknown} given
   * @returns {string} the whole address if it is foreign. One that is not valid is left for the browser to throw on.
   */
  function foreign(given) {
    try {
      const address = new URL("" + given, scope.document?.baseURI ?? location.href);
      const scheme = { "ws:": "http:", "http:": "http:", "wss:": "https:", "https:": "https:" }[address.protocol];
      return scheme && !allowed.test(`${scheme}//${address.host}`) ? address.href : "";
    } catch {
      return "";
    }
  }

  for (const name of ["WebSocket", "WebSocketStream", "WebTransport"]) {
    if (!scope[name]) continue;
    scope[name] = new Proxy(scope[name], {
      construct(target, values, newTarget) {
        const address = values.length > 0 && foreign(values[0]);
        if (!address) return construct(target, values, newTarget);
        values[0] = (name === "WebTransport" ? "https" : "wss") + refused + encodeURIComponent(address);
        const connection = construct(target, values, newTarget);
        if ("url" in connection) defineProperty(connection, "url", { value: address });
        return connection;
      },
    });
    // Libraries reconnect through it.
    scope[name].prototype.constructor = scope[name];
  }

  if (!scope.document) return;
  // The browser itself loads what speculation rules name. Rules end when their script leaves the document, and it comes back inert.
  const rules = "script[type=speculationrules i]";
  const { matches, querySelectorAll } = Element.prototype;
  new MutationObserver((records) => {
    for (const { addedNodes } of records) {
      for (const added of addedNodes) {
        if (!(added instanceof Element)) continue;
        for (const script of matches.call(added, rules) ? [added] : querySelectorAll.call(added, rules)) {
          script.setAttribute("type", "text/plain");
          script.parentNode?.insertBefore(script, script.nextSibling);
        }
      }
    }
  }).observe(document, { subtree: true, childList: true });
}

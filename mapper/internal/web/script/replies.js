/* exported watchReplies */

/**
 * Sees the replies with a status of 500 or more from inside the page, and puts them into the next answer of remote.js.
 * Timing entries tell of those that came before this script, but not of their method.
 */
function watchReplies() {
  const remote = Reflect.get(window, "guispec");
  if (remote.watchesReplies) return;
  remote.watchesReplies = true;

  const { apply } = Reflect;
  const { stringify } = JSON;
  const { then } = Promise.prototype;
  const { Request, URL } = window;
  const installed = performance.now();
  const storageKey = "guispec:replies";
  /** The addresses that went through the wrappers below. */
  const wrapped = new Set();
  /** The replies since the last answer, as the items of a JSON list. */
  let replies = "";

  /** @type {(method: string, address: string, status: number) => void} */
  function note(method, address, status) {
    if (status >= 500) replies += (replies && ",") + stringify({ method: method.toUpperCase(), address, status });
  }

  /** @param {unknown} reference */
  function begin(reference) {
    const address = new URL("" + reference, document.baseURI).href;
    wrapped.add(address);
    return address;
  }

  /** @param {PerformanceEntryList} entries */
  function noteEntries(entries) {
    for (const { name, initiatorType, startTime, responseStatus } of /** @type {PerformanceResourceTiming[]} */ (entries)) {
      if (!(responseStatus >= 500) || (startTime >= installed && wrapped.has(name))) continue;
      const icons = /** @type {NodeListOf<HTMLLinkElement>} */ (document.querySelectorAll("link[rel*=icon i]"));
      if (initiatorType !== "img" && [...icons].some((icon) => icon.href === name)) continue;
      note(initiatorType === "beacon" || initiatorType === "ping" ? "POST" : "GET", name, responseStatus);
    }
  }

  const observer = new PerformanceObserver((list) => noteEntries(list.getEntries()));
  observer.observe({ type: "resource", buffered: true });

  window.fetch = new Proxy(window.fetch, {
    apply(target, self, values) {
      const answer = apply(target, self, values);
      const request = values[0] instanceof Request ? values[0] : { url: values[0], method: "GET" };
      try {
        const [method, address] = ["" + (values[1]?.method ?? request.method), begin(request.url)];
        return apply(then, answer, [(/** @type {Response} */ reply) => (note(reply.redirected ? "GET" : method, reply.url || address, reply.status), reply)]);
      } catch {
        return answer; // The address is not valid, which fetch reports itself.
      }
    },
  });

  const methods = new WeakMap();
  XMLHttpRequest.prototype.open = new Proxy(XMLHttpRequest.prototype.open, {
    apply(target, self, values) {
      if (!methods.has(self)) {
        self.addEventListener("readystatechange", () => self.readyState === 4 && note(methods.get(self), self.responseURL, self.status), true);
      }
      methods.set(self, "" + values[0]);
      apply(target, self, values);
      begin(values[1]);
    },
  });

  /** @param {(storage: Storage) => void} use */
  function withStorage(use) {
    try {
      use(sessionStorage);
    } catch {
      // A sandboxed frame has no storage.
    }
  }

  // A page may leave on a failed reply. The next one of its origin then tells of it.
  withStorage((storage) => {
    replies = storage.getItem(storageKey) ?? "";
    storage.removeItem(storageKey);
  });
  addEventListener("pagehide", () => {
    noteEntries(observer.takeRecords());
    if (replies) withStorage((storage) => storage.setItem(storageKey, replies));
    replies = "";
  });
  noteEntries(performance.getEntriesByType("navigation"));

  const { call } = remote;
  remote.call = async (/** @type {string} */ request) => {
    const answer = await call(request);
    noteEntries(observer.takeRecords());
    const told = replies;
    replies = "";
    return `{"replies":[${told}],${answer.slice(1)}`;
  };
}

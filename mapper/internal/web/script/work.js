/* global installPicker */
/* exported watchWork */

/**
 * Wraps the page's ways of starting work that ends later, so that the clock can wait for it.
 * The rule of clock.js holds here too: once the page runs, only captured built-ins are used.
 *
 * @param {ReturnType<typeof openChannel>} channel
 * @param {Tracker} tracker
 * @param {boolean} followsElements
 */
function watchWork(channel, tracker, followsElements) {
  const replyPatience = 250;
  const { apply, construct } = Reflect;
  const { then } = Promise.prototype;
  const { addEventListener, removeEventListener } = EventTarget.prototype;
  const { get: weakGet, set: weakSet } = WeakMap.prototype;
  const { Request, URL } = window;
  const { slice, toUpperCase } = String.prototype;
  const { test } = RegExp.prototype;
  const replaceMatches = RegExp.prototype[Symbol.replace];

  /**
   * @param {any} owner
   * @param {string[]} names
   * @param {(call: () => any, self: any, values: any[]) => unknown} around
   */
  function wrap(owner, names, around) {
    for (const name of names) {
      if (typeof owner?.[name] !== "function") continue;
      owner[name] = new Proxy(owner[name], {
        apply: (target, self, values) => around(() => apply(target, self, values), self, values),
      });
    }
  }

  /**
   * Calls the listener for the first of these events, ahead of the page's own listeners.
   * @param {EventTarget} target
   * @param {string[]} types
   * @param {() => void} listener
   */
  function once(target, types, listener) {
    const hear = () => {
      for (let index = 0; index < types.length; index++) apply(removeEventListener, target, [types[index], hear, true]);
      listener();
    };
    for (let index = 0; index < types.length; index++) apply(addEventListener, target, [types[index], hear, true]);
  }

  /**
   * @template {EventTarget} Target
   * @param {Target} target
   * @param {string[]} types
   */
  function until(target, types, patience = Infinity) {
    const work = tracker.begin("", patience);
    once(target, types, () => tracker.end(work));
    return target;
  }

  /**
   * Returns a new promise, so that a rejection which the page leaves unhandled stays unhandled.
   * @param {Promise<unknown>} promise
   * @param {() => void} end
   */
  function follow(promise, end) {
    /** @param {unknown} value */
    const fulfilled = (value) => (end(), value);
    /** @param {unknown} reason */
    const rejected = (reason) => {
      end();
      throw reason;
    };
    return apply(then, promise, [fulfilled, rejected]);
  }

  let last = { key: "", ended: 0, took: 0, repeats: 0 };

  /**
   * @param {Work} work
   * @param {string} method
   * @param {string} address
   * @param {unknown} body
   */
  function tell(work, method, address, body) {
    const isQuery = typeof body === "string" && apply(test, /"query"\s*:\s*"(?:\s|\\n)*(?:query\b|\{)/, [body]);
    try {
      const whole = new URL(address, document.baseURI);
      whole.hash = "";
      tracker.tell(work, method, whole.href, !isQuery && method !== "GET" && method !== "HEAD");
    } catch {
      // The browser sends no request to such an address.
    }
  }

  /**
   * Starts a request. One that follows right on its own last answer, again and again or after a long wait, is a poll.
   * @param {unknown} method
   * @param {string} address
   * @param {unknown} body which is all that tells apart the requests to a single endpoint
   */
  function request(method, address, body) {
    const whole = typeof body === "string" ? `${address} ${body.length} ${apply(slice, body, [0, 200])}` : address;
    const key = apply(replaceMatches, /\d{6,}|\n/g, [whole, "0"]);
    const started = tracker.realNow();
    const repeats = key === last.key && started - last.ended < 50 ? last.repeats + 1 : 0;
    const work = tracker.begin(key);
    if (repeats > 0 && last.took > 1000) tracker.foundPoll(key);
    if (repeats > 3 || (repeats > 0 && last.took > 1000)) work.turn = 0;
    tell(work, apply(toUpperCase, "" + (method ?? "GET"), []), address, body);
    const end = () => {
      const ended = tracker.realNow();
      last = { key, ended, took: work.wasParked ? 0 : ended - started, repeats };
      tracker.end(work);
    };
    return { work, end };
  }

  channel.on("end", () => (last = { ...last, repeats: 0, key: last.took > 1000 ? "" : last.key, ended: 0 }));

  wrap(window, ["fetch"], (call, _self, values) => {
    const answer = call();
    const given = values[0] instanceof Request ? values[0] : null;
    return follow(answer, request(values[1]?.method ?? given?.method, given?.url ?? "" + values[0], values[1]?.body).end);
  });

  /** @type {(call: () => Promise<unknown>) => unknown} */
  const promised = (call) => {
    const answer = call();
    const work = tracker.begin();
    return follow(answer, () => tracker.end(work));
  };
  wrap(Response.prototype, ["text", "json", "blob", "arrayBuffer", "bytes", "formData"], promised);
  wrap(Blob.prototype, ["text", "arrayBuffer", "bytes"], promised);
  wrap(window.SubtleCrypto?.prototype, ["digest", "encrypt", "decrypt", "sign", "verify", "importKey", "deriveKey", "deriveBits", "generateKey"], promised);
  wrap(window.Cache?.prototype, ["match", "put", "add", "addAll", "delete", "keys"], promised);
  wrap(window.CacheStorage?.prototype, ["open", "match", "has", "delete", "keys"], promised);
  wrap(window.Clipboard?.prototype, ["read", "write"], promised);
  wrap(window.ClipboardItem?.prototype, ["getType"], promised);
  wrap(window.FileSystemFileHandle?.prototype, ["getFile", "createWritable"], promised);
  wrap(window.FileSystemHandle?.prototype, ["queryPermission", "requestPermission"], promised);
  installPicker(promised);

  // The page's update runs a frame later. The agent sees to the animation that follows.
  for (const owner of [Document.prototype, Element.prototype]) {
    wrap(owner, ["startViewTransition"], (call) => {
      const transition = call();
      const work = tracker.begin();
      const end = () => tracker.end(work);
      apply(then, transition.ready, [end, end]);
      return transition;
    });
  }

  const opened = new WeakMap();
  wrap(XMLHttpRequest.prototype, ["open"], (call, self, values) => {
    apply(weakSet, opened, [self, values.length > 2 && !values[2] ? null : { method: values[0], address: "" + values[1] }]);
    return call();
  });
  wrap(XMLHttpRequest.prototype, ["send"], (call, self, values) => {
    const asked = apply(weakGet, opened, [self]);
    call();
    if (!asked) return;
    const { work, end } = request(asked.method, asked.address, values[0]);
    const progress = () => (self.readyState === 4 ? end() : tracker.resume(work));
    apply(addEventListener, self, ["readystatechange", progress, true]);
    once(self, ["load", "error", "timeout"], () => tracker.resume(work));
    once(self, ["loadend"], () => {
      apply(removeEventListener, self, ["readystatechange", progress, true]);
      tracker.end(work);
    });
  });

  wrap(window.IDBFactory?.prototype, ["open", "deleteDatabase"], (call) => until(call(), ["success", "error", "blocked"]));
  wrap(window.IDBDatabase?.prototype, ["transaction"], (call) => until(call(), ["complete", "abort"]));
  wrap(FileReader.prototype, ["readAsText", "readAsDataURL", "readAsArrayBuffer"], (call, self) => {
    call();
    until(self, ["loadend"]);
  });
  wrap(History.prototype, ["back", "forward", "go"], (call) => {
    call();
    until(window, ["popstate", "pagehide"], replyPatience);
  });

  window.WebSocket = new Proxy(WebSocket, {
    construct: (target, values, newTarget) => until(construct(target, values, newTarget), ["open", "error", "close"]),
  });

  // A message may or may not get an answer. A peer that left one unanswered is not waited for until it speaks.
  const unanswered = new WeakMap();
  /** @type {(call: () => unknown, peer: EventTarget) => void} */
  const awaitReply = (call, peer) => {
    call();
    if (apply(weakGet, unanswered, [peer])) return;
    apply(weakSet, unanswered, [peer, true]);
    once(until(peer, ["message", "error", "close"], replyPatience), ["message"], () => apply(weakSet, unanswered, [peer, false]));
  };
  wrap(Worker.prototype, ["postMessage"], awaitReply);
  wrap(WebSocket.prototype, ["send"], awaitReply);

  /** Awaits the scripts, style sheets and frames that enter the document. */
  function followElements() {
    const loading = 'script[src]:not([nomodule]):is(:not([type]), [type=""], [type=module], [type$=script i]), ' +
      'link[rel=stylesheet i][href]:not([disabled], [href=""]), link[rel=modulepreload][href], iframe:is([src], [srcdoc]):not([loading=lazy], [src=""], [src^="about:"], [src^="javascript:"])';
    const followed = new WeakMap();
    /** @param {ArrayLike<Element>} elements */
    const followAll = (elements, awaited = true) => {
      for (let index = 0; index < elements.length; index++) {
        const element = /** @type {HTMLLinkElement & HTMLScriptElement} */ (elements[index]);
        // An element that is only moved does not load again.
        if (apply(weakGet, followed, [element])) continue;
        apply(weakSet, followed, [element, true]);
        if (!awaited || !element.isConnected || element.sheet) continue;
        const work = tracker.begin(element.src || element.href);
        once(element, ["load", "error"], () => tracker.end(work));
      }
    };
    const { matches, querySelectorAll } = Element.prototype;
    followAll(document.querySelectorAll(loading), false);
    new MutationObserver((records) => {
      for (let record = 0; record < records.length; record++) {
        const { addedNodes } = records[record];
        for (let index = 0; index < addedNodes.length; index++) {
          const added = addedNodes[index];
          if (!(added instanceof Element)) continue;
          // What the parser adds is covered by the wait for the document's load.
          followAll(apply(matches, added, [loading]) ? [added] : apply(querySelectorAll, added, [loading]), document.readyState !== "loading");
        }
      }
    }).observe(document, { subtree: true, childList: true });
  }
  if (followsElements) followElements();

  wrap(MessagePort.prototype, ["postMessage"], (call) => (tracker.stir(), call()));
  for (const type of ["message", "hashchange", "popstate", "submit"]) addEventListener.call(window, type, tracker.stir, true);

  // A dialog stops the page, so the agent reports the tree just before it opens.
  wrap(window, ["alert", "confirm", "prompt"], (call) => (channel.send("dialog"), call()));

  wrap(Element.prototype, ["attachShadow"], (call) => (channel.send("shadow"), call()));

  // No event tells a caret that the page has placed from one that a click or a key has.
  /** @param {() => unknown} call */
  const placesCaret = (call) => (call(), void channel.send("caret"));
  wrap(HTMLInputElement.prototype, ["setSelectionRange"], placesCaret);
  for (const name of ["selectionStart", "selectionEnd"]) {
    const property = Reflect.getOwnPropertyDescriptor(HTMLInputElement.prototype, name) ?? {};
    wrap(property, ["set"], placesCaret);
    Reflect.defineProperty(HTMLInputElement.prototype, name, property);
  }

  // Style sheets change with no mutation record.
  /** @param {() => unknown} call */
  const restyled = (call) => (channel.send("restyle"), call());
  wrap(CSSStyleSheet.prototype, ["insertRule", "deleteRule", "addRule", "removeRule", "replace", "replaceSync"], restyled);
  wrap(window.CSSGroupingRule?.prototype, ["insertRule", "deleteRule"], restyled);
  const ruleStyle = Reflect.getOwnPropertyDescriptor(CSSStyleRule.prototype, "style");
  wrap(ruleStyle, ["get"], restyled);
  if (ruleStyle) Reflect.defineProperty(CSSStyleRule.prototype, "style", ruleStyle);
}

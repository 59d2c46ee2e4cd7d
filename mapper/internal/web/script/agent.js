/* global openChannel, isCosmetic, createReader, createAim, deepestFocus, turnList, isPutAway, isScrollingList, prepareTyping, prepareChoice, announceChange, saveStorage, restoreStorage, witnessPerson */
/* exported createAgent */

/**
 * @typedef {object} Look
 * @property {number} after the last patch that the caller has
 * @property {number} timeout
 * @property {boolean} skip whether to skip time
 * @property {number} wait milliseconds to skip
 * @property {string} polls
 * @property {boolean} again wait a moment for a change, and trust no cache
 * @property {boolean} boxes
 * @property {boolean} [drawn] also read how each node is drawn
 * @property {string} [chance] the random numbers of the next input
 * @property {boolean} scrolled wait for scrolling to end
 * @property {boolean} hurry do not settle
 * @property {number} [watch] the number of the gate's order, under which it answers early with the requests that the turn has begun
 * @property {boolean} [resume] go on with the observation that did so
 * @property {string} [parked] the tickets of the requests that the gate holds, which are not waited for
 * @property {boolean} [outlast] also wait for the long timers that were set under this order
 * @property {Copied} [clipboard] what was last copied in this start of the app
 */

/**
 * What a device calls in each document. Every method takes one object and answers with one.
 *
 * @param {{ nodes: number, depth: number }} limits
 * @param {(patch: string) => void} report delivers a patch that nobody asked for
 */
function createAgent(limits, report) {
  const timing = ["offset", "computedOffset", "easing", "composite"];
  const longestAnimation = 1000;
  const clickToKey = 150;
  const moveToDrop = 60;
  // In Firefox's sandboxes the global object is not the window.
  const [setTimeout, requestAnimationFrame] = [window.setTimeout.bind(window), window.requestAnimationFrame.bind(window)];
  const channel = openChannel();
  const reader = createReader(limits);
  const aim = createAim();
  /** @type {WeakSet<Animation>} */
  const seenAnimations = new WeakSet();
  /** @type {((answer: string) => void) | null} */
  let onSettled = null;
  let observations = 0;
  let scrolls = 0;
  let messages = 0;
  /** @type {Event | null} */
  let dragStart = null;
  /** @type {(() => void) | null} */
  let onLingered = null;
  /** @type {Copied | undefined} */
  let copied;
  let pasted = false;
  let told = "";
  let parked = "";
  let chance = "";
  /** @type {(() => void) | null} */
  let onTold = null;
  /** @type {Promise<object> | null} */
  let underWay = null;
  /** Where the page last put a caret. @type {{ field: Element | null, at?: number | null }} */
  let caret = { field: null };

  const caretNow = () => {
    const field = deepestFocus();
    return { field, at: /** @type {HTMLInputElement | null} */ (field)?.selectionStart };
  };

  channel.on("caret", () => (caret = caretNow()));
  channel.on("pasted", () => (pasted = true));
  channel.on("lingered", () => onLingered?.());
  channel.on("copied", (text) => {
    copied = JSON.parse(text);
    // The other frames are to hear of it, and the document may be gone before the next observation.
    messages++;
    report(JSON.stringify({ copied }));
  });
  channel.on("settled", (answer) => onSettled?.(answer));
  channel.on("told", (requests) => {
    told += requests;
    onTold?.();
  });
  channel.on("shadow", reader.expectShadow);
  channel.on("restyle", reader.invalidateStyles);
  channel.on("dialog", () => report(JSON.stringify(reader.read({}))));
  addEventListener("scroll", () => scrolls++, { capture: true, passive: true });
  addEventListener("message", () => messages++, true);
  addEventListener("dragstart", (event) => (dragStart = event), true);

  // A frame that is sandboxed without scripts has no clock, and would never call anything back.
  const runsScripts = () => channel.send("ping");

  /** @type {(milliseconds: number) => Promise<void>} */
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  /** @returns {Promise<void>} */
  async function nextFrame() {
    if (runsScripts()) await Promise.race([new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))), sleep(100)]);
  }

  /** @type {(milliseconds: number) => Promise<boolean>} */
  async function changesWithin(milliseconds) {
    const changed = await Promise.race([new Promise((resolve) => reader.watch(() => resolve(true))), sleep(milliseconds)]);
    reader.watch(null);
    return Boolean(changed);
  }

  /**
   * Lets the timers run that the last press has set.
   * @type {(limit?: number) => Promise<void>} without a limit, for the time between two keys
   */
  const linger = (limit) =>
    new Promise((resolve) => {
      onLingered = resolve;
      if (!channel.send("linger", String(limit ?? ""))) resolve();
    });

  const isInTransition = () => document.documentElement?.matches(":is(:active-view-transition)");

  /**
   * Ends, or waits for, a view transition, during which no click reaches the page.
   * @param {boolean} skip
   * @param {number} deadline
   */
  async function finishTransition(skip, deadline) {
    while (isInTransition() && performance.now() < deadline) {
      for (const animation of skip ? runningAnimations() : []) {
        const { effect } = animation;
        const belongs = effect instanceof KeyframeEffect && effect.pseudoElement?.startsWith("::view-transition");
        if (belongs && effect.getComputedTiming().endTime !== Infinity) animation.finish();
      }
      await nextFrame();
    }
  }

  const runningAnimations = () => reader.animations().filter(({ playState }) => playState === "running");

  /**
   * Ends, or waits for, the short animations that are new and could show, hide or move something, or colour it where that is read.
   * @param {Look} look
   * @returns {Promise<number>} the milliseconds that they had left
   */
  async function finishAnimations({ skip, drawn }) {
    let longest = 0;
    for (const animation of runningAnimations()) {
      if (seenAnimations.has(animation) || !(animation.effect instanceof KeyframeEffect)) continue;
      seenAnimations.add(animation);
      const left = (Number(animation.effect.getComputedTiming().endTime) - Number(animation.currentTime)) / animation.playbackRate;
      const matters = drawn || animation.effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => !timing.includes(name) && !isCosmetic(name)));
      if (!matters || !(left > 0 && left <= longestAnimation)) continue;
      longest = Math.max(longest, left);
      if (skip) animation.finish();
    }
    if (longest > 0 && !skip) await sleep(longest);
    // Their end events come with a frame.
    if (longest > 0) await nextFrame();
    return longest;
  }

  /**
   * @param {Look} look
   * @param {() => boolean} isCurrent false once a later observation has taken over
   */
  async function settle(look, isCurrent) {
    const settled = { skipped: 0, overdue: "", polls: "" };
    const deadline = performance.now() + look.timeout;
    let { outlast } = look;
    /** @param {number} wait */
    const runClock = async (wait) => {
      if (!isCurrent()) return;
      const timeout = Math.max(deadline - performance.now(), 0);
      const answer = JSON.parse(await new Promise((resolve) => {
        onSettled = resolve;
        channel.send("settle", JSON.stringify({ skip: look.skip, timeout, wait, polls: look.polls, watch: look.watch, outlast }));
      }));
      outlast = false;
      settled.skipped += answer.skipped;
      settled.overdue += answer.overdue;
      settled.polls += answer.polls;
    };

    if (look.again) await changesWithin(25);
    for (let frames = 0, seen = -1; look.scrolled && frames < 60 && (frames < 3 || seen !== scrolls); frames++) {
      seen = scrolls;
      await nextFrame();
    }
    if (look.wait) {
      const running = runningAnimations();
      for (const animation of running) animation.currentTime = Number(animation.currentTime) + look.wait * animation.playbackRate;
      if (running.length > 0) await nextFrame();
      await runClock(look.wait);
    }
    await runClock(0);
    for (let round = 0; round < 3; round++) {
      const left = await finishAnimations(look);
      if (left === 0) break;
      settled.skipped += look.skip ? left : 0;
      await runClock(0);
    }
    if (isInTransition()) {
      await finishTransition(look.skip, deadline);
      await runClock(0);
    }
    const loading = look.drawn && reader.loaded();
    if (loading) {
      await Promise.race([loading, sleep(Math.min(look.timeout, longestAnimation))]);
      await runClock(0);
    }
    // The real clock is what confirms a failure, so it also gives untracked work a moment to show.
    for (let round = 0; !look.skip && !look.again && round < 4 && (await changesWithin(30)); round++) await runClock(0);
    return settled;
  }

  /**
   * @template {{ id: number }} Options
   * @param {(element: HTMLElement, options: Options) => object} method
   * @returns {(options: Options) => object}
   */
  const onElement = (method) => (options) => {
    const element = reader.element(options.id);
    return element?.isConnected ? method(element, options) : { obstacle: "it left the page" };
  };

  /** @param {Look} look */
  async function see(look) {
    const observation = ++observations;
    const isCurrent = () => observation === observations;
    const missed = aim.missed();
    if (look.clipboard || observation === 1) channel.send("clipboard", look.clipboard && JSON.stringify(look.clipboard));
    const settled = runsScripts() && !look.hurry ? await settle(look, isCurrent) : {};
    if (!isCurrent()) return {};
    channel.send("end");
    if (look.chance && look.chance !== chance) channel.send("chance", (chance = look.chance));
    const messaged = messages > 0;
    const news = { missed, messaged, copied };
    messages = 0;
    copied = undefined;
    return { ...settled, ...news, ...reader.read({ after: look.after, whole: look.again || !runsScripts(), boxes: look.boxes, drawn: look.drawn }) };
  }

  const methods = {
    /** @param {Look} look */
    async observe(look) {
      if ((look.parked ?? "") !== parked) channel.send("park", (parked = look.parked ?? ""));
      if (!look.watch) return see(look);
      const seeing = (look.resume && underWay) || see(look);
      underWay = null;
      if (!told) await Promise.race([seeing, new Promise((resolve) => (onTold = () => resolve(null)))]);
      if (!told) return seeing;
      const requests = JSON.parse(`[${told.slice(1)}]`);
      [told, underWay] = ["", seeing];
      return { told: requests };
    },

    aim: onElement(async (element, /** @type {{ id: number, guard: boolean, scroll: boolean, anywhere: boolean, byKeys: boolean }} */ options) => {
      const aimed = await aim.at(element, options, nextFrame);
      if (options.guard && !aimed.obstacle) channel.send("hold");
      dragStart = null;
      return aimed;
    }),

    through: onElement((frame, /** @type {{ id: number, x: number, y: number, anywhere: boolean }} */ point) => aim.through(frame, point, point.anywhere)),

    /** @param {{ id: number, text: string, replace: boolean, clicked: boolean, wasEmpty: boolean }} options */
    async typing({ id, text, replace, clicked, wasEmpty }) {
      const element = reader.element(id);
      if (clicked && aim.missed()) return { obstacle: "it moved away from under the pointer" };
      if (!clicked && !element?.isConnected) return { obstacle: "it left the page" };
      if (clicked) await linger(clickToKey);
      const { field, at } = caretNow();
      const prepared = prepareTyping(element, text, replace, { clicked, wasEmpty, managed: field === caret.field, placed: at === caret.at });
      // An editor with a model of its own hears of the new selection in a later task, which a key would overtake.
      if (!prepared.needsClick && field instanceof HTMLElement && field.isContentEditable) await nextFrame();
      return prepared;
    },

    /** @param {{ text: string }} options */
    async paste({ text }) {
      await linger();
      pasted = false;
      channel.send("paste", text);
      return { done: pasted };
    },

    focus: onElement((element) => {
      element.focus();
      return {};
    }),

    /** @param {{ text: string }} options */
    chance: ({ text }) => ({ done: channel.send("chance", (chance = text)) }),

    async betweenKeys() {
      await nextFrame();
      await linger();
      return {};
    },

    /** @param {{ limit: number }} options */
    async linger({ limit }) {
      await linger(limit);
      return {};
    },

    /** Gives the page the time to work out what a dragged thing is over. */
    async carry() {
      await nextFrame();
      await linger(moveToDrop);
      return {};
    },

    turnList: onElement(async (list, /** @type {{ id: number, owner: number, rewind: boolean }} */ { owner, rewind }) => {
      const { moved, clipper, mark } = turnList(list, reader.element(owner), rewind);
      if (moved) await nextFrame();
      return { moved, mark, clipper: clipper && reader.idOf(clipper) };
    }),

    isPutAway: onElement((row) => ({ done: isPutAway(row) })),

    isScrollingList: onElement((widget) => ({ done: isScrollingList(widget) })),

    choice: onElement(async (select, /** @type {{ id: number, text: string }} */ { text }) => {
      // A framework redraws after a change of focus, and would undo a choice that was prepared before.
      if (!select.matches(":focus")) {
        select.focus();
        await nextFrame();
      }
      return select.isConnected ? prepareChoice(/** @type {HTMLSelectElement} */ (select), text) : { obstacle: "it left the page" };
    }),

    async frame() {
      await nextFrame();
      return {};
    },

    /** Makes the choice itself, where no key could. */
    forceChoice: onElement((element, /** @type {{ id: number, index: number }} */ { index }) => {
      /** @type {HTMLSelectElement} */ (element).selectedIndex = index;
      announceChange(element);
      return {};
    }),

    async dragging() {
      await nextFrame();
      return { done: dragStart !== null && !dragStart.defaultPrevented };
    },

    witness() {
      channel.send("person");
      /** @type {(amends: boolean) => (verb: string, element: Element | null, text?: string) => void} */
      const teller = (amends) => (verb, element, text) => {
        const patch = amends ? {} : reader.read({ whole: true });
        report(JSON.stringify({ ...patch, deed: { verb, id: element ? reader.idOf(element) : 0, text, amends } }));
      };
      witnessPerson(teller(false), teller(true));
      return {};
    },

    saveStorage,
    restoreStorage,
  };

  return {
    idOf: reader.idOf,
    element: reader.element,
    /**
     * @param {keyof typeof methods} name
     * @param {any} options
     */
    call: async (name, options) => JSON.stringify(await methods[name](options)),
  };
}

/* global openChannel, openGate, watchWork, installClipboard, installChance */
/* exported installClock */

/**
 * @typedef {object} Timer
 * @property {number} id
 * @property {number} due on the page's clock
 * @property {number} period of an interval, or -1
 * @property {number} turn that started it, or 0 for the background
 * @property {number} cause the turn that started it, also where it is too long to be awaited
 * @property {boolean} isFrame
 * @property {number} offset nominal milliseconds from the turn's input
 * @property {number} press that it follows from, or 0
 * @property {number} native
 * @property {() => void} callback
 *
 * @typedef {{ id: number, turn: number, until: number, key: string, wasParked?: boolean }} Work
 *
 * @typedef {object} Tracker
 * @property {(key?: string, patience?: number) => Work} begin
 * @property {(work: Work, method: string, address: string, writes: boolean) => void} tell notes a request for the gate
 * @property {(work: Work) => void} resume marks the running code as following from the work
 * @property {(work: Work) => void} end
 * @property {() => void} stir notes that a task was queued
 * @property {(key: string) => void} foundPoll
 * @property {() => number} realNow
 */

/**
 * Takes over the page's timers and clocks, and answers the agent's requests to settle.
 *
 * A turn is one input and what follows from it. Work that starts in a callback of
 * an earlier turn, or of an interval, is background and holds nothing up.
 *
 * This runs among the page's scripts, which may replace any built-in. So it keeps its
 * own references to those it needs, and uses no promise, iterator or array method.
 *
 * @param {boolean} followsElements whether to await scripts, style sheets and frames too, where the device cannot
 * @returns {boolean} false if the page had a clock already
 */
function installClock(followsElements = false) {
  const channel = openChannel();
  if (channel.send("ping")) return false;

  const timerBudget = 500;
  const frameTime = 16;
  const keyTime = 50;
  const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
  const { parse, stringify } = JSON;
  const { max, floor } = Math;
  const { setTimeout, setInterval, clearTimeout, requestAnimationFrame, cancelAnimationFrame, queueMicrotask, Date } = window;
  const realNow = performance.now.bind(performance);
  const realDate = Date.now;

  let skew = 0;
  let reportedSkew = 0;
  let skips = false;
  /** Counts the presses of a key or a button. */
  let press = 1;
  let turn = 1;
  let elapsed = 0;
  let inBackground = false;
  let microtasksLeft = 0;
  let stirred = false;
  let heldUntil = 0;
  let nextWork = 0;
  let newestFrame = 0;
  let polls = "";
  /** @type {Record<string, Timer>} */
  const timers = Object.create(null);
  /** @type {Record<string, Work>} */
  const works = Object.create(null);
  /** @type {(() => void) | null} */
  let waiter = null;
  let waiterAlarm = 0;

  const now = () => realNow() + skew;
  const currentTurn = () => (inBackground ? 0 : turn);

  // No hook tells when a callback's promises have run out, so a chain of microtasks outlasts them.
  function drain() {
    if (--microtasksLeft > 0) queueMicrotask(drain);
    else inBackground = false;
  }

  /** @param {number} cause */
  function resume(cause) {
    inBackground = cause !== turn;
    if (!inBackground) {
      stirred = true;
      return;
    }
    if (microtasksLeft <= 0) queueMicrotask(drain);
    microtasksLeft = 24;
  }

  const tasks = new MessageChannel();
  const postTask = tasks.port2.postMessage.bind(tasks.port2);
  tasks.port1.onmessage = () => {
    const next = waiter;
    waiter = null;
    if (next) next();
  };

  /**
   * Continues in a new task: at once, or after the delay unless woken before.
   * @param {() => void} next
   */
  function later(next, delay = 0) {
    waiter = next;
    if (delay > 0) waiterAlarm = setTimeout(wake, delay);
    else postTask(0);
  }

  function wake() {
    if (!waiterAlarm) return;
    clearTimeout(waiterAlarm);
    waiterAlarm = 0;
    postTask(0);
  }

  /** @param {Timer} timer */
  function disarm(timer) {
    (timer.isFrame ? cancelAnimationFrame : clearTimeout)(timer.native);
  }

  /** @param {Timer} timer */
  function arm(timer, delay = timer.due - now()) {
    const ring = () => {
      // The background stands still between a hit test and its click, so that the target stays put.
      if (timer.turn !== turn && realNow() < heldUntil) arm(timer, 2);
      else fire(timer, timer.turn);
    };
    timer.native = timer.isFrame ? requestAnimationFrame(ring) : setTimeout(ring, -floor(-delay));
  }

  /**
   * @param {Timer} timer
   * @param {number} cause
   */
  function fire(timer, cause) {
    disarm(timer);
    if (timer.period < 0) {
      delete timers[(timer.isFrame ? "f" : "t") + timer.id];
    } else {
      timer.due = max(timer.due + timer.period, now() + 1);
      arm(timer);
    }
    if (timer.turn === turn) {
      elapsed = max(elapsed, timer.offset);
      wake();
    }
    resume(cause);
    timer.callback();
  }

  /**
   * @param {() => void} callback
   * @param {number} delay
   * @param {"once" | "interval" | "frame"} kind
   */
  function schedule(callback, delay, kind) {
    const offset = elapsed + max(delay, 1);
    const awaited = kind !== "interval" && offset <= timerBudget;
    const period = kind === "interval" ? max(delay, 4) : -1;
    const isFrame = kind === "frame";
    /** @type {Timer} */
    const timer = { id: 0, due: now() + delay, period, turn: awaited ? currentTurn() : 0, cause: currentTurn(), isFrame, offset, press: inBackground ? 0 : press, native: 0, callback };
    arm(timer, delay);
    timer.id = timer.native;
    if (isFrame) newestFrame = timer.id;
    timers[(isFrame ? "f" : "t") + timer.id] = timer;
    return timer.id;
  }

  /** @param {"once" | "interval"} kind */
  const setter = (kind) =>
    /** @type {(handler: TimerHandler, delay?: number, ...values: unknown[]) => number} */
    (handler, delay = 0, ...values) =>
      typeof handler === "function"
        ? schedule(() => apply(handler, window, values), max(delay | 0, 0), kind)
        : (kind === "once" ? setTimeout : setInterval)(handler, delay); // Only the browser knows whether the page's policy lets a string run.

  /** @param {string} prefix */
  const clearer = (prefix) => (/** @type {number | undefined} */ id) => {
    const timer = timers[prefix + id];
    if (!timer) return prefix === "t" ? clearTimeout(id) : undefined;
    disarm(timer);
    delete timers[prefix + id];
    wake();
  };

  window.setTimeout = setter("once");
  window.setInterval = setter("interval");
  window.clearTimeout = clearer("t");
  window.clearInterval = clearer("t");
  window.requestAnimationFrame = (callback) => schedule(() => callback(now()), frameTime, "frame");
  window.cancelAnimationFrame = clearer("f");

  let dateShift = 0;
  installChance(channel, (milliseconds) => (dateShift = milliseconds));
  const today = () => realDate() + floor(skew) + dateShift;
  Date.now = today;
  Date.prototype.constructor = window.Date = new Proxy(Date, {
    apply: () => "" + new Date(today()),
    construct: (target, values, newTarget) => construct(target, values.length ? values : [today()], newTarget),
  });
  Performance.prototype.now = now;
  // Frameworks compare an event's time with performance.now(), and drop events from "before".
  const stamp = /** @type {() => number} */ (getOwnPropertyDescriptor(Event.prototype, "timeStamp")?.get);
  defineProperty(Event.prototype, "timeStamp", {
    get() {
      return apply(stamp, this, []) + skew;
    },
  });

  /**
   * @param {(timer: Timer) => boolean} matches
   * @returns {Timer | null}
   */
  function earliest(matches) {
    let first = null;
    for (const id in timers) {
      const timer = timers[id];
      if (matches(timer) && (!first || timer.due < first.due)) first = timer;
    }
    return first;
  }

  /** @param {number} time */
  function skipTo(time) {
    skew += max(time - now(), 0);
  }

  /** @type {(awaited: Timer) => Timer} the next to fire on the way to one */
  const firstUpTo = (awaited) => earliest((timer) => timer === awaited || (!timer.isFrame && timer.due <= awaited.due)) ?? awaited;

  /**
   * The next timer that the last press has set and that falls due within the limit. An interval counts for one beat.
   * @type {(start: number, limit: number) => Timer | null}
   */
  const followingPress = (start, limit) =>
    earliest((timer) => timer.press === press && timer.due <= start + (timer.period < 0 || timer.period > limit ? limit : timer.period));

  /** @param {Timer} awaited */
  function skipToward(awaited) {
    const next = firstUpTo(awaited);
    skipTo(next.due);
    fire(next, next.turn);
  }

  /**
   * Rests as a hand does between two parts of a gesture, but only while the page has a use for the time.
   * @param {number} limit
   */
  function linger(limit) {
    const start = now();
    heldUntil = 0;
    (function step() {
      const awaited = followingPress(start, limit);
      if (awaited && !skips) return later(step, max(awaited.due - now(), 0) + 2);
      if (awaited) {
        later(step);
        return skipToward(awaited);
      }
      elapsed = 0;
      channel.send("lingered");
    })();
  }

  /** @param {Event} event */
  function notePress(event) {
    if (!event.isTrusted) return;
    // On the skipped clock keys come with no time between them, in which a mask would have placed its caret.
    const start = now();
    for (let firings = 0; skips && event.type === "keydown" && firings < 20; firings++) {
      const awaited = followingPress(start, keyTime);
      if (!awaited) break;
      skipToward(awaited);
    }
    inBackground = false;
    elapsed = 0;
    press++;
  }
  addEventListener("keydown", notePress, true);
  addEventListener("pointerdown", notePress, true);

  /**
   * @typedef {object} Request
   * @property {boolean} skip
   * @property {number} timeout
   * @property {number} wait milliseconds to skip, firing every timer on the way
   * @property {string} polls keys of requests that loading does not wait for, each between line breaks
   * @property {number} [watch] the number of the gate's order, if there is one
   * @property {boolean} [outlast]
   */

  function adoptLongTimers() {
    const longest = 10000;
    for (const id in timers) {
      const timer = timers[id];
      if (!gate.hasWatched(timer.cause) || timer.period >= 0 || timer.isFrame || timer.due > now() + longest) continue;
      timer.turn = turn;
      timer.offset = 0;
    }
  }

  /** @param {Request} request */
  function settle(request) {
    skips = request.skip;
    gate.follow(request.watch ?? 0, turn);
    if (request.outlast) adoptLongTimers();
    const waitEnd = now() + request.wait;
    let deadline = realNow() + request.timeout;
    let busyRounds = 0;
    let quietRounds = 1;
    let firings = 0;
    let overdue = "";
    // A drawing loop in the background gets one frame, in which to show the input's effect.
    const lastFrame = newestFrame;

    function workAwaitedFor() {
      let longest = 0;
      for (const id in works) {
        const work = works[id];
        if (work.turn !== turn || (turn === 1 && work.key && includes(request.polls, "\n" + work.key + "\n"))) continue;
        if (gate.holds(work)) {
          work.wasParked = true;
          continue;
        }
        const left = (work.until < deadline ? work.until : deadline) - realNow();
        if (left <= 0) {
          if (turn === 1 && work.key) overdue += work.key + "\n";
          work.turn = 0;
        }
        longest = max(longest, left);
      }
      return longest;
    }

    /** @param {Timer} timer */
    function skipAndFire(timer) {
      if (!timer.isFrame || timer.turn === turn) skipTo(timer.due);
      // Queued first, so that settling goes on though the callback throws.
      later(step);
      quietRounds = 0;
      fire(timer, request.wait && timer.period < 0 && !timer.isFrame ? turn : timer.turn);
    }

    function step() {
      gate.tell();
      const pending = workAwaitedFor();
      if (pending > 0) return later(step, pending);
      if (stirred && ++busyRounds < 2000) quietRounds = 0;
      stirred = false;
      if (quietRounds++ < 1) return later(step);
      if (request.wait) {
        // Past this many firings an interval misses its beats, as it does in a tab that is out of sight.
        const next = earliest((timer) => !timer.isFrame && timer.due <= waitEnd && (firings < 5000 || timer.period < 0));
        if (next && ++firings < 50000) {
          deadline = realNow() + request.timeout;
          return skipAndFire(next);
        }
        skipTo(waitEnd);
        return finish();
      }
      const awaited = realNow() < deadline + timerBudget ? earliest((timer) => timer.turn === turn) : null;
      if (awaited && !request.skip) return later(step, max(awaited.due - now(), 0) + 20);
      const next = awaited ? firstUpTo(awaited) : request.skip && earliest((timer) => timer.isFrame && timer.id <= lastFrame);
      if (!next) return finish();
      skipAndFire(next);
    }

    function finish() {
      for (const id in timers) {
        const timer = timers[id];
        if (request.wait) timer.turn = 0;
        if (skew !== reportedSkew && !timer.isFrame) {
          disarm(timer);
          arm(timer);
        }
      }
      channel.send("settled", `{"skipped":${skew - reportedSkew},"overdue":${stringify(overdue)},"polls":${stringify(polls)}}`);
      polls = "";
      reportedSkew = skew;
    }

    heldUntil = 0;
    clearTimeout(waiterAlarm);
    waiterAlarm = 0;
    later(step);
  }

  const textIncludes = String.prototype.includes;
  /** @type {(text: string, part: string) => boolean} */
  const includes = (text, part) => apply(textIncludes, text, [part]);
  const gate = openGate(channel, wake, includes);

  channel.on("ping", () => {});
  channel.on("settle", (text) => settle(parse(text)));
  channel.on("linger", (limit) => linger(+limit || keyTime));
  channel.on("hold", () => (heldUntil = realNow() + 250));
  channel.on("end", () => {
    // What follows from a request that the gate lets go belongs to the turn in which it does.
    for (const id in works) if (works[id].wasParked && works[id].turn === turn) works[id].turn++;
    turn++;
    press++;
    elapsed = 0;
  });

  installClipboard(channel, realDate);
  watchWork(channel, {
    begin(key = "", patience = Infinity) {
      const work = { id: ++nextWork, turn: currentTurn(), until: realNow() + patience, key };
      works[work.id] = work;
      return work;
    },
    tell(work, method, address, writes) {
      if (work.turn === turn) gate.note(work, method, address, writes);
    },
    resume: (work) => resume(work.turn),
    end(work) {
      delete works[work.id];
      resume(work.turn);
      wake();
    },
    stir() {
      stirred ||= !inBackground;
    },
    foundPoll(key) {
      if (!includes(polls, key)) polls += key + "\n";
    },
    realNow,
  }, followsElements);
  return true;
}

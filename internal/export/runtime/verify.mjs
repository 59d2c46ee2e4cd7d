// The judging of an event.
import { expect } from "@playwright/test";
import { appNamed, eventually, hasWork, interrupted, session, sleep, tabOf, unlessDialog } from "./session.mjs";
import { inspect } from "./inpage.mjs";
import { fail, filter, map, same } from "./values.mjs";
import { labelOf, resolve } from "./widgets.mjs";
import { dismiss, leaveIfAsked, visit, wait } from "./input.mjs";
import { load } from "./start.mjs";

/** Reads a property that the spec says something about. That explains why others of its widget come or go. */
export function expected(subject, property, argument) {
  session.foreseen.add(subject.root);
  return subject.read(property, argument);
}

/** Reads a property that this event sets. Later events that do not set it must leave it as it is. */
export async function posted(subject, property, argument) {
  const value = await expected(subject, property, argument);
  session.posted.set(labelOf(subject, property, argument), { subject, property, argument, value });
  return value;
}

/** Says where a widget is. If it does not show, it lists the places at which it might come. */
async function whereabouts(subject, wanted) {
  const found = (await resolve(subject)).filter(Boolean);
  const tab = tabOf(appNamed(subject.app));
  const route = tab.url().replace(/\?[^#]*/, "") + session.screen;
  if (found.length === 0) {
    const frames = tab.frames().filter((frame) => frame.url());
    return { route, places: (await map(frames, (frame) => inspect(frame.locator(":root"), "places", wanted))).flat() };
  }
  let rows = subject;
  while (rows && !(rows.isList && rows.index === undefined)) rows = rows.parent;
  return { route, shows: true, areRows: Boolean(rows), ...(await inspect(rows ? (await resolve(rows)).find(Boolean).among : found[0], "placeOf", Boolean(rows))) };
}

/** Reports whether a widget came into view or went out of it. One that was emptied or filled did neither. */
function cameOrWent(before, after) {
  if (before.shows === after.shows) return false;
  const [shown, other] = before.shows ? [before, after] : [after, before];
  const place = other.places.find(({ path }) => path === shown.path);
  if (!place || !shown.areRows) return !place?.isEmpty;
  const exceeds = (some, others) => some.some((name) => !others.includes(name));
  return !place.isList && (shown.route !== other.route || (exceeds(shown.beside, place.beside) && exceeds(place.beside, shown.beside)));
}

/** Holds the properties that the event does not set to their values, and returns all that the next event is held to. */
async function unchanged() {
  const held = new Map();
  for (const [label, { subject, property, argument }] of new Map([...session.held, ...session.posted])) {
    const [before, now] = [session.held.get(label), { subject, property, argument }];
    now.value = session.posted.get(label)?.value ?? (await subject.read(property, argument));
    now.where = subject.isPage ? {} : await unlessDialog(appNamed(subject.app), () => whereabouts(subject, before?.where.path));
    if (now.where === interrupted) now.where = before?.where ?? { places: [] };
    held.set(label, now);
    if (session.posted.has(label) || same(now.value, before.value)) continue;
    const isExplained = session.foreseen.has(subject.root) || session.readings.has(labelOf(subject, "visible"));
    const givesWay = property !== "visible" && before.where.shows !== now.where.shows && (isExplained || cameOrWent(before.where, now.where));
    if (!givesWay) expect(now.value, `${label}, which this event does not change`).toEqual(before.value);
  }
  return held;
}

/** Tries assertions until they all hold at once. A failure says what the page showed. */
export function holds(assertions, timeout) {
  return eventually(async () => {
    Object.assign(session, { readings: new Map(), posted: new Map(), foreseen: new Set() });
    try {
      await assertions();
    } catch (error) {
      const shown = [...session.readings].slice(-12).map(([label, value]) => `\n  ${label} is ${JSON.stringify(value).slice(0, 200)}`);
      if (shown.length > 0) error.message += `\n\nThe app showed:${shown.join("")}`;
      throw error;
    }
  }, timeout);
}

/** Judges an event: its assertions hold, nothing else that the spec predicts has changed, and the app has not crashed. */
export async function verify(assertions = () => {}, { timeout, readsDialog } = {}) {
  if (!readsDialog) await map(session.apps, leaveIfAsked);
  await holds(async () => {
    await assertions();
    session.held = await unchanged();
  }, timeout);
  session.isJudged = true;
  await expectNoCrash();
}

async function expectNoCrash() {
  // This notices a page that hangs.
  await map(session.apps, (app) => app.tabs.length > 0 && unlessDialog(app, () => tabOf(app).title().catch(() => {})));
  expect(session.crashes, "uncaught exceptions, unhandled rejections and the app's server errors").toEqual([]);
}

const someHaveWork = async (within) => (await map(session.apps, (app) => hasWork(app, within))).includes(true);

/** Lets five seconds pass, or as much of them as the apps have work in, since an exception in a long timer would otherwise never show. */
export async function linger() {
  const lingerTime = 5000;
  if (session.settings.skipsTime) await wait(lingerTime);
  else {
    // The last look comes after the end, so that a timer of just that length has fired.
    for (let quiet = 0, end = Date.now() + lingerTime; quiet < 2 && Date.now() < end && session.crashes.length === 0; await sleep(50)) {
      quiet = (await someHaveWork(end - Date.now())) ? 0 : quiet + 1;
    }
  }
  await expectNoCrash();
}

/** Loads the apps anew after a setup that runs once. It reports false if they were ready after the setup, and are not now. */
export async function loadAnew(ready) {
  const { timeout, startup } = session.settings;
  const isReady = (patience) => holds(ready, patience).then(() => true, (error) => (session.crashes.length > 0 ? Promise.reject(error) : false));
  // The setup may end on a page that is never ready, so this waits only while that page has work.
  const deadline = Date.now() + startup;
  let wasReady = await isReady(timeout);
  while (!wasReady && Date.now() < deadline && (await someHaveWork(deadline - Date.now()))) wasReady = await isReady(100);
  await map(session.apps, async (app) => {
    if (app.dialog) await dismiss(app.name);
    // One tab stays, for its session storage. The blank page ends its history for back().
    await map(app.tabs.slice(1), (tab) => tab.close());
    if (app.tabs.length > 0) await visit("about:blank", app.name);
    await leaveIfAsked(app);
    app.requests.clear();
    await load(app);
  });
  return !wasReady || isReady(startup);
}

/** Returns the one screen that shows at the start, as the first of those that were entered. */
export async function firstScreen(screens) {
  const showing = await filter(Object.keys(screens), async (name) => (await screens[name].read("length")) > 0);
  expect(showing, "the screens that show at the start").toHaveLength(1);
  session.screen = showing[0];
  return showing;
}

export async function expectScreen(screens, entered) {
  session.screen = entered.at(-1) ?? fail("the event leaves a screen that no enter led to");
  expect(await screens[session.screen].read("length"), `the elements that mark the screen ${session.screen}`).toBeGreaterThan(0);
}

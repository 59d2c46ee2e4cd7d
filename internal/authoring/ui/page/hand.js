// A string that the tester puts together, event by event, on the model.

import { act, announce, byId, complain, enable, field, fill, make, setText } from "./dom.js";
import { remember } from "./memory.js";
import { call } from "./server.js";
import { takeSnapshot } from "./snapshot.js";
import { editing, hear } from "./state.js";
import { go } from "./tabs.js";

/** @type {string[]} */
let events = [];
let problem = "";
/** Changes take turns, so that each is judged on the string that the one before left. */
let changing = Promise.resolve();

/** @param {string[]} all */
export function setEvents(all) {
  events = all;
  remember({ events });
}

/** Returns the events, if they can be run. */
export function handMade() {
  if (events.length === 0) throw new Error("Your string has no events yet. Add some in step 4.");
  if (problem) throw new Error(problem);
  return events;
}

/** @param {() => Promise<void>} change */
function inTurn(change) {
  changing = changing.then(change).catch(complain);
  return changing;
}

/** @param {(events: string[]) => string[]} change */
export const compose = (change = (same) => same) => inTurn(async () => {
  const next = change(events);
  const composed = await call("possible", { ...editing(), events: next });
  setEvents(next);
  draw(composed);
});

/** @param {string} event */
const add = (event) => inTurn(async () => {
  const composed = await call("possible", { ...editing(), events: [...events, event] });
  const refused = composed.steps.find((step) => step.error);
  setText("event-error", refused ? `${refused.event}: ${refused.error}` : "");
  if (refused) return;
  setEvents([...events, event]);
  if (field("event").value.trim() === event) field("event").value = "";
  draw(composed);
  announce(`Event ${events.length} is ${event}.`);
});

/** @param {Offer} offer */
function groupOf(offer) {
  const chips = offer.events.map(({ event, guess }) => {
    const button = make("button", { type: "button", value: event, class: guess ? "guess" : "", ...(guess ? { title: "Only the app can tell whether it is possible" } : {}) }, event);
    act(button, () => add(event));
    return button;
  });
  const note = offer.error || (offer.unknown ? "Only the app can tell which events it has now." : offer.more ? "It has more events than these; type the one you want." : "");
  return make("div", { role: "group", "aria-label": offer.action }, make("div", { class: "chips" }, ...chips),
    ...(note ? [make("p", { class: offer.error ? "bad" : "quiet" }, `${offer.action}: ${note}`)] : []));
}

/** @param {Composed} composed */
function draw({ steps, offers, blind }) {
  const failed = steps.findIndex((step) => step.error);
  problem = failed < 0 ? "" : `Event ${failed + 1} of your string, ${events[failed]}: ${steps[failed].error}`;
  fill(byId("string"), events.map((event, index) => {
    const lines = steps[index]?.error ? [make("span", { class: "bad" }, steps[index].error)] : (steps[index]?.expected ?? []).map((line) => make("span", {}, line));
    if (steps[index]?.guess && index !== failed) lines.unshift(make("span", { class: "amber" }, "Only the app can tell whether it is possible."));
    return make("li", { class: index === failed ? "bad" : "" }, make("span", { class: "number" }, String(index + 1)), make("code", {}, event), make("span", { class: "checks" }, ...lines));
  }));
  byId("string").scrollTop = byId("string").scrollHeight;
  byId("no-events").hidden = events.length > 0;
  for (const id of ["undo-event", "clear-events"]) enable(byId(id), events.length > 0);

  const focused = byId("offers").contains(document.activeElement) ? document.activeElement?.getAttribute("value") : undefined;
  const open = offers.filter((offer) => offer.events.length > 0 || offer.error || offer.more || offer.unknown);
  const closed = offers.filter((offer) => !open.includes(offer)).map((offer) => offer.action);
  fill(byId("offers"), open.map(groupOf));
  byId("ask-app").hidden = !offers.some((offer) => offer.unknown || offer.events.some(({ guess }) => guess));
  if (focused !== undefined) ([...byId("offers").querySelectorAll("button")].find((button) => button.value === focused) ?? byId("offers-title")).focus();
  setText("offers-note", problem ? "The spec does not allow the string as it stands. Remove events up to the red one." : [
    closed.length > 0 ? `Not possible now: ${closed.join(", ")}.` : "",
    offers.some((offer) => offer.events.some(({ guess }) => guess)) ? "Only the app can tell whether a dashed one is possible." : "",
    blind ? "With a snapshot of the app's start, the model knows more." : "",
  ].join(" ").trim());
}

act("type-event", () => add(field("event").value.trim()));
act("undo-event", () => compose((all) => all.slice(0, -1)).then(() => announce("Removed the last event.")));
act("clear-events", () => compose(() => []).then(() => announce("Removed all events.")));
act("look-after", async () => {
  const made = handMade();
  go("snapshot");
  await takeSnapshot(made, false);
});
act("ask-app", () => {
  byId("offers-title").focus();
  return takeSnapshot(events, false);
});
hear("opened", () => setEvents([]));

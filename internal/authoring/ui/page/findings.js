// The cards under a finished run's verdict. The report has the rest.

import { count, make } from "./dom.js";

/** The kinds of check that compare two values. */
const comparing = ["post", "unchanged", "expect"];

/**
 * @param {string} name
 * @param {unknown} value
 */
const side = (name, value) => make("div", { class: name.toLowerCase() }, make("dt", {}, name), make("dd", {}, JSON.stringify(value) ?? "nil"));

/** @param {Check} check */
function checkOf(check) {
  const found = comparing.includes(check.kind)
    ? [make("h3", {}, make("code", {}, check.what ?? "")), make("dl", { class: "sides" }, side("Expected", check.expected), side("Actual", check.actual))]
    : [make("pre", { class: "bad" }, check.message)];
  return make("div", {}, ...found, make("p", { class: "quiet" }, check.cause ?? ""));
}

/** @param {Failure} failure */
function failureOf(failure) {
  const [events, mostEvents] = [failure.events ?? [], 40];
  const history = [
    failure.title,
    events.length < failure.original_length ? `shrunk from ${count(failure.original_length, "event")}` : "",
    failure.replays ? `failed in ${failure.repeated} of ${count(failure.replays, "replay")}` : "not confirmed",
  ];
  return make("div", { class: "card failure stack" },
    make("div", {}, make("h2", {}, events.length ? `${count(events.length, "event")} to the failure` : "It fails at launch"), make("p", { class: "quiet" }, history.filter(Boolean).join("; "))),
    make("ol", { class: "chips trail" }, ...[...(events.length > mostEvents ? ["…"] : []), ...events.slice(-mostEvents)].map((event) => make("li", {}, event))),
    ...failure.checks.slice(0, 4).map(checkOf),
    ...(failure.repeat ? [make("pre", { class: "well command" }, failure.repeat)] : []));
}

/**
 * @param {string} title
 * @param {string[]} lines
 */
const notes = (title, lines) => (lines.length ? [make("div", { class: "card trouble stack" }, make("h2", {}, title), make("ul", {}, ...lines.map((line) => make("li", {}, line))))] : []);

/**
 * @param {string} error
 * @param {Run} run
 */
export function findingsOf(error, { result, report }) {
  const cards = error ? [make("div", { class: "card trouble stack" }, make("h2", {}, "Why it stopped"), make("pre", { id: "run-error" }, error))] : [];
  if (!result) return cards;
  return [
    ...cards,
    ...result.failures.map(failureOf),
    ...notes("Regressions", (result.regressions ?? []).filter(({ status }) => status !== "fixed").map(({ file, status }) => `${file}: ${status}`)),
    ...notes("Warnings", (result.warnings ?? []).map(({ message }) => message)),
    ...notes("Untested", result.verdict === "error" || result.failures.length ? [] : (result.untested ?? []).map(({ kind, name, reason }) => `${kind} ${name} ${reason}`)),
    make("div", { class: "quiet kept" },
      ...(report ? [make("p", {}, "The report is saved as ", make("code", {}, report), ".")] : []),
      ...(result.command ? [make("p", {}, "The same run from a shell: ", make("code", { class: "command" }, result.command))] : [])),
  ];
}

// What the steps share, and how they tell each other of a change.

import { complain, field } from "./dom.js";

export const state = {
  /** The spec as it was last read or saved. Its path is empty until one is opened, and its version until it is on disk. */
  file: { path: "", text: "", version: "", crlf: false },
  /** @type {Outline | null} Null while the spec has errors. */
  outline: null,
  /** @type {ShownTree | null} */
  snapshot: null,
};

/** The spec as the editor has it. */
export const editing = () => ({ path: state.file.path, text: field("text").value });

export const isEdited = () => field("text").value !== state.file.text;

/** @typedef {"opened" | "edited" | "checked" | "snapshot"} Topic */

const topics = new EventTarget();

/** @param {Topic} topic */
export const tell = (topic) => topics.dispatchEvent(new Event(topic));

/**
 * The listener has begun by the time that tell returns.
 * @param {Topic} topic
 * @param {() => unknown} listener
 */
export const hear = (topic, listener) => topics.addEventListener(topic, () => new Promise((resolve) => resolve(listener())).catch(complain));

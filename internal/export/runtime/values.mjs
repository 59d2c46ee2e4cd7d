// The spec language's values and functions. Each function that a spec can name has that name here.
import crypto from "node:crypto";
import { session } from "./session.mjs";

/** Returns a value with one spelling for all texts that look alike: accents composed, usual spaces and hyphens, nothing undrawn. */
export function plain(value) {
  if (typeof value === "string") {
    return value.replace(/[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202c\u2060\u2066-\u2069\ufeff]/g, "").replace(/\p{Zs}/gu, " ").replace(/[\u2010\u2011]/g, "-").normalize();
  }
  if (Array.isArray(value)) return value.map(plain);
  if (value?.isWidget === true) return value.label;
  if (value && typeof value === "object") return Object.fromEntries(Object.entries(value).map(([key, field]) => [plain(key), plain(field)]).sort(([a], [b]) => (a < b ? -1 : 1)));
  return value === 0 ? 0 : value;
}

/** Returns a text, or each of a list, as a page would show it. */
export function collapsed(value) {
  return Array.isArray(value) ? value.map(collapsed) : plain(value).replace(/\s+/g, " ").trim();
}

export function same(a, b) {
  return JSON.stringify(plain(a)) === JSON.stringify(plain(b));
}

export function fail(message) {
  throw new Error(message);
}

/** Keeps JavaScript from counting with what is not there. */
export function present(value) {
  return value ?? fail("a value is nil where a number or a text is needed");
}

export function isIn(value, container) {
  if (Array.isArray(container)) return container.some((item) => same(item, value));
  return container !== null && Object.hasOwn(plain(container), plain(string(value)));
}

export function between(value, from, to) {
  return Number.isInteger(value) && from <= value && value <= to;
}

export function range(from, to) {
  return Array.from({ length: Math.max(to - from + 1, 0) }, (_, index) => from + index);
}

function position(list, index) {
  return between(index, -list.length, list.length - 1) ? (index + list.length) % list.length : fail(`the index ${index} is outside a list of ${list.length}`);
}

/** Returns an item of a list, or a field of a record. */
export function member(owner, key) {
  if (typeof owner !== "object" || owner === null) fail(`${JSON.stringify(owner)} has no ${key}`);
  if (Array.isArray(owner)) return owner[position(owner, key)];
  return Object.entries(owner).find(([name]) => same(name, string(key)))?.[1] ?? null;
}

/** Returns a copy with a value at the end of a path. */
export function stored(owner, [key, ...rest], value) {
  if (key === undefined) return value;
  const inner = rest.length > 0 ? stored(member(owner, key), rest, value) : value;
  return Array.isArray(owner) ? owner.map((item, index) => (index === position(owner, key) ? inner : item)) : { ...owner, [key]: inner };
}

export function slice(value, from, to) {
  return typeof value === "string" ? [...value].slice(from, to).join("") : value.slice(from, to);
}

export function len(value) {
  return (typeof present(value) === "string" ? [...value] : Object.keys(value)).length;
}

export function string(value) {
  if (typeof value === "number") return (value + 0).toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 21 });
  if (Array.isArray(value)) return `[${value.map(string).join(" ")}]`;
  return value === null ? "<nil>" : String(value);
}

export function int(value) {
  return /^[-+]?\d+$/.test(value) || Number.isFinite(value) ? Math.trunc(Number(value)) : fail(`int(${JSON.stringify(value)}): not a whole number`);
}

export function float(value) {
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(value) ? Number(value) : fail(`float(${JSON.stringify(value)}): not a number`);
}

export function fixed(value, places) {
  return value.toFixed(places).replace(/^-(?=[0.]*$)/, "");
}

/** Returns the first number in a text, as people of any country write it. Where it has two readings, the language decides. */
export function number(value, language = session.settings.context.locale ?? session.language) {
  const text = plain(string(value)).replace(/\p{Nd}/gu, (digit) => {
    let zero = digit.codePointAt(0);
    while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
    return String((digit.codePointAt(0) - zero) % 10);
  });
  const from = text.search(/\d|\B\.\d|(?<=^|[ \p{Sc}-]),\d/u);
  if (from < 0) fail(`number(${JSON.stringify(value)}): there is no number in it`);
  const [point, comma] = [[",", "\\.\\d+"], ["\\.", ",\\d+(?!\\d|,\\d)"]].map(([other, fraction]) => {
    const grouped = [other, " ", "['’٬]"].map((gap) => `[1-9]\\d?(?:${gap}\\d\\d)+${gap}\\d{3}|[1-9]\\d{0,2}(?:${gap}\\d{3})+`).join("|");
    const [{ length }, whole, part = "."] = text.slice(from).match(`^((?:${grouped})(?!\\d)|\\d*)(${fraction}|٫\\d+)?`);
    return { length, written: `0${whole.replace(/\D/g, "")}.${part.slice(1)}` };
  });
  const usesComma = () => /^[a-z]{2,3}\b/i.test(language) && (0.5).toLocaleString(language.replace("_", "-").match(/^[a-z]+(-[a-z]{2}\b)?/i)[0]).includes(",");
  const { length, written } = comma.length > point.length || (comma.length === point.length && usesComma()) ? comma : point;
  const before = text.slice(0, from);
  const isSwiss = !written.endsWith(".") && Intl.supportedValuesOf("currency").includes(before.match(/\b([A-Z]{3})[-−]$/)?.[1]);
  const isNegative = isSwiss || /(?:^|[^\p{L}\p{N}])[-−–](?:[A-Z]{0,3}\p{Sc} ?|[A-Z]{3} )?$/u.test(before);
  return Number(written + (text.slice(from + length).match(/^e[-+]\d{1,3}\b/i)?.[0] ?? "")) * (isNegative ? -1 : 1);
}

export function env(name, otherwise) {
  return process.env[name] ?? otherwise ?? fail(`the environment variable ${name} is not set`);
}

export function secret(name) {
  return process.env[name] || fail(`the environment variable ${name} is not set`);
}

/** Returns a text that is fixed within a test, and differs in the next. */
export function unique() {
  return (session.unique ??= `u${crypto.randomBytes(5).toString("hex").slice(1)}`);
}

/** Returns the one-time code for a key in base32 or an otpauth address. */
export async function totp(key) {
  const given = key.trim().startsWith("otpauth:") ? Object.fromEntries(new URL(key.trim()).searchParams) : { secret: key };
  const { digits = 6, period = 30, algorithm = "sha1" } = given;
  const bits = [...given.secret.toUpperCase().replace(/[-=\s]/g, "")].map((letter) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0"));
  const bytes = Buffer.from(bits.join("").match(/.{8}/g).map((byte) => parseInt(byte, 2)));
  // A code that is about to end would be refused.
  const left = period * 1000 - (Date.now() % (period * 1000));
  if (left < Math.min(3000, period * 500)) await new Promise((resolve) => setTimeout(resolve, left + 50));
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 1000 / period)));
  const hash = crypto.createHmac(algorithm, bytes).update(counter).digest();
  return String(hash.readUInt32BE(hash.at(-1) & 15) & 0x7fffffff).padStart(10, "0").slice(-digits);
}

export async function map(list, body) {
  const results = [];
  for (const [index, item] of list.entries()) results.push(await body(item, index));
  return results;
}

export async function filter(list, holds) {
  const held = await map(list, holds);
  return list.filter((_, index) => held[index]);
}

export async function findIndex(list, holds) {
  for (const [index, item] of list.entries()) if (await holds(item, index)) return index;
  return null;
}

export async function findLastIndex(list, holds) {
  for (let index = list.length - 1; index >= 0; index--) if (await holds(list[index], index)) return index;
  return null;
}

export async function find(list, holds) {
  return list[await findIndex(list, holds)] ?? null;
}

export async function findLast(list, holds) {
  return list[await findLastIndex(list, holds)] ?? null;
}

export async function any(list, holds) {
  return (await findIndex(list, holds)) !== null;
}

export async function none(list, holds) {
  return !(await any(list, holds));
}

export async function all(list, holds) {
  return none(list, async (item, index) => !(await holds(item, index)));
}

export async function count(list, holds = (item) => item) {
  return (await filter(list, holds)).length;
}

export async function one(list, holds) {
  return (await count(list, holds)) === 1;
}

export async function sum(list, body = (item) => item) {
  return (await map(list, body)).reduce((total, item) => total + present(item), 0);
}

export async function reduce(list, body, ...start) {
  let total = start.length > 0 ? start[0] : member(list, 0);
  for (let index = 1 - start.length; index < list.length; index++) total = await body(list[index], index, total);
  return total;
}

export async function groupBy(list, body) {
  const names = (await map(list, body)).map(string);
  return Object.fromEntries(names.map((name) => [name, list.filter((_, index) => names[index] === name)]));
}

function ordered(list, ranks, order) {
  const compare = (a, b) => (typeof a === "string" ? Buffer.compare(Buffer.from(a), Buffer.from(b)) : a - b);
  return indices(list).sort((a, b) => compare(ranks[a], ranks[b]) * (order === "desc" ? -1 : 1)).map((index) => list[index]);
}

export async function sortBy(list, body, order) {
  return ordered(list, await map(list, body), order);
}

export const sort = (list, order) => ordered(list, list, order);

export const indices = (list) => [...list.keys()];

export const append = (list, item) => [...list, item];

export const without = (list, index) => [...list.slice(0, position(list, index)), ...list.slice(position(list, index) + 1)];

export const merge = (...records) => Object.assign({}, ...records);

export const uniq = (list) => list.filter((item, index) => list.findIndex((other) => same(item, other)) === index);

export const first = (list) => list[0] ?? null;

export const last = (list) => list.at(-1) ?? null;

export const get = (owner, key) => (Array.isArray(owner) ? owner.at(key) : owner && member(owner, key)) ?? null;

export const take = (list, length) => list.slice(0, length);

export const reverse = (list) => [...list].reverse();

export const concat = (...lists) => lists.flat();

export const flatten = (list) => list.flat(Infinity);

export const keys = (record) => sort(Object.keys(record));

export const values = (record) => keys(record).map((key) => record[key]);

export const toPairs = (record) => keys(record).map((key) => [key, record[key]]);

export const fromPairs = (pairs) => Object.fromEntries(pairs);

export const abs = (value) => Math.abs(present(value));

export const ceil = (value) => Math.ceil(present(value));

export const floor = (value) => Math.floor(present(value));

export const round = (value) => Math.sign(present(value)) * Math.round(Math.abs(value));

const numbersIn = (given) => (flatten(given).length > 0 ? flatten(given).map(present) : fail("the list is empty"));

export const max = (...given) => Math.max(...numbersIn(given));

export const min = (...given) => Math.min(...numbersIn(given));

export const mean = (...given) => numbersIn(given).reduce((total, item) => total + item) / flatten(given).length;

export function median(...given) {
  const sorted = sort(numbersIn(given));
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const upper = (text) => [...text].map((letter) => (len(letter.toUpperCase()) === 1 ? letter.toUpperCase() : letter)).join("");

export const lower = (text) => [...text].map((letter) => [...letter.toLowerCase()][0]).join("");

export function trim(text, signs) {
  if (signs === undefined) return text.trim();
  const stays = [...text].map((letter) => !signs.includes(letter));
  return stays.includes(true) ? slice(text, stays.indexOf(true), stays.lastIndexOf(true) + 1) : "";
}

export const contains = (text, piece) => plain(text).includes(plain(piece));

export const hasPrefix = (text, piece) => plain(text).startsWith(plain(piece));

export const hasSuffix = (text, piece) => plain(text).endsWith(plain(piece));

export const trimPrefix = (text, piece = " ") => (hasPrefix(text, piece) ? plain(text).slice(plain(piece).length) : text);

export const trimSuffix = (text, piece = " ") => (hasSuffix(text, piece) ? plain(text).slice(0, plain(text).length - plain(piece).length) : text);

export function split(text, gap, most = -1) {
  const pieces = gap === "" ? [...text] : plain(text).split(plain(gap));
  if (most < 0 || pieces.length <= most) return pieces;
  return most === 0 ? [] : [...pieces.slice(0, most - 1), pieces.slice(most - 1).join(gap)];
}

export const splitAfter = (text, gap, most) => split(text, gap, most).map((piece, index, pieces) => (index < pieces.length - 1 ? piece + gap : piece));

export const replace = (text, piece, other, most = -1) => (piece === "" ? fail("replace needs a text to look for") : split(text, piece, most < 0 ? -1 : most + 1).join(other));

export const repeat = (text, times) => text.repeat(times);

export const join = (list, gap = "") => list.join(gap);

export const indexOf = (text, piece) => (contains(text, piece) ? len(plain(text).slice(0, plain(text).indexOf(plain(piece)))) : -1);

export const lastIndexOf = (text, piece) => (contains(text, piece) ? len(plain(text).slice(0, plain(text).lastIndexOf(plain(piece)))) : -1);

export const fromJSON = (text) => JSON.parse(text);

export const toBase64 = (text) => Buffer.from(text).toString("base64");

export const fromBase64 = (text) => Buffer.from(text, "base64").toString();

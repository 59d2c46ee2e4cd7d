// Widgets: how they are found, and their properties.
import { appNamed, interrupted, session, tabOf, unlessDialog } from "./session.mjs";
import { inspect, through } from "./inpage.mjs";
import { collapsed, fail, map, member, plain, string } from "./values.mjs";

export function quoted(text) {
  return string(text).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** Writes a value so that it is data anywhere in a CSS selector. */
export function inCSS(value) {
  return [...string(value)].map((letter) => `\\${letter.codePointAt(0).toString(16).padStart(6, "0")} `).join("");
}

/** Matches a name however it is spelt: with composed or decomposed accents, and with any hyphen or mark of direction. */
function spellings(name) {
  const undrawn = "[\\u00ad\\u061c\\u200b\\u200e\\u200f\\u202a-\\u202c\\u2060\\u2066-\\u2069\\ufeff]*";
  const letters = [...collapsed(name)].map((letter) => (letter === "-" ? "[-\\u2010\\u2011]" : `(?:${quoted(letter)}|${quoted(letter.normalize("NFD"))})`));
  return ["", ...letters, ""].join(undrawn);
}

/** Playwright's getByRole for a whole name. It also finds what shows but is aria-hidden, and a name that CSS decorates. */
export function getByRole(role, name) {
  const matching = (scope, pattern) => {
    const found = scope.getByRole(role, { name: pattern }).or(scope.getByRole(role, { name: pattern, includeHidden: true }));
    return role === "button" ? found.or(scope.locator("summary:not([role])", { hasText: pattern })) : found;
  };
  if (typeof name !== "string") return { find: (scope) => matching(scope, name) };
  return {
    find: (scope) => matching(scope, new RegExp(`^\\s*${spellings(name)}\\s*$`)),
    findDecorated: (scope) => through(matching(scope, new RegExp(`^[^\\w]*${spellings(name)}[^\\w]*$`)), "decorated"),
  };
}

/** Finds the innermost elements with this whole text, as it is drawn. */
export function getByText(text) {
  return { find: (scope) => through(scope, "text", text.source ?? `^${quoted(collapsed(text))}$`, "u") };
}

export function getById(id) {
  return { find: (scope) => through(scope, "id", id.source ?? `^${quoted(plain(id))}$`, "u") };
}

/** Finds by CSS. Within a widget, the selector may also speak of that widget and of what is around it. */
export function locator(selector) {
  return { find: (scope) => (scope.childFrames ? scope.locator(`css=${selector}`) : through(scope, "css", selector)) };
}

/** At most one visible element, in any frame of the tab in front. The first of the selectors that matches anything counts. */
export function widget(name, selectors, parts = {}, app) {
  return refer({ name, selectors, parts, app });
}

/** Every visible match, in the order of the page. */
export function list(name, selectors, parts = {}, app) {
  return refer({ name, selectors, parts, app, isList: true });
}

/** The tab in front, with its url, title, dialog and download. */
export function page(name, app) {
  return refer({ name, app, isPage: true });
}

function refer(declared, parent, index) {
  const self = { ...declared, isWidget: true, parent, index, app: parent ? parent.app : declared.app, root: parent?.root ?? declared.name };
  self.label = `${parent ? `${parent.label}.` : ""}${declared.name}${index === undefined ? "" : `[${index}]`}`;
  self.isColumn = Boolean((declared.isList && index === undefined) || parent?.isColumn);
  self.at = (place) => refer(declared, parent, place ?? fail(`${self.label} has no item nil`));
  self.within = (outer) => refer(declared, outer);
  self.part = (name, ...rest) => (rest.length > 0 ? declared.parts[name](...rest) : declared.parts[name]).within(self);
  self.all = async () => {
    const owners = parent?.isColumn ? await parent.all() : [parent];
    return (await map(owners, async (owner) => {
      const inner = refer(declared, owner);
      return declared.isList ? Array.from({ length: await read(inner, "length") }, (_, place) => inner.at(place)) : [inner];
    })).flat();
  };
  self.read = (property, argument) => read(self, property, argument);
  return self;
}

/** Returns a frame or a part of one, and the visible frames in it. */
async function scopesIn(scope) {
  const handles = await through(scope.locator("iframe, frame"), "visible").elementHandles();
  const frames = (await Promise.all(handles.map((handle) => handle.contentFrame()))).filter((frame) => frame?.url());
  return [scope, ...(await map(frames, scopesIn)).flat()];
}

/** Returns a locator for each visible match. */
export async function search(outer, selectors, narrow = (found) => found) {
  const scopes = await scopesIn(outer);
  for (const find of [...selectors.map((selector) => selector.find), ...selectors.flatMap((selector) => selector.findDecorated ?? [])]) {
    const matches = (await map(scopes, async (scope) => {
      const found = narrow(through(find(scope), "visible"));
      const length = await found.count();
      return Array.from({ length }, (_, index) => Object.assign(length === 1 ? found : found.nth(index), { among: found }));
    })).flat();
    if (matches.length > 0) return matches;
  }
  return [];
}

/** Returns the locators of a column, or one for any other widget. One that is absent is null. */
export async function resolve(subject) {
  const tab = tabOf(appNamed(subject.app));
  if (subject.isPage) return [tab.locator(":root").first()];
  return (await map(subject.parent ? await resolve(subject.parent) : [tab.mainFrame()], async (outer) => {
    let matches = outer ? await search(outer, subject.selectors) : [];
    if (subject.isList) return subject.index === undefined ? matches : [matches.at(subject.index) ?? null];
    if (matches.length > 1) matches = await search(outer, subject.selectors, (found) => through(found, "inFront"));
    return matches.length > 1 ? fail(`${subject.label} matches ${matches.length} elements`) : [matches[0] ?? null];
  })).flat();
}

/** Reads the role and the name as Playwright works them out. */
async function accessible(found) {
  const line = (await found.ariaSnapshot({ timeout: session.settings.timeout })).split("\n")[0];
  const [, role = "generic", name = '""'] = (line.startsWith("- '") ? line.replaceAll("''", "'") : line).match(/^- '?(?!text:)(\w+)(?: ("(?:\\.|[^"\\])*"|\/.*\/))?/) ?? [];
  const isOwn = role !== "generic" && (await found.and(found.page().getByRole(role)).count()) > 0;
  return isOwn ? { role, name: collapsed(name.startsWith('"') ? JSON.parse(name) : name) } : { role: "generic", name: (await found.getAttribute("aria-label")) ?? "" };
}

async function readNow(subject, property, argument) {
  const app = appNamed(subject.app);
  if (subject.isPage && property === "title") return plain(await tabOf(app).title());
  const found = await resolve(subject);
  if (property === "length") return found.length;
  const readings = await map(found, async (one) => {
    if (!one) return ["text", "value", "name", "role", "attr"].includes(property) ? "" : false;
    if (property === "name" || property === "role") return (await accessible(one))[property];
    const [reading] = await inspect(one, "read", property, argument);
    session.language = (reading ?? fail(`${subject.label} left the page while it was read`))[1];
    return plain(reading[0]);
  });
  return subject.isColumn ? readings : readings[0];
}

export const labelOf = (subject, property, argument) => `${subject.label}.${property}${argument === undefined ? "" : `(${JSON.stringify(argument)})`}`;

/** Returns a property, or a list of them for a column. A page that shows a dialog cannot be read, so its last answer stands. */
async function read(subject, property, argument) {
  const [app, label] = [appNamed(subject.app), labelOf(subject, property, argument)];
  const outside = { url: () => tabOf(app).url(), dialog: () => plain(app.dialog?.message() ?? ""), download: () => app.download };
  let value = await (subject.isPage && outside[property] ? outside[property]() : unlessDialog(app, () => readNow(subject, property, argument)));
  if (value === interrupted) value = session.known.get(label) ?? fail(`${label} cannot be read while a dialog is open`);
  session.known.set(label, value);
  session.readings.set(label, value);
  return value;
}

/** Takes one step along a path whose kind only the run can tell: to an item, a field, a part or a property. */
export async function step(owner, key, ...rest) {
  if (Array.isArray(owner) && typeof key === "string") return (await map(owner, (item) => step(item, key, ...rest))).flat();
  if (owner?.isWidget !== true) return member(owner, key);
  if (typeof key === "number") return owner.parent?.isColumn ? member(await owner.all(), key) : owner.at(key);
  if (!Object.hasOwn(owner.parts ?? {}, key)) return owner.read(key, ...rest);
  return owner.part(key, ...rest).isColumn ? owner.part(key, ...rest).all() : owner.part(key, ...rest);
}

/** Reports whether anything matches a widget that is no part. */
export async function shows(subject) {
  const app = appNamed(subject.app);
  return Boolean(app.dialog) || (await search(tabOf(app).mainFrame(), subject.selectors)).length > 0;
}

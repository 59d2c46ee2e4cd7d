// The spec's verbs. Each gives real input, and waits for what that sets off.
import fs from "node:fs";
import path from "node:path";
import { appNamed, eventually, fromHere, session, settle, sleep, tabOf, unlessDialog } from "./session.mjs";
import { inspect, through } from "./inpage.mjs";
import { collapsed, fail, map, same, string } from "./values.mjs";
import { getByRole, getByText, resolve, search } from "./widgets.mjs";

/** Says yes to a question before leaving the page, which the spec does not answer itself. */
export async function leaveIfAsked(app) {
  if (app.dialog?.type() === "beforeunload") await answer(app.name, (dialog) => dialog.accept());
}

/** Carries out a gesture on an app, which is given by its name or by one of its widgets. */
async function give(where, gesture, lasting = 0) {
  const app = appNamed(where?.isWidget ? where.app : where);
  await leaveIfAsked(app);
  if (app.dialog) fail(`a dialog is open: ${JSON.stringify(app.dialog.message())}`);
  // A download counts until the next event's first input.
  if (session.isJudged) for (const each of session.apps) each.download = { name: "", text: "", size: 0 };
  session.isJudged = false;
  app.requests.clear();
  app.tabsBefore = app.tabs.length;
  const tab = tabOf(app);
  const work = () => gesture(tab, app).catch((error) => {
    if (where?.isWidget && !error.message.startsWith(where.label)) error.message = `${where.label} cannot be used: ${error.message}`;
    if (!tab.isClosed()) throw error;
  });
  await unlessDialog(app, work, lasting + 3 * session.settings.startup + session.settings.timeout);
  await settle(app);
}

async function locate(subject) {
  return eventually(async () => (await resolve(subject ?? fail("the expression gives no widget")))[0] ?? fail(`${subject.label} matches nothing that is visible`));
}

const aim = async (subject) => through(await locate(subject), "aim");

const modifiersOf = (held) => (held ? keyNames(held).split("+") : []);

/** Spells keys as Playwright does. In "Control+A" the capital names the key, and only Shift makes it one. */
function keyNames(chord) {
  const others = { ctrl: "Control", cmd: "Meta", command: "Meta", option: "Alt", esc: "Escape", return: "Enter", del: "Delete", up: "ArrowUp", down: "ArrowDown", left: "ArrowLeft", right: "ArrowRight" };
  const names = string(chord).split(/(?<!^|\+)\+/).map((name) => (name.length === 1 ? name : (others[name.trim().toLowerCase()] ??
    name.trim().toLowerCase().replace(/^.|(?<=^page|^arrow|^context)./g, (letter) => letter.toUpperCase()))));
  const key = names.pop();
  return [...names, key.length > 1 || names.length === 0 ? key : names.includes("Shift") ? key.toUpperCase() : key.toLowerCase()].join("+");
}

export const click = (subject, held) => give(subject, async () => (await aim(subject)).click({ modifiers: modifiersOf(held) }));

export const doubleclick = (subject, held) => give(subject, async () => (await aim(subject)).dblclick({ modifiers: modifiersOf(held) }));

export const rightclick = (subject, held) => give(subject, async () => (await aim(subject)).click({ button: "right", modifiers: modifiersOf(held) }));

export const hover = (subject) => give(subject, async () => (await aim(subject)).hover());

export const longpress = (subject) => give(subject, async (tab) => {
  const target = await aim(subject);
  await target.hover({ trial: true });
  await (session.settings.context.hasTouch ? touch(tab, [await middleOf(target)], 800) : target.click({ delay: 800 }));
});

async function middleOf(target) {
  const { x, y, width, height } = (await target.boundingBox()) ?? fail("it has left the page");
  return { x: x + width / 2, y: y + height / 2 };
}

export const drag = (source, goal, held) => give(source, async (tab, app) => {
  const [from, to] = [await aim(source), await aim(goal)];
  await to.scrollIntoViewIfNeeded();
  await from.hover();
  const start = await middleOf(from);
  await map(modifiersOf(held), (key) => tab.keyboard.down(key));
  await tab.mouse.down();
  // A page that picks a thing up only after a hold has set a timer for it.
  await settle(app);
  await tab.mouse.move(start.x + 6, start.y + 6);
  await to.evaluate((element) => element.scrollIntoView({ block: "nearest", inline: "nearest" }));
  const end = await middleOf(to);
  await tab.mouse.move(end.x, end.y, { steps: 5 });
  await sleep(100);
  await tab.mouse.up();
  await map(modifiersOf(held), (key) => tab.keyboard.up(key));
});

async function enterText(app, field, text, replaces) {
  const tab = tabOf(app);
  const { kind, wasEmpty, hasFocus } = await field.evaluate((element) => ({ kind: element.type, wasEmpty: element.value === "", hasFocus: element.matches(":focus") }));
  if (["date", "time", "datetime-local", "month", "week", "color", "range"].includes(kind)) return field.fill(text);
  // The field may give way to another at the click, or change its name.
  const frame = await (await field.elementHandle()).ownerFrame();
  if (!hasFocus) {
    await field.click();
    await settle(app);
  }
  const target = (await field.count()) === 1 ? field : frame.locator(":root");
  const chords = (await inspect(target, "readyKeys", replaces, wasEmpty)) ?? fail("it is not a text field that can be changed");
  await map(chords, (chord) => tab.keyboard.press(chord));
  // A code editor would close the brackets and indent the lines that are typed.
  if (replaces && text !== "" && chords.length > 0 && (await inspect(target, "isInCode"))) {
    await settle(app);
    if (await inspect(target, "paste", text)) return;
  }
  if (replaces && text === "" && !wasEmpty) await tab.keyboard.press("Backspace");
  // A long text is pasted but for its end.
  const letters = [...text];
  if (letters.length > 64) await tab.keyboard.insertText(letters.slice(0, -64).join(""));
  await map(letters.slice(-64), (letter) => (/[^\P{Cc}\n]/u.test(letter) ? tab.keyboard.insertText(letter) : tab.keyboard.type(letter)));
}

/** Brings a slider that the page draws to a value by the arrow keys. */
async function slide(app, slider, text) {
  const numberIn = async (name) => parseFloat(await slider.getAttribute(name));
  const goal = text.trim() === "" ? NaN : Number(text);
  if (!Number.isFinite(goal) || goal < (await numberIn("aria-valuemin")) || goal > (await numberIn("aria-valuemax"))) fail(`the slider does not take ${JSON.stringify(text)}`);
  let value = await numberIn("aria-valuenow");
  if (Number.isNaN(value)) fail("the slider does not tell its value");
  await slider.waitForElementState("enabled");
  await slider.focus();
  // The first key shows how long a step is. Steps may differ, so later rounds go half of the way.
  for (let presses = 1; Math.abs(goal - value) > 1e-9; ) {
    const [key, before] = [goal > value ? "ArrowUp" : "ArrowDown", value];
    await map(Array(presses).fill(key), (name) => tabOf(app).keyboard.press(name));
    await settle(app);
    value = await numberIn("aria-valuenow");
    if (!(Math.abs(goal - value) < Math.abs(goal - before))) fail(`${key} takes the slider from ${before} to ${value}, and not to ${goal}`);
    presses = Math.floor(Math.min(Math.max((Math.abs(goal - value) * presses) / Math.abs(value - before) / 2, 1), 200));
  }
}

/** Types each number or word into its own part of a date field. A text with nothing between its numbers goes into the first. */
async function fillSegments(app, parts, text) {
  const texts = text === "" ? parts.map(() => "") : (text.match(/\p{N}+|\p{L}+/gu) ?? []);
  if (texts.length !== 1 && texts.length !== parts.length) fail(`it has ${parts.length} parts, and ${JSON.stringify(text)} has ${texts.length}`);
  for (const [index, piece] of texts.entries()) {
    await enterText(app, parts[index], piece, true);
    // Some parts lose one digit to each key, whatever is selected.
    if (piece === "") await map([...(await inspect(parts[index], "read", "text"))[0][0]], () => tabOf(app).keyboard.press("Backspace"));
  }
}

const typed = (value) => string(value).replaceAll("\r\n", "\n");

export const type = (subject, value) => give(subject, async (_, app) => enterText(app, await locate(subject), typed(value), false));

export const fill = (subject, value) => give(subject, async (_, app) => {
  const [field, text] = [await locate(subject), typed(value)];
  if (await field.evaluate((element) => element.matches("[role=slider]:not(input)"))) return slide(app, await field.elementHandle(), text);
  const parts = await through(field, "segments").all();
  return parts.length > 1 ? fillSegments(app, parts, text) : enterText(app, field, text, true);
});

export const press = (chord, app) => give(app, (tab) => (/^[^ -~]$/u.test(chord) ? tab.keyboard.type(chord) : tab.keyboard.press(keyNames(chord))));

/** Goes to each end of a list that has no scroll bar, until a look finds something. */
async function turnWheel(app, clipper, pages, look) {
  const { mouse } = tabOf(app);
  for (const direction of [1, -1]) {
    for (let turns = 0, before = ""; turns < pages; turns++) {
      const rows = await inspect(clipper, "rowsIn");
      if (rows === "" || rows === before) break;
      before = rows;
      const { x, y, width, height } = await clipper.boundingBox();
      await mouse.move(x + width / 2, y + height / 2);
      await mouse.wheel(0, direction * height * 0.8);
      await settle(app);
      const found = await look();
      if (found) return found;
    }
  }
}

/** Chooses in a native list, or opens one that the page draws, and clicks the option, which it looks for by scrolling and by typing its name. */
export const select = (subject, value) => give(subject, async (tab, app) => {
  const [box, name] = [await locate(subject), string(value)];
  const { options, isOpen } = await box.evaluate((element) => ({
    options: element.matches("select") && [...element.options].map(({ label, value }) => ({ label, value })), isOpen: element.matches("[role=listbox], [aria-expanded=true]"),
  }));
  if (options) {
    const byLabel = options.findIndex(({ label }) => same(collapsed(label), collapsed(name)));
    await box.focus();
    return box.selectOption(byLabel >= 0 ? { index: byLabel } : { value: name });
  }
  const byRole = ["option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem"].map((role) => getByRole(role, name));
  const root = tab.locator(":root");
  const opens = !isOpen && (await search(box, byRole)).length === 0;
  if (opens) {
    await inspect(root, "noteShown");
    await box.click();
    await settle(app);
  }
  const shown = async () => {
    const drawn = [...(await search(box, byRole)), ...(await search(tab.mainFrame(), byRole))];
    // An option with a role may be there only for screen readers, in a box with no area.
    const isReal = (option) => option.evaluate((element) => element.parentElement.offsetHeight > 0 || getComputedStyle(element.parentElement).overflow === "visible");
    return (drawn.length > 0 && (await isReal(drawn[0])) && drawn[0]) || (await search(tab.mainFrame(), [getByText(name)], (found) => through(found, "freshRow"))).at(-1);
  };
  const leaf = async (pages) => {
    let found = await shown();
    for (let turns = 0; !found && turns < pages && ((await inspect(root, "scrollLists", turns === 0)) || turns === 0); turns++) {
      await settle(app);
      found = await shown();
    }
    return found || turnWheel(app, through(root, "clipper", opens), pages, shown);
  };
  const [filterField] = [...(await through(box, "filterField", false).all()), ...(opens ? await through(root, "filterField", true).all() : [])];
  const [fewPages, mostPages] = [8, 2000];
  let option = await leaf(filterField ? fewPages : mostPages);
  if (!option && filterField) {
    await enterText(app, filterField, name, true);
    await settle(app);
    option = await leaf(mostPages);
  }
  await (option ?? (await eventually(async () => (await shown()) ?? fail(`${subject.label} has no option ${JSON.stringify(name)}`)))).click();
});

export const upload = (subject, ...place) => give(subject, async (tab) => {
  const [target, file] = [await aim(subject), fromHere(...place)];
  // Playwright does not see showOpenFilePicker, so the page gets one that answers at once.
  const picked = target.evaluate((_, [name, content]) => new Promise((resolve) => {
    const getFile = async () => new File([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))], name);
    window.showOpenFilePicker = async () => (resolve(), [{ kind: "file", name, getFile }]);
  }), [path.basename(file), fs.readFileSync(file, "base64")]).catch(() => new Promise(() => {}));
  const chosen = tab.waitForEvent("filechooser").then((chooser) => chooser.setFiles(file));
  await Promise.all([Promise.race([chosen, picked]), target.click()]);
});

/** Returns the middle of what shows of a widget, and how far one scroll of it goes. */
async function reachOf(tab, subject, direction) {
  const size = tab.viewportSize();
  let box = { x: 0, y: 0, ...size };
  if (!subject.isPage) {
    await (await locate(subject)).scrollIntoViewIfNeeded();
    box = await (await locate(subject)).boundingBox();
  }
  const [left, top, right, bottom] = [Math.max(box.x, 0), Math.max(box.y, 0), Math.min(box.x + box.width, size.width), Math.min(box.y + box.height, size.height)];
  const [across, down] = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] }[direction];
  return { x: (left + right) / 2, y: (top + bottom) / 2, dx: across * (right - left) * 0.8, dy: down * (bottom - top) * 0.8 };
}

export const scroll = (subject, direction) => give(subject, async (tab) => {
  const { x, y, dx, dy } = await reachOf(tab, subject, direction);
  await tab.mouse.move(x, y);
  await tab.mouse.wheel(dx, dy);
  await sleep(200);
});

/** Moves a finger over some points. It needs Chromium. */
async function touch(tab, points, rest = 0) {
  const devTools = await tab.context().newCDPSession(tab);
  await map(points, (point, index) => devTools.send("Input.dispatchTouchEvent", { type: index === 0 ? "touchStart" : "touchMove", touchPoints: [point] }));
  await sleep(rest);
  await devTools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

export const swipe = (subject, direction) => give(subject, async (tab) => {
  const { x, y, dx, dy } = await reachOf(tab, subject, direction);
  const stretch = Math.max(120 / Math.abs(dx + dy), 1);
  await touch(tab, [0, 0.2, 0.4, 0.6, 0.8, 1].map((part) => ({ x: x - dx / 2 + dx * stretch * part, y: y - dy / 2 + dy * stretch * part })));
});

export const tap = (x, y) => give(undefined, (tab) => tab.mouse.click(x, y));

export const stroke = (x, y, toX, toY) => give(undefined, async (tab) => {
  await tab.mouse.move(x, y);
  await tab.mouse.down();
  await tab.mouse.move(toX, toY, { steps: 2 });
  await tab.mouse.up();
});

/** A page that cannot be loaded shows as the browser's error page, and the assertions judge that. */
const travel = (going) => going.catch((error) => (/net::|NS_|Download is starting/.test(error.message) ? null : Promise.reject(error)));

export const visit = (address, app) => give(app, (tab, { url }) => travel(tab.goto(new URL(address, url).href, { waitUntil: "commit" })));

export const reload = (app) => give(app, (tab) => travel(tab.reload({ waitUntil: "commit" })));

/** Does nothing on the first page. It needs Chromium to tell. */
export const back = (app) => give(app, async (tab) => {
  const { currentIndex, entries } = await (await tab.context().newCDPSession(tab)).send("Page.getNavigationHistory");
  if (currentIndex > 0 && entries[currentIndex - 1].url !== "about:blank") await travel(tab.goBack({ waitUntil: "commit" }));
});

export const rotate = (app) => give(app, (tab) => tab.setViewportSize({ width: tab.viewportSize().height, height: tab.viewportSize().width }));

export const closetab = (app) => give(app, async (tab, { tabs }) => (tabs.length > 1 ? tab.close() : fail("this is the only tab")));

async function answer(name, reply) {
  const app = appNamed(name);
  const dialog = await eventually(() => app.dialog ?? fail("no dialog is open"));
  app.dialog = null;
  await reply(dialog);
  await settle(app);
}

export const accept = (text, app) => answer(app, (dialog) => dialog.accept(text === undefined ? dialog.defaultValue() : string(text)));

export const dismiss = (app) => answer(app, (dialog) => dialog.dismiss());

export async function wait(milliseconds) {
  await (session.settings.skipsTime ? map(session.apps, (app) => unlessDialog(app, () => app.context.clock.runFor(milliseconds), 60_000)) : sleep(milliseconds));
  await map(session.apps, (app) => settle(app));
}

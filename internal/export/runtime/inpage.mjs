// What the test asks of a document.

/** Runs in the page. It reads an element's properties, and is also the selector engine for what no built-in locator finds. */
export function inPage() {
  const plain = (text) => text.replace(/[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202c\u2060\u2066-\u2069\ufeff]/g, "").replace(/[\u2010\u2011]/g, "-").replace(/\s+/g, " ").trim().normalize();
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
  const childrenOf = (node) => [...(node.assignedNodes?.().length > 0 ? node.assignedNodes() : (node.shadowRoot ?? node).childNodes)];
  const inside = (node) => childrenOf(node).filter((child) => child instanceof Element).flatMap((child) => [child, ...inside(child)]);
  const around = (element) => (element ? [element, ...around(parentOf(element))] : []);
  const is = (element, name) => element.getAttribute(name)?.toLowerCase() === "true";
  const isTicked = (element) => element.matches("input[type=checkbox i], input[type=radio i]");
  const isField = (element) => element.matches("textarea") || (element.matches("input") && ["text", "search", "email", "url", "tel", "number", "date", "time", "datetime-local", "month", "week"].includes(element.type));
  const isDisplayed = (element) => element.checkVisibility({ visibilityProperty: true });
  const hasBox = (element) => isDisplayed(element) && element.getBoundingClientRect().width * element.getBoundingClientRect().height > 0;
  const labelOf = (element) => isTicked(element) && [...element.labels].find(hasBox);
  const isVisible = (element) => hasBox(element) || Boolean(labelOf(element));
  const focus = (root = document) => (root.activeElement?.shadowRoot?.activeElement ? focus(root.activeElement.shadowRoot) : root.activeElement);
  const cases = { uppercase: (text) => text.toUpperCase(), lowercase: (text) => text.toLowerCase(), capitalize: (text) => text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase()) };
  const drawn = new Map();
  function draw(element) {
    if (drawn.has(element)) return drawn.get(element);
    const style = element.ownerDocument.defaultView.getComputedStyle(element);
    if (style.display !== "contents" && !element.checkVisibility()) return "";
    const shows = style.visibility === "visible" && !element.matches("textarea, iframe, canvas, video, audio, object, progress, meter, select, title, desc, details:not([open])");
    const parts = childrenOf(element).map((child) => (child.nodeType === 1 ? draw(child) : child.nodeType === 3 && shows ? (cases[style.textTransform] ?? String)(child.data) : ""));
    if (element.matches("select") && !element.multiple && element.size < 2) parts.splice(0, Infinity, element.selectedOptions[0]?.label ?? "");
    if (element.matches("input[type=button i], input[type=submit i], input[type=reset i]")) parts.push(element.getAttribute("value") ?? { submit: "Submit", reset: "Reset" }[element.type] ?? "");
    if (element.contentDocument?.body) parts.push(draw(element.contentDocument.body));
    const flows = /^(inline|contents|ruby)/.test(style.display) && !element.matches("br, select");
    return drawn.set(element, flows ? parts.join("") : ` ${parts.join("")} `).get(element);
  }
  const pathOf = (element) => {
    if (!parentOf(element)) return location.pathname;
    if (element.id) return `${element.localName}#${element.id}`;
    const like = childrenOf(parentOf(element)).filter((other) => other.localName === element.localName && other.classList[0] === element.classList[0]);
    return `${pathOf(parentOf(element))} ${element.localName}.${element.classList[0]}:${like.indexOf(element)}/${like.length}`;
  };
  const rowTags = "li, tr, article, [role=listitem], [role=row], [role=option], [role=treeitem], [role=article]";
  const listTags = "ul, ol, menu, table, tbody, [role=list], [role=listbox], [role=table], [role=rowgroup], [role=grid], [role=tree], [role=treegrid], [role=feed], [role=log]";
  const landmarks = (container, rows) => inside(container).filter((element) => element.matches("a, button, input, select, textarea, h1, h2, h3, h4, h5, h6, [role=button], [role=heading]") && isVisible(element) && !rows.some((row) => row.contains(element)))
    .map((element) => element.localName + plain(draw(element)).replace(/\d/g, ""));
  const properties = {
    visible: () => true,
    enabled: (element) => !element.matches(":disabled") && !(element.localName.includes("-") && element.hasAttribute("disabled")) &&
      !(element.matches("a, button, input, select, textarea, [role], [tabindex]") ? around(element) : [element]).some((outer) => is(outer, "aria-disabled")),
    focused: (element) => element === focus() && element !== document.body,
    checked: (element) => (isTicked(element) ? element.checked : is(element, "aria-checked") || is(element, "aria-pressed")),
    selected: (element) => (element.matches("option") && element.selected) || is(element, "aria-selected"),
    expanded: (element) => is(element, "aria-expanded") || element.matches("details[open], details[open] > summary"),
    text: (element) => plain(isField(element) ? element.value : draw(element)),
    value(element) {
      if (isTicked(element)) return element.getAttribute("value") ?? "";
      if (element.matches("input, textarea, select, option, output, progress, meter")) return String(element.value).replace(/^C:\\fakepath\\/, "");
      return element.isContentEditable && !parentOf(element).isContentEditable ? element.innerText.replace(/\n$/, "") : (element.getAttribute("aria-valuenow") ?? "");
    },
    attr: (element, name) => element.getAttribute(name) ?? "",
    language: (element) => around(element).find((outer) => outer.hasAttribute("lang"))?.getAttribute("lang") ?? "",
    decoration: (element) => [element, ...(element.labels ?? [])].flatMap((outer) => [outer, ...inside(outer)])
      .some((inner) => ["::before", "::after"].some((pseudo) => /"\s*\S.*"/.test(getComputedStyle(inner, pseudo).content))),
  };
  const isFresh = (element) => !window[Symbol.for("shown")]?.has(element);
  const isKeyCatcher = (element) => Boolean(element.editContext) || (element.matches("textarea") && Math.min(element.offsetWidth, element.offsetHeight) < 12);
  const isCode = (field, target) => isKeyCatcher(field) || (field.isContentEditable && !field.spellcheck && is(field, "aria-multiline") && !(field !== target && field.contains(target)));
  const finders = {
    visible: (root) => [root].filter(isVisible),
    decorated: (root) => [root].filter(properties.decoration),
    text(root, source, flags) {
      const found = inside(root).filter((element) => isVisible(element) && plain(draw(element)) !== "" && new RegExp(source, flags).test(plain(draw(element))));
      return found.filter((element, index) => !around(found[index + 1]).includes(element));
    },
    id: (root, source, flags) => inside(root).filter((element) => element.hasAttribute("id") && new RegExp(source, flags).test(element.id.normalize())),
    css: (root, selector) => inside(root).filter((element) => element.matches(selector)),
    inFront(root) {
      const modal = inside(document).filter((element) => (element.matches("dialog:modal") || is(element, "aria-modal")) && isVisible(element));
      const top = around(focus()).find((outer) => modal.includes(outer)) ?? modal.at(-1);
      return [root].filter(() => !top || around(root).includes(top));
    },
    // A person ticks a box that is styled away by its label.
    aim(root) {
      const { x, y, width, height } = root.getBoundingClientRect();
      return [(root.getRootNode().elementFromPoint(x + width / 2, y + height / 2) !== root && labelOf(root)) || root];
    },
    // A text that is a marked part of a longer one is no option.
    freshRow: (root) => [root].filter(() => isFresh(root) && plain(draw(around(root).find((outer) => !/^(inline|contents)/.test(getComputedStyle(outer).display)))) === plain(draw(root))),
    // The parts of a date field, from their group or from the input beside them that carries the value.
    segments: (root) => inside(root.matches("input") && is(root, "aria-hidden") ? parentOf(root) : root)
      .filter((element) => element.matches("[role=spinbutton], input[type=number i]:not([role])") && isVisible(element) && properties.enabled(element)),
    filterField: (root, mustBeFresh) => [root, ...inside(root)]
      .filter((element) => isField(element) && isVisible(element) && !element.readOnly && properties.enabled(element) && (!mustBeFresh || isFresh(element))).slice(0, 1),
    // The box that hides most of a list with no scroll bar.
    clipper(root, mustBeFresh) {
      const hidden = (element) => element.scrollHeight - element.clientHeight;
      const isOfList = (element) => (mustBeFresh ? isFresh(element) : around(element).some((outer) => outer.matches("[role=listbox], [role=menu], [role=tree]")));
      return inside(root).filter((element) => isOfList(element) && isVisible(element) && /hidden|clip/.test(getComputedStyle(element).overflowY))
        .sort((one, other) => hidden(other) - hidden(one) || other.clientHeight - one.clientHeight).slice(0, 1);
    },
  };
  const queryAll = (root, body) => {
    const [name, ...rest] = JSON.parse(decodeURIComponent(atob(body)));
    drawn.clear();
    return finders[name](root, ...rest);
  };
  return {
    queryAll,
    query: (root, body) => queryAll(root, body)[0],
    read: (elements, name, argument) => elements.map((element) => [properties[name](element, argument), properties.language(element)]),
    noteShown: () => void (window[Symbol.for("shown")] = new WeakSet(inside(document).filter(isVisible))),
    /** Says where a widget is, or the container of some rows. */
    placeOf(elements, areRows) {
      const row = (elements.length === 1 && elements[0].closest(rowTags)) || elements[0];
      const place = areRows ? around(parentOf(row)).find((outer) => around(elements.at(-1)).includes(outer)) : elements[0];
      return place && { path: pathOf(place), beside: landmarks(place, elements) };
    },
    /** Lists the displayed places that are empty or are lists, and the wanted one whatever it holds. */
    places: (_, wanted) => inside(document).filter(isDisplayed).flatMap((element) => {
      const [isEmpty, isList] = [plain(draw(element)) === "" && !inside(element).some(isVisible), element.matches(listTags)];
      return isEmpty || isList || (wanted && pathOf(element) === wanted) ? [{ path: pathOf(element), isEmpty, isList, beside: isEmpty || isList ? [] : landmarks(element, []) }] : [];
    }),
    /** Readies the focused field for keys, and returns those that select its text or go to its end. */
    readyKeys([target], replaces, wasEmpty) {
      const field = focus();
      if (isCode(field, target) || (field.matches("textarea") && field !== target)) return [replaces ? "ControlOrMeta+a" : "ControlOrMeta+End"];
      if (field.readOnly || !(field.matches("input, textarea") || field.isContentEditable)) return (replaces && field.role !== "spinbutton") || field.readOnly ? null : [];
      // A mask has drawn its pattern, and put the caret at the first gap.
      if (wasEmpty && field.value) return [];
      if (field.isContentEditable) {
        getSelection().selectAllChildren(target?.isContentEditable ? target : field);
        if (!replaces) getSelection().collapseToEnd();
      } else if (replaces) field.select();
      else if (field.selectionStart === null) return ["End"];
      else field.setSelectionRange(field.value.length, field.value.length);
      return [];
    },
    isInCode: ([target]) => isCode(focus(), target),
    /** Offers a text to the focused editor, and reports whether that took it. */
    paste(_, text) {
      const [clipboardData, event] = [new DataTransfer(), new ClipboardEvent("paste", { bubbles: true, cancelable: true, composed: true })];
      clipboardData.setData("text/plain", text);
      return !focus().dispatchEvent(Object.defineProperty(event, "clipboardData", { value: clipboardData }));
    },
    /** Returns a text that is the same while the same rows of a list are in the same place. */
    rowsIn([clipper]) {
      if (!clipper) return "";
      const rows = new Range();
      rows.selectNodeContents(clipper);
      return `${Math.round(rows.getBoundingClientRect().y - clipper.getBoundingClientRect().y)} ${clipper.textContent}`;
    },
    /** Scrolls the lists that show to their top, or on by most of their height. It reports whether any moved. */
    scrollLists(_, toTop) {
      const lists = inside(document).filter((element) => isVisible(element) && element.scrollHeight > element.clientHeight + 1 && !element.matches("html, body") && isFresh(element));
      return lists.filter((element) => element.scrollTop !== ((element.scrollTop = toTop ? 0 : element.scrollTop + element.clientHeight * 0.8), element.scrollTop)).length > 0;
    },
  };
}

/** The name under which inPage is a selector engine. Several exported files may share a worker. */
export const engine = `spec${Math.random().toString(36).slice(2)}`;

/** Narrows a locator, or searches in it, by one of inPage's finders. */
export function through(scope, ...finder) {
  return scope.locator(`${engine}=${btoa(encodeURIComponent(JSON.stringify(finder)))}`);
}

/** Calls one of inPage's methods on all that a locator matches now. It asks again if the page has just replaced one of them. */
export async function inspect(scope, method, ...rest) {
  const ask = new Function("elements", "rest", `return elements.every((element) => element.isConnected) && [(${inPage})().${method}(elements, ...rest)]`);
  for (;;) {
    const answer = await scope.evaluateAll(ask, rest);
    if (answer) return answer[0];
  }
}

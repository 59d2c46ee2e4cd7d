/* global createStore */

const store = createStore(new URLSearchParams(location.search).get("fault"));

/**
 * @param {string} selector
 * @param {ParentNode} inside
 */
const part = (selector, inside = document) => /** @type {HTMLInputElement} */ (inside.querySelector(selector));
const tabs = /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll(".filters a"));
const template = /** @type {HTMLTemplateElement} */ (document.querySelector("template"));

/** @param {() => void} change */
const thenDraw = (change) => () => {
  change();
  draw();
};

/**
 * @param {HTMLInputElement} field
 * @param {(text: string) => void} submit
 */
function onEnter(field, submit) {
  field.onkeydown = (event) => {
    if (event.key === "Enter") thenDraw(() => submit(field.value.trim()))();
  };
}

/**
 * @param {Todo} todo
 * @param {boolean} isEdited
 */
function drawRow(todo, isEdited) {
  const row = /** @type {DocumentFragment} */ (template.content.cloneNode(true));
  Object.assign(part(".toggle", row), { checked: todo.done, onchange: thenDraw(() => store.toggle(todo)) });
  Object.assign(part("label", row), { textContent: todo.title, hidden: isEdited, ondblclick: thenDraw(() => store.edit(todo)) });
  onEnter(Object.assign(part(".edit", row), { value: todo.title, hidden: !isEdited }), store.save);
  part(".destroy", row).onclick = thenDraw(() => store.destroy(todo));
  return row;
}

function draw() {
  const { rows, editing, showing, total, left } = store.view();
  part(".todo-list").replaceChildren(...rows.map((todo) => drawRow(todo, todo === editing)));
  part(".edit:not([hidden])")?.focus();
  Object.assign(part(".toggle-all"), { hidden: total === 0, checked: left === 0 });
  part("footer").hidden = total === 0;
  part(".todo-count strong").textContent = String(left);
  part(".todo-count span").textContent = left === 1 ? "item left" : "items left";
  part(".clear-completed").hidden = left === total;
  for (const tab of tabs) tab.classList.toggle("selected", tab.text === showing);
}

onEnter(part(".new-todo"), (title) => {
  if (title) store.add(title);
  part(".new-todo").value = "";
});
part(".toggle-all").onchange = thenDraw(store.toggleAll);
part(".clear-completed").onclick = thenDraw(store.clearDone);
for (const tab of tabs) tab.onclick = thenDraw(() => store.show(tab.text));
draw();

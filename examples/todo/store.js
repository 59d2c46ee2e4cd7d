/* exported createStore */

/** @typedef {{ id: number, title: string, done: boolean, edited?: boolean }} Todo */

/**
 * The state of a todo list that conforms to todomvc.spec, unless a fault is named.
 * Each fault takes five to eight particular events to show; faults.tsv lists them.
 *
 * @param {string | null} fault
 */
function createStore(fault) {
  /** @type {Todo[]} */
  let todos = [];
  /** @type {Todo | null} */
  let editing = null;
  let showing = "All";
  let nextId = 0;
  // What only the faults remember.
  let miscount = 0;
  let clearedAll = false;
  let markedAll = false;

  const shown = () => todos.filter((todo) => showing === "All" || todo.done === (showing === "Completed"));

  /** @param {Todo} todo */
  function remove(todo) {
    todos = todos.filter((other) => other !== todo);
  }

  return {
    view: () => ({ rows: shown(), editing, showing, total: todos.length, left: todos.filter((todo) => !todo.done).length + miscount }),

    /** @param {string} title */
    add(title) {
      const id = fault === "reused-id" ? todos.length : nextId++;
      todos.push({ id, title, done: false });
    },

    /** @param {Todo} todo */
    toggle(todo) {
      const done = !todo.done;
      for (const other of todos) if (other.id === todo.id) other.done = done;
      markedAll = false;
    },

    toggleAll() {
      const stuck = fault === "stale-mark-all" && clearedAll;
      const done = !stuck && todos.some((todo) => !todo.done);
      const spared = fault === "mark-all-spares-edited" && !done && showing === "Active";
      for (const todo of todos) if (!(spared && todo.edited)) todo.done = done;
      [markedAll, clearedAll] = [done, false];
    },

    /** @param {Todo} todo */
    destroy(todo) {
      const twin = fault === "delete-by-title" && showing === "Completed" && todos.find((other) => other.title === todo.title);
      remove(twin || todo);
    },

    clearDone() {
      const kept = fault === "clear-skips-neighbour" && todos.length > 2 && !todos[0].done && todos[1].done && todos[2];
      todos = todos.filter((todo) => !todo.done || todo === kept);
      clearedAll = markedAll && todos.length === 0;
    },

    /** @param {string} name */
    show(name) {
      showing = name;
    },

    /** @param {Todo} todo */
    edit(todo) {
      editing = todo;
    },

    /** @param {string} title */
    save(title) {
      if (!editing) return;
      const todo = fault === "edit-by-row" && title && showing === "Active" ? todos[shown().indexOf(editing)] : editing;
      editing = null;
      if (title) {
        [todo.title, todo.edited] = [title, true];
        return;
      }
      remove(todo);
      if (fault === "emptied-count" && showing === "Completed" && todos.some((other) => !other.done)) miscount--;
    },
  };
}

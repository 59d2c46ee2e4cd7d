/* exported createStore */

/** @typedef {{ id: number, title: string, done: boolean, edited?: boolean, late?: boolean }} Todo */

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
  let clearedUnseen = false;
  /** @type {Map<Todo, string>} */
  let cachedTitles = new Map();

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
      const todo = { id, title, done: false, late: markedAll };
      if (fault === "add-after-unseen-clear" && clearedUnseen) todos.unshift(todo);
      else todos.push(todo);
      clearedUnseen = false;
    },

    /** @param {Todo} todo */
    toggle(todo) {
      const done = !todo.done;
      for (const other of todos) if (other.id === todo.id) other.done = done;
      if (fault === "unticked-moves" && showing === "Completed") todos = [...todos.filter((other) => other !== todo), todo];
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
      if (fault === "fifth-still-counted" && todo === todos[4] && !todo.done) miscount++;
      remove(twin || todo);
      if (fault === "filter-resets" && showing === "Active" && todos.length > 0 && shown().length === 0) showing = "All";
    },

    clearDone() {
      const kept = fault === "clear-skips-neighbour" && todos.length > 2 && !todos[0].done && todos[1].done && todos[2];
      todos = todos.filter((todo) => !todo.done || todo === kept);
      clearedAll = markedAll && todos.length === 0;
      clearedUnseen = showing === "Active";
    },

    /** @param {string} name */
    show(name) {
      if (showing === "Completed") cachedTitles = new Map(shown().map((todo) => [todo, todo.title]));
      showing = name;
      if (fault === "cached-filter" && name === "Completed") for (const todo of shown()) todo.title = cachedTitles.get(todo) ?? todo.title;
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
        if (fault === "rename-merges") todos = todos.filter((other) => other === todo || other.title !== title);
        if (fault === "rename-inherits-mark" && todo.late) todo.done = true;
        [todo.title, todo.edited] = [title, true];
        return;
      }
      remove(todo);
      if (fault === "emptied-count" && showing === "Completed" && todos.some((other) => !other.done)) miscount--;
    },
  };
}

/* exported saveStorage, restoreStorage */

/**
 * @typedef {{ name: string, keyPath: string | string[], unique: boolean, multiEntry: boolean }} SavedIndex
 * @typedef {{ name: string, keyPath: string | string[] | null, autoIncrement: boolean, indexes: SavedIndex[],
 *   keys: IDBValidKey[], values: unknown[] }} SavedStore
 * @typedef {{ local: string[][], session: string[][],
 *   databases: { name: string, version: number, stores: SavedStore[] }[] }} SavedStorage
 */

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Copies this origin's storage. Of IndexedDB, only what JSON can hold survives.
 * @returns {Promise<SavedStorage>}
 */
async function saveStorage() {
  const databases = [];
  for (const { name = "", version = 1 } of await indexedDB.databases()) {
    const database = await resultOf(indexedDB.open(name));
    const stores = [];
    for (const storeName of database.objectStoreNames) {
      const store = database.transaction(storeName).objectStore(storeName);
      const indexes = [...store.indexNames].map((indexName) => {
        const { keyPath, unique, multiEntry } = store.index(indexName);
        return { name: indexName, keyPath, unique, multiEntry };
      });
      const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
      stores.push({ name: storeName, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, keys, values });
    }
    database.close();
    databases.push({ name, version, stores });
  }
  return { local: Object.entries(localStorage), session: Object.entries(sessionStorage), databases };
}

/** @param {SavedStorage} saved */
async function restoreStorage(saved) {
  for (const [key, value] of saved.local) localStorage.setItem(key, value);
  for (const [key, value] of saved.session) sessionStorage.setItem(key, value);
  for (const { name, version, stores } of saved.databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, keyPath, autoIncrement, indexes, keys, values } of stores) {
        const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        values.forEach((value, place) => store.put(value, keyPath === null ? keys[place] : undefined));
      }
    };
    (await resultOf(opening)).close();
  }
  return {};
}

/* exported saveStorage, restoreStorage */

/**
 * @typedef {string | number | boolean | null | any[]} Packed a value that JSON holds as it is, or a kind and its parts
 * @typedef {{ name: string, keyPath: string | string[], unique: boolean, multiEntry: boolean }} SavedIndex
 * @typedef {{ name: string, keyPath: string | string[] | null, autoIncrement: boolean, indexes: SavedIndex[],
 *   keys: Packed[], values: Packed[] }} SavedStore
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

/** @type {(bytes: BlobPart) => Promise<string>} */
const toBase64 = (bytes) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
  reader.onerror = () => reject(reader.error);
  reader.readAsDataURL(new Blob([bytes]));
});

/** @type {(text: string) => ArrayBuffer} */
const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;

/**
 * Writes a stored value so that JSON holds all of it. It throws for one that has no such form, as a CryptoKey has not.
 * @param {any} value
 * @param {unknown[]} outer the objects that it is inside of
 * @returns {Promise<Packed>}
 */
async function pack(value, outer = []) {
  if (value === null || typeof value === "string" || typeof value === "boolean" || (Number.isFinite(value) && !Object.is(value, -0))) return value;
  if (typeof value !== "object") return [typeof value, Object.is(value, -0) ? "-0" : String(value)];
  /** @type {(items: Iterable<unknown>) => Promise<Packed[]>} */
  const packAll = (items) => Promise.all(Array.from(items, (item) => pack(item, [...outer, value])));
  const kind = outer.includes(value) ? "cycle" : Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (kind === "Array" || kind === "Set" || kind === "Map") return [kind, await packAll(value)];
  if (kind === "Object") return [kind, await packAll(Object.entries(value))];
  if (kind === "Date") return [kind, String(value.getTime())];
  if (kind === "RegExp") return [kind, value.source, value.flags];
  if (kind === "Blob" || kind === "File") return [kind, await toBase64(value), value.name, { type: value.type, lastModified: value.lastModified }];
  if (kind === "ArrayBuffer" || ArrayBuffer.isView(value)) return [kind, await toBase64(value)];
  throw new Error(`IndexedDB holds what cannot be copied: ${kind}`);
}

/**
 * @param {Packed} packed
 * @returns {any}
 */
function unpack(packed) {
  if (!Array.isArray(packed)) return packed;
  const [kind, content, detail, options] = packed;
  switch (kind) {
    case "undefined": return undefined;
    case "number": return Number(content);
    case "bigint": return BigInt(content);
    case "Array": return content.map(unpack);
    case "Set": return new Set(content.map(unpack));
    case "Map": return new Map(content.map(unpack));
    case "Object": return Object.fromEntries(content.map(unpack));
    case "Date": return new Date(Number(content));
    case "RegExp": return new RegExp(content, detail);
    case "Blob": return new Blob([fromBase64(content)], options);
    case "File": return new File([fromBase64(content)], detail, options);
    case "ArrayBuffer": return fromBase64(content);
    default: return new (/** @type {any} */ (globalThis)[kind])(fromBase64(content));
  }
}

/**
 * Copies this origin's storage.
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
      const stored = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
      const packing = Promise.all(stored.map((items) => Promise.all(Array.from(items, (item) => pack(item)))));
      const [keys, values] = await packing.catch((error) => {
        // A connection that stays open would block the app's next upgrade.
        database.close();
        throw error;
      });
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
        values.forEach((value, place) => store.put(unpack(value), keyPath === null ? unpack(keys[place]) : undefined));
      }
    };
    (await resultOf(opening)).close();
  }
  return {};
}

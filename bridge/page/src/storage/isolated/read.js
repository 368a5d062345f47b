// Reads an origin's local storage and IndexedDB. Playwright's own reader hands over everything, whatever its size.

import { field, TooLarge, toBase64 } from "./values.js";

/**
 * @typedef {object} Reading
 * @property {number} limit Bytes for the whole answer.
 * @property {number} least What a record counts for, however small it is.
 * @property {number} databases How many are looked at.
 * @property {number} stall Milliseconds that a database may keep us waiting for a record.
 * @property {number} patience Milliseconds for all of its records.
 * @property {string[]} known Digests of the parts that are saved, whose text is not wanted.
 * @property {string[]} resting Databases that are not to be read this time.
 *
 * @typedef {{database: string | null, state: string, size: number, digest?: string, text?: string}} Part
 */

const LONGEST_NAME = 1000;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
export const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {string | string[] | null} path */
const keyPathOf = (path) => (path === null ? {} : Array.isArray(path) ? { keyPathArray: path } : { keyPath: path });

/**
 * @param {IDBObjectStore} store
 * @param {(cursor: IDBCursorWithValue) => void} take
 */
function eachRecord(store, take) {
  return new Promise((resolve, reject) => {
    const request = store.openCursor();
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      try {
        if (!request.result) return resolve(null);
        take(request.result);
        request.result.continue();
      } catch (error) {
        reject(error);
      }
    };
  });
}

/**
 * @param {IDBDatabase} database
 * @param {Reading} reading
 * @param {() => void} step Throws once the reading has been given up.
 */
async function contentOf(database, { limit, least }, step) {
  const names = [...database.objectStoreNames];
  const transaction = names.length ? database.transaction(names) : null;
  const stores = names.map((name) => /** @type {IDBTransaction} */ (transaction).objectStore(name));
  const most = Math.min(Math.floor(limit / least), 2 ** 31);
  // Skipping keys is far quicker than reading records, and unlike count() it stops.
  for (const store of stores) {
    const request = store.openKeyCursor();
    const cursor = await resultOf(request);
    cursor?.advance(most + 1);
    if (cursor && (await resultOf(request))) throw new TooLarge();
    step();
  }

  let [room, records] = [limit, 0];
  const texts = [];
  for (const store of stores) {
    /** @type {string[]} */
    const rows = [];
    await eachRecord(store, ({ key, value }) => {
      step();
      const ownKey = store.keyPath === null && field("key", key, room);
      const row = JSON.stringify({ ...ownKey, ...field("value", value, room) });
      if ((room -= row.length) < 0 || ++records > most) throw new TooLarge();
      rows.push(row);
    });
    const indexes = [...store.indexNames]
      .map((name) => store.index(name))
      .map(({ name, keyPath, multiEntry, unique }) => ({ name, ...keyPathOf(keyPath), multiEntry, unique }));
    const { name, autoIncrement, keyPath } = store;
    texts.push(withList({ name, autoIncrement, ...keyPathOf(keyPath), indexes }, "records", rows));
  }
  return { text: withList({ name: database.name, version: database.version }, "stores", texts), records };
}

/** @type {(object: object, name: string, texts: string[]) => string} */
const withList = (object, name, texts) => `${JSON.stringify(object).slice(0, -1)},"${name}":[${texts.join()}]}`;

/**
 * @param {string} name
 * @param {Reading} reading
 * @returns {Promise<Part>}
 */
async function readDatabase(name, reading) {
  if (name.length > LONGEST_NAME) return { database: name.slice(0, LONGEST_NAME), state: "large", size: 0 };
  if (reading.resting.includes(name)) return { database: name, state: "resting", size: 0 };
  const deadline = performance.now() + reading.patience;
  let [moved, wanted, watch] = [false, true, 0];

  function step() {
    if (!wanted) throw new Error("given up");
    moved = true;
  }

  async function read() {
    const opening = indexedDB.open(name);
    // It has just been deleted, and opening it would make it anew.
    opening.onupgradeneeded = () => opening.transaction?.abort();
    const database = await resultOf(opening);
    // The page's own upgrade or deletion must not find itself blocked.
    database.onversionchange = () => (wanted = false);
    try {
      step();
      return contentOf(database, reading, step);
    } finally {
      database.close(); // which lets the transaction that has begun go on
    }
  }

  /** @type {Promise<never>} */
  const stalled = new Promise((_, reject) => {
    watch = setInterval(() => (moved && performance.now() < deadline ? (moved = false) : reject()), reading.stall);
  });
  try {
    const { text, records } = await Promise.race([read(), stalled]);
    return await partOf(name, text, records, reading);
  } catch (error) {
    // The size says how soon it is worth another try.
    const [large, slow] = [error instanceof TooLarge, performance.now() > deadline];
    return { database: name, state: large ? "large" : "unread", size: large || slow ? reading.limit : 0 };
  } finally {
    wanted = false;
    clearInterval(watch);
  }
}

/** @type {(database: string | null, text: string, records: number, reading: Reading) => Promise<Part>} */
async function partOf(database, text, records, { least, known }) {
  const bytes = new TextEncoder().encode(text);
  const size = Math.max(bytes.length, (records + 1) * least);
  // An insecure origin has no digests, and is compared with the file.
  const digest = isSecureContext ? toBase64(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))) : "";
  return { database, size, digest, ...(digest && known.includes(digest) ? { state: "same" } : { state: "new", text }) };
}

/** @param {Reading} reading */
export async function readStorage(reading) {
  const items = Array.from({ length: localStorage.length }, (_, at) => localStorage.key(at) ?? "")
    .sort()
    .map((name) => ({ name, value: localStorage.getItem(name) ?? "" }));
  const names = (await indexedDB.databases()).map((each) => each.name ?? "").sort();
  const parts = await Promise.all([
    ...(items.length ? [partOf(null, JSON.stringify(items), 0, reading)] : []),
    ...names.slice(0, reading.databases).map((name) => readDatabase(name, reading)),
  ]);

  let room = reading.limit;
  for (const part of parts.filter((each) => each.digest !== undefined).sort((a, b) => a.size - b.size)) {
    if ((room -= part.size) < 0) Object.assign(part, { state: "large", text: "" });
  }
  return { parts, more: names.length > reading.databases };
}

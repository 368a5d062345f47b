// Fills an origin whose databases have just been cleared.

import { resultOf } from "./read.js";
import { readField } from "./values.js";

/** @param {any} saved */
async function writeDatabase(saved) {
  const opening = indexedDB.open(saved.name, saved.version);
  // All of it in the transaction that makes the database, so that a failure leaves no half of one.
  opening.onupgradeneeded = () => {
    for (const { name, autoIncrement, keyPath, keyPathArray, indexes, records } of saved.stores) {
      const store = opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
      for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath, index);
      for (const record of records) store.add(readField("value", record), readField("key", record));
    }
  };
  (await resultOf(opening)).close();
}

/**
 * @param {{database: string | null, text: string}[]} parts
 * @returns {Promise<(string | null)[]>} Those that the browser refused.
 */
export async function writeStorage(parts) {
  localStorage.clear();
  const refused = [];
  for (const { database, text } of parts) {
    try {
      if (database === null) for (const { name, value } of JSON.parse(text)) localStorage.setItem(name, value);
      else await writeDatabase(JSON.parse(text));
    } catch {
      refused.push(database);
    }
  }
  return refused;
}

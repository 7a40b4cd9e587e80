// One key's rows in the browser's storage. They come sealed from the engine, and go back to it so.

/** @typedef {[name: string, sealed: Uint8Array | undefined]} Row With no bytes, it is removed. */

const ROWS = 'rows';
/** A row that every write changes, by which a tab knows that another has written. No file is named so. */
const VERSION = 'version';

/** @param {IDBTransaction} transaction @returns {Promise<void>} */
const committed = transaction => new Promise((resolve, reject) => {
  transaction.oncomplete = () => resolve();
  transaction.onabort = () => reject(transaction.error);
});

/**
 * Opens the storage for one transaction. A connection that was kept would outlive a clearing.
 * @template Result
 * @param {string} name
 * @param {IDBTransactionMode} mode
 * @param {(rows: IDBObjectStore) => () => Result} work Makes its requests, and gives the way to their result.
 */
async function transact(name, mode, work) {
  const opening = indexedDB.open(name);
  opening.onupgradeneeded = () => opening.result.createObjectStore(ROWS);
  await new Promise((resolve, reject) => {
    opening.onsuccess = resolve;
    opening.onerror = () => reject(opening.error);
  });
  try {
    // A signature must be on the disk, and not on its way there, before it is shown.
    const transaction = opening.result.transaction(ROWS, mode, { durability: 'strict' });
    const result = work(transaction.objectStore(ROWS));
    await committed(transaction);
    return result();
  } finally {
    opening.result.close();
  }
}

/** The version of storage that holds nothing. */
export const EMPTY = '0 rows';

/**
 * Reads the version. Storage that was too full to take one is known by its number of rows.
 * @param {IDBObjectStore} rows @param {(version: string) => void} then
 */
function withVersion(rows, then) {
  const version = rows.get(VERSION);
  version.onsuccess = () => {
    if (version.result) return then(String(version.result));
    const count = rows.count();
    count.onsuccess = () => then(`${count.result} rows`);
  };
}

/**
 * Every row and their version, unless that is still the one that is `known`.
 * @param {string} name @param {string | null} known
 * @returns {Promise<{version: string, rows: Row[]} | null>}
 */
export const readRows = (name, known) => transact(name, 'readonly', rows => {
  /** @type {{version: string, names: IDBRequest<any[]>, contents: IDBRequest<any[]>} | null} */
  let read = null;
  withVersion(rows, version => {
    if (version !== known) read = { version, names: rows.getAllKeys(), contents: rows.getAll() };
  });
  return () => {
    if (!read) return null;
    const { version, names, contents } = read;
    const all = names.result.map((row, index) => /** @type {Row} */ ([row, contents.result[index]]));
    return { version, rows: all.filter(([row]) => row !== VERSION) };
  };
});

/** @param {unknown} error */
export const isFull = error => error instanceof DOMException && error.name === 'QuotaExceededError';

/**
 * Makes every change or none, and only if nobody has written since the version that is `known`.
 * @param {string} name @param {string | null} known @param {Row[]} changes
 * @returns {Promise<string | null>} The new version, if it was done.
 */
export async function writeRows(name, known, changes) {
  /** @param {string | undefined} next */
  const write = next => transact(name, 'readwrite', rows => {
    /** @type {string | null} */
    let written = null;
    withVersion(rows, version => {
      if (version !== known) return;
      for (const [row, content] of [...changes, /** @type {const} */ ([VERSION, next])]) {
        if (content) rows.put(content, row);
        else rows.delete(row);
      }
      withVersion(rows, now => (written = now));
    });
    return () => written;
  });
  try {
    return await write(crypto.getRandomValues(new Uint32Array(4)).join('-'));
  } catch (error) {
    // Full storage takes not even a version, but it lets rows go.
    if (!isFull(error) || changes.some(([, sealed]) => sealed)) throw error;
    return write(undefined);
  }
}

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

/**
 * Every row and their version, unless that is still the one that is `known`.
 * @param {string} name @param {string | null} known
 * @returns {Promise<{version: string, rows: Row[]} | null>} Empty storage has an empty version.
 */
export const readRows = (name, known) => transact(name, 'readonly', rows => {
  const version = rows.get(VERSION);
  /** @type {IDBRequest<any[]>[]} */
  let all = [];
  version.onsuccess = () => {
    if ((version.result ?? '') !== known) all = [rows.getAllKeys(), rows.getAll()];
  };
  return () => {
    if (!all.length) return null;
    const pairs = all[0].result.map((row, index) => /** @type {Row} */ ([row, all[1].result[index]]));
    return { version: String(version.result ?? ''), rows: pairs.filter(([row]) => row !== VERSION) };
  };
});

/**
 * Makes every change or none, and only if nobody has written since the version that is `known`.
 * @param {string} name @param {string | null} known @param {Row[]} changes
 * @returns {Promise<string | null>} The new version, if it was done.
 */
export const writeRows = (name, known, changes) => transact(name, 'readwrite', rows => {
  const version = rows.get(VERSION);
  const next = crypto.getRandomValues(new Uint32Array(4)).join('-');
  const isUnchanged = () => (version.result ?? '') === known;
  version.onsuccess = () => {
    if (!isUnchanged()) return;
    for (const [row, sealed] of changes) {
      if (sealed) rows.put(sealed, row);
      else rows.delete(row);
    }
    rows.put(next, VERSION);
  };
  return () => (isUnchanged() ? next : null);
});

// Where adjutant.html starts. Its requests go to the engine in a worker, and no reply comes back until
// all that it changed is stored: a signature that was let out and then forgotten could be made twice.

import { pageData, toast } from './dom.js';
import { Refusal, showProgress } from './engine.js';
import { startPage } from './play.js';
import { EMPTY, isFull, readRows, writeRows } from './storage.js';

/** These touch no game, so they work where there is no storage. */
const KEYLESS_ASKS = ['verify', 'watch'];

/** @type {{worker: string[], wasm: string}} */
const packed = pageData();
const engineWorker = new Worker(URL.createObjectURL(new Blob(packed.worker, { type: 'text/javascript' })));
engineWorker.postMessage({ wasm: packed.wasm });

/** @param {string} cause */
const brokenEngine = cause => new Refusal(`The referee cannot run (${cause}). Load the page again, in a recent browser.`, 'unreachable');

/** @type {Promise<never>} */
const workerFailure = new Promise((_, reject) => {
  engineWorker.onerror = event => reject(brokenEngine(event.message ?? 'it was not allowed to start'));
});

/** @param {EngineTask} task @returns {Promise<any>} */
const inWorker = task => Promise.race([workerFailure, new Promise((resolve, reject) => {
  engineWorker.onmessage = ({ data }) => {
    if ('share' in data) showProgress(data.share);
    else if ('failure' in data) reject(brokenEngine(data.failure));
    else resolve(data);
  };
  engineWorker.postMessage(task);
})]);

/** @type {string | undefined} There is none until a key is open. */
let storageName;
/** @type {string | null} The version of the storage that the engine holds; none if it holds something else. */
let heldVersion = null;

/** @param {unknown} error @returns {never} */
function refuseForStorage(error) {
  throw new Refusal(isFull(error)
    ? 'This browser’s storage is full, so nothing was saved or signed. Free some disk space, or save and remove a finished game, and try again.'
    : 'This browser will not store your games, so nothing was saved or signed. Allow site data for this page, or leave private browsing, and try again.',
  'unreachable');
}

/** Gives the engine what another tab has stored. Says whether the storage was cleared, so that only the engine has the games. @param {string} name */
async function catchUp(name) {
  const stored = await readRows(name, heldVersion).catch(refuseForStorage);
  if (!stored) return false;
  const wasCleared = heldVersion !== null && stored.version === EMPTY;
  if (wasCleared) toast('This browser’s storage was cleared. What this page still holds is stored again: save a copy of each game.');
  else if ((await inWorker({ rows: stored.rows })).damaged) toast('Some stored files were altered, and are left out. If a game will not open, remove it and restore it.');
  heldVersion = stored.version;
  return wasCleared;
}

/** @param {{ask: string}} request @returns {Promise<import('./engine.js').Reply>} */
async function askWorker(request) {
  const isAfresh = storageName !== undefined && !KEYLESS_ASKS.includes(request.ask) && await catchUp(storageName);
  /** @type {{reply: string, changes: import('./storage.js').Row[], storage: string | undefined}} */
  const { reply, changes, storage } = await inWorker({ request: JSON.stringify(request), isAfresh });
  // It asks the browser not to clear the storage when it is short of room.
  if (storage !== storageName) navigator.storage?.persist?.().catch(() => {});
  storageName = storage;
  if (storage && changes.length) {
    const known = heldVersion;
    heldVersion = null;
    heldVersion = await writeRows(storage, known, changes).catch(refuseForStorage);
    // Another tab came first. This reply is never seen, and the request is judged again on what that tab left.
    if (!heldVersion) return askWorker(request);
  }
  return JSON.parse(reply);
}

startPage({ isInBrowser: true, carry: askWorker });

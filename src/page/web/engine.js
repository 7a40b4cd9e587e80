// The one way to the program: a JSON request, and its reply.

import { h, toast } from './dom.js';

export class Refusal extends Error {
  /** @param {string} words @param {'refused' | 'stale' | 'unreachable'} kind */
  constructor(words, kind) {
    super(words);
    this.kind = kind;
  }
}

/** @param {unknown} error @param {Refusal['kind']} kind */
export const isRefusal = (error, kind) => error instanceof Refusal && error.kind === kind;

/** @typedef {{value?: unknown, error?: string, stale?: boolean, warnings: string[]}} Reply */
/**
 * @typedef {object} Host
 * @property {boolean} isInBrowser Whether the games are in the browser's storage, and the key with the player.
 * @property {(request: {ask: string}) => Promise<Reply>} carry
 */

/** @type {Host} Set once, by the module that starts the page. */
export let host;

/** @param {Host} chosen */
export function connect(chosen) {
  host = chosen;
}

/** Shown while a request takes long enough to be noticed. */
const progressBar = h('progress', { id: 'progress', ariaLabel: 'Working' });
const NOTICED_MILLISECONDS = 400;

/** @param {number} share From 0 to 1. */
export function showProgress(share) {
  progressBar.value = share;
}

/** @type {Promise<unknown>} */
let lastRequest = Promise.resolve();

/** @param {{ask: string}} request */
async function carry(request) {
  progressBar.removeAttribute('value');
  // A dialog covers all else.
  const timer = setTimeout(() => (document.querySelector('dialog[open]') ?? document.body).append(progressBar), NOTICED_MILLISECONDS);
  const { value, error, stale, warnings } = await host.carry(request).finally(() => {
    clearTimeout(timer);
    progressBar.remove();
  });
  warnings.forEach(toast);
  if (error !== undefined) throw new Refusal(error, stale ? 'stale' : 'refused');
  return value;
}

/**
 * Requests go one at a time, so that replies come in the order asked.
 * @param {string} what
 * @param {object} [fields]
 * @returns {Promise<any>}
 */
export function ask(what, fields = {}) {
  const reply = lastRequest.then(() => carry({ ask: what, ...fields }));
  lastRequest = reply.catch(() => {});
  return reply;
}

const MOST_FILE_BYTES = 64 << 20;

/** @typedef {{name: string, base64: string}} Carried A file as a request or a reply carries it. */

/** @param {Carried} file */
export const decodeFile = ({ base64 }) => Uint8Array.from(atob(base64), letter => letter.charCodeAt(0));

/** @param {File[]} files @returns {Promise<Carried[]>} */
export async function encodeFiles(files) {
  if (files.reduce((all, file) => all + file.size, 0) > MOST_FILE_BYTES) {
    throw new Refusal(`that is more than ${MOST_FILE_BYTES >> 20} MiB; give fewer or smaller files`, 'refused');
  }
  return Promise.all(files.map(file => new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split(',').at(-1) ?? '' });
    reader.onerror = () => reject(new Refusal(`${file.name} cannot be read; if it is a folder, give the files in it`, 'refused'));
    reader.readAsDataURL(file);
  })));
}

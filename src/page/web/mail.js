// Signing a turn, sending it, and taking in the answer.

import { dialog, labelled, listing, ticked } from './dialogs.js';
import { button, fill, h, hint, primary, row, saveFile, sectionParts } from './dom.js';
import { ask, decodeFile, encodeFiles, host } from './engine.js';
import { mistakeWords } from './sheet.js';

/** @typedef {import('./table.js').Table} Table */

/** @type {Record<string, {format: string, limit?: number}>} */
const LAYOUTS = {
  'Mail': { format: 'text' },
  'Forum, BBCode, 10,000 characters a post': { format: 'bbcode', limit: 10_000 },
  'Forum, Markdown, 10,000 characters a post': { format: 'markdown', limit: 10_000 },
  'Chat, 2,000 characters a post': { format: 'markdown', limit: 2_000 },
};

/** The longer side of a mail's picture. */
const PICTURE_PIXELS = 1600;

/** How often an open mail is compared with the game. */
const WATCH_MILLISECONDS = 1000;

/** What is asked before a signature in a game that was restored, and so may not know all that he has sent. @param {Table} table */
export async function sentQuestion(table) {
  /** @type {import('./table.js').Game} */
  const { isRebuilt, step = 0 } = await table.ask('game');
  const box = h('input', { type: 'checkbox' });
  const node = isRebuilt && h('div', { className: 'problem' },
    `This game was restored. If you have sent something for step ${step + 1} already, go back and receive that mail of your own: a second would forfeit the game.`,
    ticked(`I have looked through my sent mail, and step ${step + 1} is not there`, box));
  return { node, answer: () => ({ neverSent: box.checked }) };
}

/** Shows what the draft would do, and signs it if the player says so. @param {Table} table */
export async function reviewTurn(table) {
  const { draft, game } = table;
  if (!draft) return;
  await draft.store();
  const { text } = draft;
  const { mistakes, preview } = await draft.attempt(text, false);
  if (mistakes.length) return void await dialog('The turn is not ready', [listing(mistakes.map(mistakeWords))], {}, 'Back');
  const note = h('textarea', { rows: 2 });
  const bound = h('input', { type: 'file', multiple: true });
  const { mark } = game.pulse;
  const sent = await sentQuestion(table);
  const isSigned = await dialog('Review and sign', [
    sent.node, ...sectionParts(preview, table.tidy), !preview.length && h('p', {}, 'This turn changes nothing.'),
    !game.isPractice && labelled('A note to your opponent', note),
    !game.isPractice && !game.field && labelled('Files that he must hold before any die is rolled', bound),
    hint(game.isPractice ? 'The built-in player answers at once.' : 'Once you have sent it, a signed turn is final.'),
  ], {
    'Sign the turn': async () => table.ask('sign', { text, mark, ...sent.answer(), note: note.value, attach: await encodeFiles([...bound.files ?? []]) }),
  }, 'Back');
  if (isSigned) await table.proceed();
}

/** @param {string} what @param {string} text */
export function copyButton(what, text) {
  const copy = primary(`Copy ${what}`, async () => {
    await navigator.clipboard.writeText(text);
    copy.textContent = `Copied ${what} ✓`;
  });
  return copy;
}

/** The one game of a folder has no name of its own. @param {string} game @param {number} [step] */
const fileStem = (game, step) => `${game === '.' ? 'game' : game}${step === undefined ? '' : `-step-${step}`}`;

/** Saves all that, with the key, rebuilds a game. @param {string} game @param {number} [step] */
export async function saveCopy(game, step) {
  // Two copies of one step differ if a turn was taken back between them.
  const time = new Date().toLocaleString('sv').replace(/\D/g, '-');
  saveFile(`${fileStem(game, step)}-${time}.txt`, await ask('copy', { game }));
}

/** The last fighting as a PNG, which any mail program shows; nothing where there is no map. @param {Table} table */
async function mailPicture(table) {
  const svg = await table.ask('picture');
  if (!svg) return [];
  const image = h('img', { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const scale = Math.min(1, PICTURE_PIXELS / Math.max(image.width, image.height));
  const canvas = h('canvas', { width: image.width * scale, height: image.height * scale });
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return [{ name: 'map.png', base64: canvas.toDataURL('image/png').split(',')[1] }];
}

/** @param {Table} table */
export async function sendMail(table) {
  const { name } = table.game;
  const step = (table.game.step ?? 0) + Number(table.game.isSigned ?? false);
  const layout = h('select', { onchange: () => lay() }, ...Object.keys(LAYOUTS).map(label => h('option', {}, label)));
  const posts = h('div');
  const eml = button('Save as .eml', async () => {
    saveFile(`${fileStem(name, step)}.eml`, (await table.ask('letter', { format: 'eml', picture: await mailPicture(table) }))[0]);
  });
  async function lay() {
    /** @type {string[]} */
    const parts = await table.ask('letter', LAYOUTS[layout.value]);
    fill(posts, ...parts.flatMap((part, index) => {
      const what = parts.length > 1 ? `post ${index + 1} of ${parts.length}` : 'the mail';
      return [h('textarea', { readOnly: true, value: part, rows: parts.length > 1 ? 2 : 8, ariaLabel: `Text of ${what}` }),
        row(copyButton(what, part), layout.selectedIndex === 0 && eml)];
    }));
  }
  await lay();
  /** @type {import('./engine.js').Carried[]} */
  const attachments = await table.ask('attachments');
  const savers = attachments.map(file => button(`Save ${file.name}`, () => saveFile(file.name, decodeFile(file))));
  // Another tab, or a command, may take this turn back and sign another.
  const { mark } = table.game.pulse;
  const withdraw = () => table.ask('pulse').then(pulse => pulse.mark === mark || posts.closest('dialog')?.close(), () => {});
  const watch = setInterval(withdraw, WATCH_MILLISECONDS);
  addEventListener('focus', withdraw);
  await dialog('Send this to your opponent', [
    table.game.isRebuilt && table.game.isSigned && h('p', { className: 'problem' }, 'This turn came with the files that restored the game. If you took it '
      + 'back and sent another, never send this one: remove the game, and restore it from the mails that you did send.'),
    labelled('Laid out for', layout), posts, hint('It holds nothing secret. If it goes astray, send it again: that is always right.'),
    ...savers.length ? [h('h3', {}, 'Send these files with it'), row(...savers)] : [],
    ...host.isInBrowser ? [h('h3', {}, 'Then keep a copy'), h('p', {}, 'A browser may clear its storage at any time. This file and your key bring the game back.'),
      row(button('Save a copy of the game', () => saveCopy(name, step)))] : [],
  ], {}, 'Done');
  clearInterval(watch);
  removeEventListener('focus', withdraw);
}

/** Where mail is pasted or chosen. @param {string} label @param {number} rows */
export function mailFields(label, rows) {
  const pasted = h('textarea', { rows });
  const chosen = h('input', { type: 'file', multiple: true });
  return {
    pasted,
    parts: [labelled(label, pasted), labelled('Or choose or drop saved mails, pages or attachments', chosen)],
    give(/** @type {File[]} */ files) {
      const transfer = new DataTransfer();
      files.forEach(file => transfer.items.add(file));
      chosen.files = transfer.files;
    },
    /** All of it, as a request carries it. */
    async read() {
      const files = [...chosen.files ?? [], ...(pasted.value.trim() ? [new File([pasted.value], 'the pasted text')] : [])];
      if (!files.length) throw new Error('paste the message, or choose its file');
      return encodeFiles(files);
    },
  };
}

/**
 * Asks for mail until `take` accepts it.
 * @param {string} title
 * @param {string} verb
 * @param {(files: unknown[]) => Promise<unknown>} take
 * @param {{given?: File[], more?: import('./dom.js').Child}} [extras]
 */
export function askForMail(title, verb, take, { given = [], more } = {}) {
  const fields = mailFields('Paste the whole message', 7);
  fields.pasted.autofocus = true;
  fields.give(given);
  return dialog(title, [...fields.parts, more], { [verb]: async () => take(await fields.read()) });
}

/**
 * Takes files that are dropped, and mail that is pasted outside any field, while a node is shown.
 * @param {Node} owner @param {(files: File[]) => unknown} take
 */
export function onMailGiven(owner, take) {
  addEventListener('dragover', event => event.dataTransfer?.types.includes('Files') && event.preventDefault());
  addEventListener('drop', event => {
    const isForField = event.target instanceof HTMLInputElement && event.target.type === 'file';
    if (!owner.isConnected || !event.dataTransfer?.files.length || isForField) return;
    event.preventDefault();
    const open = document.querySelector('dialog[open]');
    const chooser = /** @type {HTMLInputElement | null | undefined} */ (open?.querySelector('input[type=file]'));
    if (chooser) Object.assign(chooser, { files: event.dataTransfer.files }).dispatchEvent(new Event('change'));
    else if (!open) take([...event.dataTransfer.files]);
  });
  addEventListener('paste', event => {
    const text = event.clipboardData?.getData('text');
    const isFree = !document.querySelector('dialog[open], textarea:focus, input:focus');
    if (owner.isConnected && isFree && text) take([new File([text], 'the pasted text')]);
  });
}

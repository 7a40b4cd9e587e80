// A player's key: making it, opening its file, and backing it up.

import { dialog, labelled } from './dialogs.js';
import { button, capital, h, hint, primary, row, saveFile } from './dom.js';
import { ask, encodeFiles, host } from './engine.js';

/** @typedef {{name: string, fingerprint: string, place: string | null}} KeyFacts */

const KEY_FILE = 'adjutant-key.toml';
const KEY_ADVICE = 'Keep a copy somewhere safe, and never send it to anyone. With it and your mail, a lost game can be rebuilt.';

/** @param {KeyFacts} key */
export function showKey({ name, fingerprint, place }) {
  return dialog('Back up your key', [
    h('p', {}, `The key of “${name}” signs your turns and hides your dice. It is ${place ? 'this file' : 'the file that you opened'}. ${KEY_ADVICE}`),
    place && h('p', {}, h('code', {}, place)), place && row(button('Copy that path', () => navigator.clipboard.writeText(place))),
    !place && h('p', {}, 'This browser forgets it when you close the page, and without it nobody can read the games that are stored here. To open another key, load the page again.'),
    hint('Its fingerprint is ', h('code', {}, fingerprint)),
  ], {}, 'Done');
}

/** A field that takes a key file, and says what is wrong with any other. @param {string} label @param {() => unknown} onOpened */
function keyChooser(label, onOpened) {
  const problem = h('p', { className: 'problem', role: 'alert' });
  const chooser = h('input', { type: 'file' });
  chooser.onchange = async () => {
    try {
      await ask('key', { files: await encodeFiles([...chooser.files ?? []]) });
    } catch (error) {
      problem.textContent = capital(/** @type {Error} */ (error).message);
      chooser.value = '';
      return;
    }
    await onOpened();
  };
  return h('div', {}, labelled(label, chooser), problem);
}

/** A browser keeps no key, so a new one is of use only once it has been saved and opened. @param {string} file */
function saveNewKey(file) {
  const opener = keyChooser('Now open the file that you saved', () => opener.closest('dialog')?.close('done'));
  opener.hidden = true;
  const save = primary('Save my key', () => {
    saveFile(KEY_FILE, file);
    opener.hidden = false;
  });
  return dialog('Save your key', [
    h('p', {}, `Your key is a small file, ${KEY_FILE}. This page never stores it, so you open it each time that you come to play.`),
    h('p', {}, KEY_ADVICE), row(save), opener,
  ]);
}

const hasStoredGames = async () => (await indexedDB.databases()).some(it => it.name?.startsWith('adjutant '));

/** The two ways to a key. @param {() => unknown} onOpened */
export function keyBox(onOpened) {
  const name = h('input', { required: true, maxLength: 100, autocomplete: 'name' });
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const file = await ask('keygen', { name: name.value });
    if (file && !await saveNewKey(file)) return;
    if (!file) await showKey((await ask('home')).key);
    await onOpened();
  };
  const newcomer = h('div', {}, h('h3', {}, 'New here?'),
    h('p', {}, 'To learn, to practise or to answer an invitation, first make a key. It signs your turns, and serves for all your games.'),
    h('form', { onsubmit }, row(labelled('The name that your opponents see', name), h('button', { className: 'primary' }, 'Make my key'))));
  const veteran = h('div', {}, h('h3', {}, host.isInBrowser ? 'Played before?' : 'Played in a browser, or on another machine?'),
    keyChooser('Open your key file', onOpened));
  // A second key would show none of his games, so where games are stored the old one comes first.
  if (host.isInBrowser) hasStoredGames().then(has => has && veteran.after(newcomer), () => {});
  return h('section', { className: 'box' }, h('h2', {}, 'Play'), newcomer, veteran);
}

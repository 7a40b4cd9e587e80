// The page that plays, on either host: it shows what its address names.

import { dialog } from './dialogs.js';
import { capital, h, mount, row, toast } from './dom.js';
import { ask, connect, host } from './engine.js';
import { newlySeated, showHome, showWelcome } from './home.js';
import { showJudge, showJudgedReplay } from './judge.js';
import { homePage } from './places.js';
import { showScenarios } from './scenarios.js';
import { Table } from './table.js';

/** A browser keeps no key, so each visit begins with none. */
let isKeyAwaited = false;

/** @param {string} name @param {boolean} isGuided */
async function openGame(name, isGuided) {
  const table = new Table(await ask('game', { game: name }), { isGuided, isOnly: name === '.' });
  await table.open();
  const seated = newlySeated.get(name);
  newlySeated.delete(name);
  if (!seated) return;
  if (!seated.isRestored) return table.introduce(seated.notes);
  await dialog('The game is restored', [h('p', {}, 'Play it from here alone: a turn that is signed in two places forfeits the game.'),
    ...seated.notes.map(note => h('p', { className: 'problem' }, capital(note)))], {}, 'Go on');
}

/** @returns {Promise<unknown>} */
async function followAddress() {
  const [place, name, manner] = location.hash.slice(1).split('/');
  const welcome = () => showWelcome(() => {
    isKeyAwaited = false;
    return followAddress();
  });
  try {
    if (place === 'check') return showJudge();
    if (place === 'replay') return showJudgedReplay();
    if (isKeyAwaited) return welcome();
    if (place === 'game') return await openGame(decodeURIComponent(name), manner === 'guided');
    if (place === 'new') return await showScenarios();
    /** @type {import('./home.js').Home} */
    const { key, games, isOneGame } = await ask('home');
    if (isOneGame) location.replace(`#game/${games[0].name}`);
    else if (key) showHome(games, key, followAddress);
    else welcome();
  } catch (error) {
    mount(homePage(h('h1', {}, 'adjutant'), h('p', { className: 'problem' }, capital(/** @type {Error} */ (error).message)),
      row(place && h('a', { href: '#' }, 'All games'), h('a', { href: '#check' }, 'Check a game or a roll'))), 'adjutant');
  }
}

/** @param {import('./engine.js').Host} chosen */
export function startPage(chosen) {
  connect(chosen);
  isKeyAwaited = host.isInBrowser;
  addEventListener('unhandledrejection', event => {
    event.preventDefault();
    toast(event.reason instanceof Error ? event.reason.message : String(event.reason));
  });
  addEventListener('hashchange', followAddress);
  followAddress();
}

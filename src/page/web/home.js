// The first screen: the ways to begin, and the list of games.

import { rollByBeacon } from './beacon.js';
import { dialog, labelled, ticked } from './dialogs.js';
import { button, capital, fill, h, hint, mount, row } from './dom.js';
import { ask, host } from './engine.js';
import { GUIDED_GAME } from './guide.js';
import { beginCheck, checkBox, takeInvitation } from './judge.js';
import { keyBox, showKey } from './key.js';
import { askForMail, onMailGiven, saveCopy } from './mail.js';
import { gameAddress, homePage } from './places.js';

/** @typedef {import('./table.js').Game & {error?: string}} Listed */
/** @typedef {{key: import('./key.js').KeyFacts | null, games: Listed[], isOneGame: boolean}} Home */
/** @typedef {{game: string, notes: string[], isRestored?: boolean}} Seated */

const WAITING_WORDS = {
  turn: 'Your move', answer: 'Your answer', state: 'Receive his turn', opponent: 'His move', guest: 'Invited', key: 'Not your key', nothing: 'Over',
};

/** @type {Map<string, Seated>} What a player is still to be told of a game that he has just joined or restored. */
export const newlySeated = new Map();

/** @param {() => unknown} onKeyOpened */
export function showWelcome(onKeyOpened) {
  const boxes = [checkBox(), keyBox(onKeyOpened)];
  // Whoever runs `adjutant play` has come to play, and so has whoever comes for a game's address or an invitation.
  if (!host.isInBrowser || location.hash.length > 1) boxes.reverse();
  mount(homePage(h('h1', {}, 'adjutant'), h('p', { className: 'summary' }, 'American Civil War battles by mail, with dice that anyone can verify.'),
    h('div', { className: 'pair' }, ...boxes)), 'adjutant');
  if (!host.isInBrowser) document.querySelector('input')?.focus();
}

/** @param {Seated} seated */
function takeSeat(seated) {
  newlySeated.set(seated.game, seated);
  location.hash = gameAddress(seated.game);
}

/** @param {File[]} [given] */
function joinGame(given) {
  const [custom, id] = [h('input', { type: 'checkbox' }), h('input', { size: 10 })];
  // Each stands for a flag of the command, and is shown once a refusal names that.
  const answers = {
    '--accept-custom': ticked('I have read how this invitation differs, and agree', custom),
    '--game': labelled('The first digits of the game’s id', id),
  };
  Object.values(answers).forEach(answer => (answer.hidden = true));
  return askForMail('Join a game', 'Join', async files => {
    try {
      takeSeat(await ask('join', { files, acceptCustom: custom.checked, id: id.value }));
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      Object.entries(answers).forEach(([flag, answer]) => (answer.hidden &&= !message.includes(flag)));
      throw new Error(message.split(/\n.*--accept-custom/)[0].replace('; choose with --game ID', ''), { cause: error });
    }
  }, { given, more: h('div', {}, ...Object.values(answers)) });
}

const restoreGame = () => askForMail('Restore a game', 'Restore it', async files => takeSeat(await ask('restore', { files })), {
  more: hint('Give your last copy of the game, an export, or all its mails. Add every mail that you have sent since: if one is missing, '
    + 'you could sign that turn a second time, which forfeits the game.'),
});

/** @param {Listed} game @param {() => unknown} onRemoved */
async function removeGame({ name, isPractice, error, waits }, onRemoved) {
  const canBeCopied = !isPractice && !error;
  const isRemoved = await dialog(`Remove ${name}`, [
    h('p', {}, isPractice ? 'This practice game will be gone for good.' : 'It will be gone from this browser. Only a copy, or its mails, can bring it back.'),
    canBeCopied && waits === 'turn' && h('p', { className: 'problem' }, 'Orders that you have not signed will be lost.'),
    canBeCopied && waits === 'opponent' && h('p', { className: 'problem' }, 'If you have not sent your last turn, save a copy: the game cannot go on without that turn.'),
    canBeCopied && row(button('Save a copy of the game', () => saveCopy(name))),
  ], { 'Remove it': () => ask('remove', { game: name }) });
  if (isRemoved) await onRemoved();
}

/** @param {Listed} game */
function gameLine(game) {
  if (game.error) return h('div', { className: 'game' }, h('b', {}, game.name), h('span', { className: 'problem' }, capital(game.error)));
  const against = game.isPractice ? 'practice' : game.players.filter(it => it.side !== game.side).map(it => `against ${it.name}`).join(' ');
  const facts = [against, game.side && `as ${capital(game.side)}`, game.step !== undefined && `step ${game.step}`, game.name];
  return h('a', { className: `game waits-${game.waits}`, href: gameAddress(game.name) }, h('span', { className: 'badge' }, WAITING_WORDS[game.waits]),
    h('b', {}, game.title), h('span', { className: 'detail' }, facts.filter(Boolean).join(' · ')));
}

/** @param {Listed[]} games @param {import('./key.js').KeyFacts} key @param {() => unknown} onChanged */
export function showHome(games, key, onChanged) {
  /** @param {string} title @param {string} words @param {() => unknown} act */
  const way = (title, words, act) => fill(button('', act, { className: 'way' }), h('b', {}, title), h('span', { className: 'detail' }, words));
  const isDue = (/** @type {Listed} */ game) => Number(['turn', 'answer'].includes(game.waits));
  const listed = (/** @type {Listed} */ game) => h('div', { className: 'listed' }, gameLine(game),
    host.isInBrowser && button('Remove', () => removeGame(game, onChanged), { ariaLabel: `Remove ${game.name}` }));
  const page = homePage(h('header', {}, h('h1', {}, 'adjutant'), button(`Key: ${key.name}`, () => showKey(key))),
    games.length > 0 && h('h2', {}, 'Your games'), ...[...games].sort((a, b) => isDue(b) - isDue(a)).map(listed),
    h('div', { className: 'ways' },
      way('Learn by playing', 'A guided first turn of Champion Hill.', async () => {
        location.hash = `${gameAddress((await ask('start', GUIDED_GAME)).game)}/guided`;
      }),
      way('New game', 'Invite an opponent, or practise against the built-in player.', () => (location.hash = '#new')),
      way('Join a game', 'Paste or drop an invitation.', () => joinGame()),
      way('Restore a game', 'From a copy, an export or its mails.', restoreGame),
      way('Check a game or a roll', 'The verdict, every die and the replay of anybody’s game.', beginCheck),
      way('Roll in public', 'Fair dice for any forum game, with no opponent to wait for.', rollByBeacon)),
    !games.length && hint(host.isInBrowser ? 'This browser holds no game of this key. If it did once, press Restore a game.' : 'There is no game in this folder yet.'));
  mount(page, 'adjutant');
  onMailGiven(page, joinGame);
  const invitation = takeInvitation();
  if (invitation) joinGame(invitation);
}

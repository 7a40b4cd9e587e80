// One game: what it waits for, its draft, and keeping up with commands and other tabs.

import { Battle } from './battle.js';
import { dialog, listing, ticked } from './dialogs.js';
import { DiceTable } from './dice.js';
import { button, capital, fill, h, hint, mount, onKeys, primary, saveFile, toast } from './dom.js';
import { Draft } from './draft.js';
import { ask, isRefusal } from './engine.js';
import { askForMail, onMailGiven, reviewTurn, saveCopy, sendMail } from './mail.js';
import { GameScreen } from './screen.js';
import { Sheet, mistakeWords } from './sheet.js';
import { answerProposal, proposeRewind, takeGraveStep } from './slips.js';

/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} title
 * @property {string | null} side
 * @property {'guest' | 'turn' | 'opponent' | 'state' | 'answer' | 'key' | 'nothing'} waits
 * @property {boolean} isPractice
 * @property {{side: string, name: string, fingerprint: string}[]} players
 * @property {{mark: string, draft: string}} pulse
 * @property {boolean} hasMail
 * @property {boolean} isRebuilt
 * @property {string | null} behind
 * @property {number} [step]
 * @property {string} [caption]
 * @property {string} [draft]
 * @property {boolean} [isSigned]
 * @property {string | null} [result]
 * @property {{changes: string[], note: string}} [proposal]
 * @property {import('./dom.js').Section[]} [survey]
 * @property {import('./dom.js').Section[]} [secrets]
 * @property {import('./recording.js').Recording | null} [field]
 */

const PULSE_MILLISECONDS = 1500;

/** @param {string} text @param {string} other */
function linesOnlyIn(text, other) {
  const known = new Set(other.split('\n'));
  const own = text.split('\n').filter(line => line.trim() && !known.has(line));
  return own.length ? listing(own) : hint('No line.');
}

export class Table {
  screen = new GameScreen();
  sheet = new Sheet(this);
  /** @type {Draft | null} */
  draft = null;
  /** @type {Battle | DiceTable | null} None until somebody has joined. */
  #view = null;
  /** What is being waited for, in words. */
  #busy = '';
  /** Why nothing can be stored or asked, while that is so. */
  #cutOff = '';
  #buttons = {
    undo: button('Undo', () => this.draft?.undo(), { title: 'Undo (Ctrl+Z)', ariaLabel: 'Undo', className: 'undo' }),
    redo: button('Redo', () => this.draft?.redo(), { title: 'Redo (Ctrl+Y)', ariaLabel: 'Redo', className: 'undo redo' }),
    review: primary('Review and sign', () => reviewTurn(this)),
    send: button('Send the mail', () => sendMail(this)),
    receive: primary('Receive', () => this.#receive()),
    answer: primary('See the proposal', () => answerProposal(this)),
    replay: button('Save the replay', async () => saveFile('replay.html', await this.ask('replay'))),
    rescue: primary('Save my orders', () => saveFile('orders.txt', this.draft?.text ?? '')),
  };

  /** @param {Game} game @param {{isGuided: boolean, isOnly: boolean}} settings */
  constructor(game, { isGuided, isOnly }) {
    this.game = game;
    this.isGuided = isGuided;
    const { screen } = this;
    fill(screen.lead, !isOnly && h('a', { href: '#', className: 'back', ariaLabel: 'All games', title: 'All games' }, '‹'));
    fill(screen.menu, button('Game', () => this.#menu(), { ariaHasPopup: 'dialog' }));
    onKeys(screen.node, { 'Ctrl+z': () => this.draft?.undo(), 'Ctrl+y': () => this.draft?.redo(), 'Ctrl+Z': () => this.draft?.redo() });
    onMailGiven(screen.node, files => this.#receive(files));
    addEventListener('beforeunload', event => screen.node.isConnected && this.draft?.isUnsaved && event.preventDefault());
  }

  async open() {
    mount(this.screen.node, this.game.title);
    await this.#work('Opening…', async () => {
      const seen = this.game.step ?? Infinity;
      await this.#show(await this.#spar(this.game), seen);
    });
    this.#keepUp();
  }

  /** @param {string} what @param {object} [fields] */
  ask(what, fields = {}) {
    return ask(what, { game: this.game.name, mark: this.game.pulse.mark, ...fields });
  }

  /** The field before any of this turn's orders, where there is a map. */
  get field() {
    return this.#view instanceof Battle ? this.#view.now : null;
  }

  /** @param {string} words */
  tidy = words => this.field?.tidy(words) ?? words;

  /** @param {string} line */
  spell = line => this.field?.spell(line) ?? line;

  /** Goes on after something was signed: the built-in player answers, or the mail is offered. */
  async proceed() {
    await this.#load();
    if (!this.game.isPractice && this.game.hasMail && !this.draft) await sendMail(this);
  }

  /** Settles whose text stands, after the file or the game changed under an edit. @param {Draft} draft */
  async reconcile(draft) {
    /** @type {Game} */
    const game = await this.ask('game');
    if (game.step !== this.game.step || game.draft === undefined) {
      this.draft = null;
      const mine = h('textarea', { readOnly: true, rows: 8, value: draft.text, ariaLabel: 'Your text' });
      await dialog('The game has moved on', [h('p', {}, 'A command or another tab ended this turn before your last change was stored. This is what you had here.'), mine],
        { 'Save it as a file': () => saveFile('orders.txt', draft.text) }, 'Close');
      return this.#show(game, this.game.step ?? 0);
    }
    this.game = game;
    if (game.draft === draft.stored) return;
    const keepsMine = await dialog('orders.txt was changed elsewhere', [
      h('h3', {}, 'Only here'), linesOnlyIn(draft.text, game.draft), h('h3', {}, 'Only in the file'), linesOnlyIn(game.draft, draft.text),
      hint('Undo brings back whichever you do not keep.')], { 'Keep mine': () => {} }, "Take the file's");
    draft.past.push(keepsMine ? game.draft : draft.text);
    draft.stored = game.draft;
    if (!keepsMine) draft.text = game.draft;
    draft.check();
  }

  showDraft() {
    this.sheet.show(this.tidy);
    this.#view?.showDraft();
    this.showPrompt();
  }

  showPrompt() {
    const { screen, game, draft } = this;
    const { undo, redo, review, send, receive, answer, replay, rescue } = this.#buttons;
    if (this.#cutOff) {
      const fate = draft?.isUnsaved ? 'Your last change is only on this page: save it first.' : 'Nothing is lost.';
      return screen.prompt(`${this.#cutOff} ${fate}`, [draft?.isUnsaved && rescue], 'urgent');
    }
    if (this.#busy) return screen.prompt(this.#busy, [], 'quiet');
    const own = this.#view?.prompt();
    if (own) return screen.prompt(...own, 'quiet');
    if (game.behind) return screen.prompt(`${capital(game.behind)}.`, [receive], 'urgent');
    if (draft) {
      const mistakes = draft.checked?.mistakes ?? [];
      [undo.disabled, redo.disabled] = [!draft.past.length, !draft.future.length];
      const more = mistakes.length > 1 ? ` And ${mistakes.length - 1} more.` : '';
      const words = mistakes.length ? `Before you can sign: ${mistakeWords(mistakes[0])}${more}` : this.#view?.advice ?? '';
      return screen.prompt(words, [undo, redo, review], mistakes.length ? 'urgent' : '');
    }
    const mail = !game.isPractice && game.hasMail && send;
    if (game.waits === 'nothing') return screen.prompt(`The game is over. ${capital(game.result ?? '')}`, [mail, !game.isPractice && receive, game.field && replay]);
    if (game.waits === 'answer') return screen.prompt('Your opponent proposes a change.', [answer]);
    if (game.waits === 'key') return screen.prompt('This game is not played with your key, so you can only look.', [], 'quiet');
    const what = game.waits === 'guest' ? 'the invitation' : 'your mail';
    screen.prompt(mail ? `Send ${what}, and receive your opponent’s answer when it comes.` : 'Receive your opponent’s mail when it comes.', [mail, receive]);
  }

  /** @param {string} words @param {() => Promise<void>} work */
  async #work(words, work) {
    this.#busy = words;
    this.showPrompt();
    try {
      await work();
    } finally {
      this.#busy = '';
      this.showPrompt();
    }
  }

  #load() {
    return this.#work(this.game.isPractice ? 'The built-in player is thinking…' : 'Reading the game…', async () => {
      await this.#show(await this.#spar(await this.ask('game')), this.game.step ?? Infinity);
    });
  }

  /** In practice, has the built-in player do all that he owes. @param {Game} game @returns {Promise<Game>} */
  async #spar(game) {
    const isHis = game.isPractice && ['guest', 'opponent', 'nothing'].includes(game.waits);
    return isHis && await this.ask('spar') ? this.#spar(await this.ask('game')) : game;
  }

  /** @param {Game} game @param {number} seen The last step that the player has seen. */
  async #show(game, seen) {
    const isSameTurn = game.step === this.game.step;
    this.game = game;
    this.screen.heading.textContent = game.title;
    const side = game.side ? `You are ${['host', 'guest'].includes(game.side) ? `the ${game.side}` : capital(game.side)}. ` : '';
    this.screen.caption.textContent = side + (game.result ? capital(game.result) : game.caption ?? 'Nobody has joined yet.');
    if (game.draft === undefined) this.draft = null;
    else if (this.draft && isSameTurn) await this.draft.adopt(game.draft);
    else this.draft = new Draft(this, game.draft);
    this.screen.node.classList.toggle('unjoined', game.waits === 'guest');
    if (game.waits === 'guest') {
      return void fill(this.screen.main, h('div', { className: 'welcome' }, h('h2', {}, 'The invitation is ready'),
        h('p', {}, 'Send it by mail, or post it on a forum. When the answer comes, paste it or drop it anywhere on this page.')));
    }
    // The draft is checked while the map is drawn.
    const ground = game.field && !this.#view && this.ask('ground');
    const checking = this.draft?.check();
    this.#view ??= ground ? new Battle(this, await ground, this.isGuided) : new DiceTable(this);
    this.sheet.show(this.tidy);
    // A set-up has nothing to watch.
    await Promise.all([this.#view.show(Math.max(seen, 2)), checking]);
  }

  /** Notices what a command or another tab has done, and that the program has stopped. */
  async #keepUp() {
    while (this.screen.node.isConnected) {
      await new Promise(resolve => setTimeout(resolve, PULSE_MILLISECONDS));
      if (document.hidden || this.#busy || document.querySelector('dialog[open]')) continue;
      const wasCutOff = this.#cutOff;
      try {
        await this.#compare(await this.ask('pulse'));
        this.#cutOff = '';
      } catch (error) {
        this.#cutOff = isRefusal(error, 'unreachable') ? /** @type {Error} */ (error).message : '';
      }
      if (wasCutOff || this.#cutOff) this.showPrompt();
    }
  }

  /** @param {Game['pulse']} pulse */
  async #compare({ mark, draft: hash }) {
    const { draft } = this;
    if (this.#busy || document.querySelector('dialog[open]')) return;
    if (draft?.isUnsaved) return draft.store();
    if (mark !== this.game.pulse.mark) return this.#load();
    if (!draft || hash === this.game.pulse.draft) return;
    /** @type {Game} */
    const game = await this.ask('game');
    if (draft.isUnsaved || game.pulse.mark !== mark || game.draft === undefined) return;
    this.game = game;
    await draft.adopt(game.draft);
  }

  /** @param {File[]} [given] */
  async #receive(given) {
    let news = { isNew: false, resend: false, proof: '', notes: /** @type {string[]} */ ([]) };
    const wasUnjoined = this.game.waits === 'guest';
    // Only the game as it is now knows whether the last mail left it behind.
    const { behind } = /** @type {Game} */ (await this.ask('game'));
    const disregard = h('input', { type: 'checkbox' });
    const more = behind?.includes('--disregard-later') && ticked('I am sure that the game never came so far: disregard his later mail', disregard);
    const take = async (/** @type {unknown[]} */ files) => {
      news = await this.ask('receive', { files, disregardLater: disregard.checked });
    };
    if (!await askForMail('Receive your opponent’s mail', 'Receive it', take, { given, more })) return;
    if (news.proof) await dialog('A proof has failed', [h('p', { className: 'problem' }, capital(news.proof))], {}, 'Close');
    else if (!news.isNew) toast(`This mail was received before.${news.resend ? ' If your answer was lost, send it again.' : ''}`);
    if (news.notes.length) await dialog('Your opponent writes', news.notes.map(note => h('blockquote', {}, note)), {}, 'Go on');
    await this.#load();
    if (wasUnjoined && this.game.players.length) await this.introduce();
  }

  /** @param {string[]} notes */
  introduce(notes = []) {
    return dialog('Compare fingerprints', [
      h('p', {}, 'Read these to each other once, by telephone or any route but the game’s mail. That proves who is in the other seat.'),
      ...this.game.players.map(({ side, name, fingerprint }) => h('p', { className: 'entry' },
        h('span', { className: 'line' }, `${capital(side)}${side === this.game.side ? ' (you)' : ''}: ${name}`), h('code', {}, fingerprint))),
      ...notes.map(note => h('p', { className: 'problem' }, note)),
    ], {}, 'Done');
  }

  #menu() {
    const { game, draft } = this;
    const isOn = game.step !== undefined && game.waits !== 'nothing' && game.waits !== 'key';
    /** @type {[string, unknown, () => unknown][]} */
    const items = [
      ['Let the built-in player draft this turn', draft, async () => draft?.set(await this.ask('suggest'))],
      ['Send the mail again', !game.isPractice && game.waits !== 'key', () => sendMail(this)],
      ['Receive mail', !game.isPractice && game.waits !== 'key', () => this.#receive()],
      ['Save a copy of the game', !game.isPractice, () => saveCopy(game.name, game.step)],
      ['Players and fingerprints', game.players.length, () => this.introduce()],
      ['Verify, and save the replay', game.field, () => this.#buttons.replay.click()],
      ['Take back the signed turn', game.isSigned, () => takeGraveStep(this, 'unsign')],
      ['Propose a rewind', draft && game.step, () => proposeRewind(this)],
      ['Reveal your secrets', isOn, () => takeGraveStep(this, 'reveal')],
      ['Resign', isOn, () => takeGraveStep(this, 'resign')],
    ];
    const list = h('div', { className: 'choices' }, ...items.filter(([, applies]) => applies).map(([label, , act]) => button(label, () => {
      list.closest('dialog')?.close();
      return act();
    })));
    const keys = 'Keys: / finds a name, N selects the next unit, M goes to the map and C to the card. On the map, arrows and Enter pick a hex. '
      + 'W, A, S and D pan, + and - zoom, L asks for sight, [ and ] change the step, J and K the event, and P plays.';
    dialog('This game', [list, game.field && h('p', { className: 'hint keys' }, keys)], {}, 'Close');
  }
}

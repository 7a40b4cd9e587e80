// A battle on the table: the field as it stands or as the draft would leave it, and past steps.

import { Board, LEGIBLE_SCALE } from './board.js';
import { button, fill, h, hint, onKeys, primary, row, sectionParts } from './dom.js';
import { Guide } from './guide.js';
import { Inspector } from './inspector.js';
import { isFreeSetUp, offeredLines, subjectOf } from './lines.js';
import { lossChart } from './losses.js';
import { Orders } from './orders.js';
import { Frame } from './recording.js';
import { adviceOn } from './shading.js';
import { Story } from './story.js';

export class Battle {
  /** @type {number | null} The past step on show. */
  #past = null;
  #pastTitle = '';
  /** @type {string[] | null} The ends of a line of sight that is being asked for. */
  #sight = null;
  #sightWords = '';
  #endSight = primary('Done', () => this.#askSight(null));
  /** @type {Frame | null} The field before any of this turn's orders. */
  now = null;
  #command = h('div');
  #losses = h('div');
  #survey = h('div');
  #stepCount = h('output');
  #pending = h('div');
  #leave = primary('Back to the game', () => this.#leavePast());

  /** @param {import('./table.js').Table} table @param {import('./recording.js').Ground} ground @param {boolean} isGuided */
  constructor(table, ground, isGuided) {
    const { screen } = table;
    this.table = table;
    const board = this.board = new Board(ground);
    const inspector = this.inspector = new Inspector(board, screen.card);
    const orders = this.orders = new Orders(table, inspector);
    const story = this.story = new Story(board);
    this.guide = isGuided ? new Guide(name => this.#pointAt(name)) : null;
    this.sightButton = button('Sight', () => this.#askSight(this.#sight ? null : []), { title: 'Line of sight (L)', ariaPressed: 'false' });

    const overlay = (/** @type {string} */ label, /** @type {string} */ name, /** @type {string} */ title) => {
      const node = button(label, () => (node.ariaPressed = String(board.node.classList.toggle(name))), { title, ariaPressed: 'false' });
      return node;
    };
    board.tools.append(this.sightButton, overlay('Radius', 'with-radius', 'Command radii of the troops that you move'),
      overlay('Fire', 'with-fire', 'Fields of fire of the troops that you move'));
    fill(screen.main, this.guide?.node, board.node);
    screen.menu.prepend(inspector.search);
    const steps = h('div', { className: 'row transport' }, button('‹', () => this.#stepBy(-1), { ariaLabel: 'Previous step' }), this.#stepCount,
      button('›', () => this.#stepBy(1), { ariaLabel: 'Next step' }), story.controls.pace);
    screen.setTabs({
      Orders: h('div', {}, this.#pending, table.sheet.node), Command: this.#command, Report: h('div', {}, steps, this.story.node), Armies: inspector.armies,
      Losses: this.#losses, Score: h('div', {}, this.#survey, h('h3', {}, 'Legend'), board.legend()),
    });
    screen.onTab = name => this.#openTab(name);

    inspector.onChoice = () => Promise.all([orders.begin(this.#isOrdering), this.#describe()]);
    inspector.onEscape = () => orders.cancel();
    story.onEnd = async () => {
      const next = (this.#past ?? Infinity) + 1;
      return next <= (table.game.step ?? 0) && this.#showStep(next, () => this.#past === next - 1);
    };
    board.onPick = async (hex, unit) => {
      if (this.#sight) await this.#askSight([...this.#sight.length === 1 ? this.#sight : [], hex.label]);
      else if (!await orders.pick(hex.label)) await inspector.pick(hex.label, unit);
    };
    board.onHover = hex => orders.hover(hex.label);
    board.camera.node.addEventListener('pointerleave', () => orders.hover(''));
    board.onGrab = unit => {
      const isOwn = this.#isOrdering && !this.#sight && unit.side === table.game.side;
      if (isOwn && !inspector.units.some(it => it.id === unit.id)) inspector.choose({ unit });
      return isOwn;
    };
    board.onDrop = hex => inspector.hexes.includes(hex.label) || orders.pick(hex.label, true);
    onKeys(board.node, {
      n: () => this.#nextUnit(), l: () => this.sightButton.click(), c: () => screen.card.focus(),
      j: () => this.#past && story.step(1), k: () => this.#past && story.step(-1), p: () => this.#past && story.controls.play.click(),
      '[': () => this.#stepBy(-1), ']': () => this.#stepBy(1),
    });
  }

  get #isOrdering() {
    return this.table.draft !== null && this.#past === null;
  }

  /** Shows the game as it has been loaded. @param {number} seen The last step that the player has seen. */
  async show(seen) {
    const { field, secrets = [], survey = [], step = 0 } = this.table.game;
    if (!field) return;
    const isFirst = !this.now;
    const now = this.now = new Frame(field);
    const own = now.units.filter(unit => unit.side === this.table.game.side && unit.hexes.length);
    const commands = [-1, -2].flatMap(depth => own.flatMap(unit => unit.chain.at(depth) ?? []));
    fill(this.#command, hint('Select an army or a command to give it orders. What follows is for your eyes only.'),
      this.#formationButtons(commands), ...sectionParts(secrets, now.tidy));
    fill(this.#survey, ...sectionParts([...survey].sort((a, b) => Number(/forces/i.test(a[0])) - Number(/forces/i.test(b[0]))), now.tidy));
    this.inspector.choose(null);
    this.#leavePast();
    if (isFirst) this.board.showThickest();
    if (seen >= step) return;
    await this.#showStep(seen + 1);
    this.story.play();
  }

  showDraft() {
    if (this.#past !== null || !this.now) return;
    const { draft } = this.table;
    const plan = draft?.checked?.field;
    // A draft with a mistake has no picture, so the last one stays.
    if (plan || !draft?.checked) this.inspector.show(plan ? new Frame(plan) : this.now);
    this.#listPending(draft?.text);
    this.orders.refresh();
  }

  /** Lists those who arrive, and those whose set-up is free. @param {string} [text] The draft, if there is one. */
  #listPending(text) {
    const arriving = text === undefined ? [] : this.#waiting.map(unit => unit.chain.at(-3) ?? unit.chain[0]);
    const ids = new Set(offeredLines(text ?? '').filter(isFreeSetUp).map(line => this.now?.identify(subjectOf(line.order)[0], this.table.game.side)));
    const free = this.board.frame?.units.filter(unit => ids.has(unit.id.toLowerCase())) ?? [];
    fill(this.#pending, arriving.length > 0 && h('h3', {}, 'Arriving now'), this.#formationButtons(arriving),
      free.length > 0 && h('h3', {}, 'May set up elsewhere'), h('div', { className: 'row free' }, ...free.map(unit => this.inspector.chip(unit))));
  }

  /** The player's troops that can come onto the map in this turn. */
  get #waiting() {
    return this.now?.units.filter(unit => unit.side === this.table.game.side && unit.figures && unit.bearing.includes('ready to enter')) ?? [];
  }

  /** @param {string[]} ids */
  #formationButtons(ids) {
    return row(...[...new Set(ids)].map(formation => button(this.now?.nameOf(formation) ?? '', () => this.inspector.visit({ formation }), { className: 'chip' })));
  }

  /** @returns {[words: string, actions: import('./dom.js').Child[]] | null} What takes the place of the game's own prompt. */
  prompt() {
    const { game, draft } = this.table;
    this.guide?.follow({ step: game.step ?? 0, text: draft?.text ?? '', choice: this.inspector.choice, isWatching: this.#past !== null });
    if (this.#sight) return [this.#sightWords, [this.#endSight]];
    if (this.#past === null) return null;
    const { back, play, next } = this.story.controls;
    this.#leave.textContent = draft ? 'To my turn' : 'Back to the game';
    return [this.#pastTitle, [back, play, next, this.#leave]];
  }

  get advice() {
    const [advice, { isSetUp }] = [adviceOn(this.orders), this.orders];
    if (advice || isSetUp) return advice || 'Set up: select troops to change how they stand, or sign to keep them so.';
    return `Your move: select troops to order them.${this.#waiting.length ? ' Reinforcements are listed under Orders.' : ''} The turn is legal as it stands.`;
  }

  /** @param {string} name */
  async #openTab(name) {
    if (name === 'Report') return this.#showStep(this.#past ?? this.table.game.step ?? 0);
    if (this.#past !== null) this.#leavePast(name);
    if (name === 'Armies') this.inspector.listArmies();
    if (name === 'Losses') fill(this.#losses, ...lossChart(await this.table.ask('losses')));
  }

  /** @param {number} by */
  #stepBy(by) {
    const latest = this.table.game.step ?? 0;
    const step = this.#past === null ? latest : this.#past + by;
    this.story.pause();
    return step >= 1 && step <= latest && this.#showStep(step);
  }

  /** Says whether it did. @param {number} step @param {() => boolean} isStillWanted */
  async #showStep(step, isStillWanted = () => true) {
    if (step === 0) return !fill(this.story.node, hint('Nothing has happened yet.'));
    /** @type {import('./recording.js').Recording} */
    const passage = await this.table.ask('passage', { step });
    if (!isStillWanted()) return false;
    const [before, after] = [new Frame(passage, 0), new Frame(passage, 1)];
    [this.#past, this.#pastTitle] = [step, `Step ${step}: ${after.step.title.split(' - ').at(-1)}`];
    this.inspector.choose(null);
    this.inspector.show(after);
    this.table.screen.showTab('Report');
    this.story.tell(after, before);
    this.#stepCount.textContent = `Step ${step} of ${this.table.game.step}`;
    this.table.showPrompt();
    return true;
  }

  #leavePast(tab = this.table.draft ? 'Orders' : 'Score') {
    this.#past = null;
    this.story.pause();
    this.story.clear();
    this.table.screen.showTab(tab);
    if (this.now) this.inspector.show(this.now);
    this.showDraft();
    this.orders.begin(this.#isOrdering);
  }

  /** Adds to the card what the rules say of the selection, when the player opens that part. */
  #describe() {
    const { unit, formation, hex } = this.inspector.choice ?? {};
    const body = h('div');
    const ontoggle = async () => {
      const { summary, sections } = await this.table.ask('inspect', { id: unit?.id ?? formation ?? hex });
      fill(body, ...sectionParts([['', [[summary]]], ...sections], this.table.tidy));
    };
    fill(this.inspector.details, this.#past === null && h('details', { ontoggle }, h('summary', {}, 'Full particulars'), body));
  }

  /** @param {string[] | null} ends */
  async #askSight(ends) {
    if (!this.#sight) this.inspector.choose(null);
    this.#sight = ends;
    this.sightButton.ariaPressed = String(ends !== null);
    const [from, to] = ends ?? [];
    const marks = [from, to].map(hex => this.board.outline(hex, 'told'));
    this.#sightWords = from ? 'Click the hex to look at.' : 'Line of sight: click the hex to look from.';
    if (to) {
      const { range, obstacle, visibility } = await this.table.ask('sight', { from, to });
      const dusk = visibility !== null && range > visibility ? ` In this turn, though, visibility ends at range ${visibility}.` : '';
      this.#sightWords = obstacle ? `${from} cannot see ${to}, at range ${range}: blocked by ${obstacle.kind} in ${obstacle.hex}.`
        : `${from} sees ${to}, at range ${range}.${dusk}`;
      marks.push(this.board.trace([from, to], obstacle ? 'blocked' : 'way'), this.board.outline(obstacle?.hex, 'target', 'blocks'));
    }
    this.board.mark('path', marks);
    this.table.showPrompt();
  }

  #nextUnit() {
    const present = this.board.frame?.units.filter(unit => unit.side === this.table.game.side && unit.figures && unit.hexes.length) ?? [];
    const own = [...present, ...this.#waiting.filter(unit => !present.some(it => it.id === unit.id))];
    const unit = own[(own.findIndex(it => it.id === this.inspector.choice?.unit?.id) + 1) % own.length];
    return unit && this.inspector.visit({ unit });
  }

  /** @param {string} name */
  #pointAt(name) {
    const hexes = this.board.frame?.units.find(unit => unit.name === name)?.hexes ?? [];
    this.board.reveal(hexes, 5, LEGIBLE_SCALE);
    this.board.mark('path', hexes.map(hex => this.board.outline(hex, 'told')));
  }
}

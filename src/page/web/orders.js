// Ordering by pointing. The program says what the selection could do, the map shows it, and a click
// adds its line to the draft.

import { Composer } from './composer.js';
import { Forecast } from './forecast.js';
import { bareMove, facingLine, lastAssaulted, linesOf, subjectOf, withLine, withoutLine } from './lines.js';
import { Menus } from './menus.js';
import { FACINGS, attacksOf, waysOf } from './offer.js';
import { shade } from './shading.js';

/** @typedef {import('./offer.js').Phrase} Phrase */

export class Orders {
  /** @type {import('./offer.js').Offer | null} */
  offer = null;
  /** @type {Composer | null} The phrase whose blanks are being filled. */
  composer = null;
  /** Whether the player chose that phrase. If not, a click on his own troops selects them. */
  #isMeant = false;
  /** @type {string | null} The form to end a move in; any, if none. */
  form = null;
  /** @type {string | null} A hex at which there is more than one thing to do. */
  asked = null;
  #menus = new Menus(this);
  /** @type {Promise<unknown>} */
  #loading = Promise.resolve();
  #request = 0;

  /** @param {import('./table.js').Table} table @param {import('./inspector.js').Inspector} inspector */
  constructor(table, inspector) {
    this.table = table;
    this.inspector = inspector;
    this.board = inspector.board;
    this.forecast = new Forecast(table, this.board);
  }

  get isSetUp() {
    return (this.table.game.step ?? 0) < 2;
  }

  /** The selection's lines in the draft. */
  get lines() {
    return this.offer ? linesOf(this.table.draft?.text ?? '', this.offer.handle, this.#identify) : [];
  }

  /** Its move among them, ready for more words; empty if it has none. */
  get move() {
    return bareMove(this.#moveLine ?? '');
  }

  get ways() {
    return waysOf(this.composer ? null : this.offer?.exact, this.form);
  }

  /** The hexes that it can go to. */
  get shaded() {
    return this.composer?.phrase.reach ?? [...this.ways.keys()];
  }

  get canTurn() {
    const hasFront = this.inspector.units.some(unit => unit.bearing.includes('facing'));
    const hasMoves = this.offer?.phrases.some(it => it.menu === 'Move');
    const isSetUp = this.isSetUp && this.offer?.phrases.some(it => it.menu === 'If attacked' || it.menu === 'Move');
    return hasFront && Boolean(this.offer?.exact?.facings.length || this.#moveLine || isSetUp || (this.inspector.choice?.formation && hasMoves));
  }

  /** Starts afresh with what is selected. @param {boolean} isActive Whether orders may be given now. */
  begin(isActive) {
    [this.offer, this.composer, this.form, this.asked, this.#isMeant, this.#menus.open] = [null, null, null, null, false, ''];
    this.#request++;
    this.forecast.clear();
    this.draw();
    const isOwn = this.inspector.units[0]?.side === this.table.game.side;
    this.#loading = isActive && isOwn ? this.#load() : Promise.resolve();
    return this.#loading;
  }

  /** Asks again, since the draft has changed. */
  refresh() {
    this.asked = null;
    if (this.offer) this.#loading = this.#load();
  }

  /** Acts on a hex, and says whether it did. @param {string} hex @param {boolean} isDrop */
  async pick(hex, isDrop = false) {
    if (this.inspector.hexes.includes(hex) && !isDrop && !this.#isMeant) return false;
    await this.#loading;
    if (!this.offer) return false;
    const stack = this.board.frame?.stack(hex) ?? [];
    const hasOwn = stack.some(unit => unit.side === this.table.game.side);
    const way = this.ways.get(hex);
    if (this.composer?.active && (this.#isMeant || isDrop || !hasOwn)) await this.#aim(this.composer, hex);
    else if (this.isSetUp && this.shaded.includes(hex)) this.#ask(hex);
    else if (way && (isDrop || !stack.length)) await this.give(way.line);
    else if (isDrop && this.#moveLine && !attacksOf(this.offer.exact, hex).length) await this.#moveAgain(this.#moveLine, hex);
    else if (way || attacksOf(this.offer.exact, hex).length || (!stack.length && this.ways.size)) this.#ask(hex);
    else if (!stack.length && this.turns.has(hex)) await this.face(this.turns.get(hex)?.[0] ?? '');
    else return false;
    return true;
  }

  /** Shows the way to a hex, and after a moment what going there would bring. @param {string} hex Empty off the map. */
  hover(hex) {
    const { composer, forecast, board } = this;
    if (!this.offer || this.asked || (composer && !composer.isOneClick)) return;
    const way = this.ways.get(hex);
    const isAimed = hex && composer?.phrase.reach.length && !this.inspector.hexes.includes(hex);
    const line = isAimed ? this.lineOf(composer.phrase, composer.words.replace('…', hex)) : way?.line;
    board.mark('path', [way && board.trace([this.#origin, ...way.path], 'way')]);
    if (line) forecast.consider(this.#textWith(line)[0]);
    else forecast.forget();
  }

  /** Begins to fill a phrase, or stops if that one was begun. @param {Phrase} phrase */
  compose(phrase) {
    if (phrase === this.composer?.phrase && this.#isMeant) return this.cancel();
    [this.composer, this.#isMeant] = [this.#composerFor(phrase), true];
    this.recompose();
    const { actions } = this.inspector;
    if (!this.composer.isOneClick) actions.scrollIntoView({ block: 'start' });
    (this.composer.active ? this.board.camera.node : actions.querySelector('select') ?? actions.querySelector('input'))?.focus();
    return this.#scout();
  }

  /** Shows the phrase as it is now filled, and what it would do. */
  recompose() {
    const { composer, forecast } = this;
    forecast.clear();
    if (composer?.isComplete) forecast.consider(this.#textWith(this.lineOf(composer.phrase, composer.words))[0]);
    this.draw();
  }

  /** Drops whatever is half done, and says whether anything was. */
  cancel() {
    const wasBusy = Boolean(this.asked || (this.composer && this.#isMeant));
    [this.composer, this.asked, this.#isMeant] = [this.#moveLine ? null : this.#usual(), null, false];
    this.recompose();
    return wasBusy;
  }

  /** The line that some words of a phrase come to. @param {Phrase} phrase @param {string} words */
  lineOf({ sequel }, words) {
    return sequel ? `${this.move || this.offer?.handle} ${words}` : words;
  }

  /** @param {string} side */
  face(side) {
    return this.give(facingLine(this.move || (this.offer?.handle ?? ''), side));
  }

  /** Adds a line to the draft, unless the line itself is refused. @param {string} line */
  async give(line) {
    const { forecast, table: { draft } } = this;
    if (!draft) return;
    forecast.forget();
    const [before, offer] = [draft.text, this.offer];
    const [text, number] = this.#textWith(line);
    const checked = await forecast.attempt(text);
    if (!checked || draft !== this.table.draft) return;
    if (draft.text !== before) return void await this.give(line);
    const refusal = checked.mistakes.find(mistake => mistake.line === number);
    // He may have selected other troops meanwhile.
    if (refusal || this.offer?.handle === offer?.handle) forecast.tell(refusal ? { mistakes: [refusal], preview: [] } : checked);
    if (refusal) return forecast.node.scrollIntoView({ block: 'nearest' });
    if (this.offer?.handle === offer?.handle) [this.composer, this.asked, this.#isMeant] = [null, null, false];
    await draft.set(text, checked);
  }

  /** @param {string} line */
  takeBack(line) {
    const { draft } = this.table;
    this.forecast.clear();
    return draft?.set(withoutLine(draft.text, line));
  }

  draw() {
    shade(this);
    this.#menus.draw();
    this.table.showPrompt();
  }

  async #load() {
    const { unit, formation } = this.inspector.choice ?? {};
    const [request, isNew] = [++this.#request, !this.offer];
    /** @type {import('./offer.js').Offer} */
    const offer = this.offer ?? await this.table.ask('phrases', { id: unit?.id ?? formation });
    if (request !== this.#request) return;
    this.offer = { ...offer, exact: undefined };
    if (!this.#isMeant) this.composer = this.#moveLine && !(isNew && formation) ? null : this.#usual();
    this.draw();
    if (unit) await this.#settle(false);
    if (request !== this.#request) return;
    if (isNew && !this.inspector.hexes.length) this.board.reveal(this.shaded);
    this.#scout();
  }

  /** Gets a unit's exact options. @param {boolean} odds */
  async #settle(odds) {
    const request = this.#request;
    const exact = await this.table.ask('options', { id: this.inspector.choice?.unit?.id, text: this.table.draft?.text, odds });
    if (request !== this.#request || !this.offer) return;
    this.offer = { ...this.offer, exact };
    this.draw();
  }

  async #scout() {
    if (!this.isSetUp && await this.forecast.scout(this.shaded) && this.offer) this.draw();
  }

  /** A formation, or a unit that is being set up, needs only a hex. */
  #usual() {
    const phrase = (this.inspector.choice?.formation || this.isSetUp) && this.offer?.phrases.find(it => it.menu === 'Move');
    return phrase ? this.#composerFor(phrase) : null;
  }

  /** @param {Phrase} phrase */
  #composerFor(phrase) {
    return new Composer(phrase, this.offer?.lists ?? {}, lastAssaulted(this.table.draft?.text ?? ''));
  }

  /** @param {string} word */
  #identify = word => this.table.field?.identify(word, this.table.game.side) ?? word;

  /** @param {string} line */
  #textWith(line) {
    return withLine(this.table.draft?.text ?? '', line, this.#identify);
  }

  get #moveLine() {
    return this.lines.find(line => subjectOf(line)[1] === 'move');
  }

  /** The hexes that it has the points for, shown until the program has tried each of them. */
  get sketch() {
    return this.offer && this.offer.exact === undefined && !this.#moveLine && !this.composer ? this.offer.reach : [];
  }

  /** Where the unit stands before any of this turn's orders. */
  get #origin() {
    return this.table.field?.units.find(unit => unit.id === this.inspector.choice?.unit?.id)?.hexes[0] ?? '';
  }

  /** The facing that each hex beside the unit stands for, once no move is on offer. */
  get turns() {
    const from = this.board.hexes.get(this.inspector.hexes[0]);
    if (!from || !this.offer || !this.inspector.choice?.unit || !this.canTurn || this.ways.size || this.composer) return new Map();
    return new Map(this.board.neighbours(from.label).map(it => [it.label, FACINGS[(Math.round(Math.atan2(it.y - from.y, it.x - from.x) / Math.PI * 3) + 6) % 6]]));
  }

  /** @param {string} hex */
  #ask(hex) {
    this.asked = hex;
    this.forecast.clear();
    this.draw();
    this.inspector.actions.querySelector('button')?.focus();
    this.inspector.actions.scrollIntoView({ block: 'nearest' });
    // The odds are slow to count, so they wait until they are wanted.
    if (attacksOf(this.offer?.exact, hex).some(attack => !attack.odds)) this.#settle(true);
  }

  /** @param {Composer} composer @param {string} hex */
  async #aim(composer, hex) {
    if (composer.isOneClick) return this.give(this.lineOf(composer.phrase, composer.words.replace('…', hex)));
    composer.pick(hex);
    this.recompose();
  }

  /** What has a move already is dragged elsewhere. @param {string} line @param {string} hex */
  async #moveAgain(line, hex) {
    const usual = this.offer?.phrases.find(it => it.menu === 'Move' && it.line.includes('{hex}'));
    const [id, text] = [this.inspector.choice?.unit?.id, withoutLine(this.table.draft?.text ?? '', line)];
    const way = id && waysOf(await this.table.ask('options', { id, text }), null).get(hex);
    if (way || usual) await this.give(way ? way.line : this.#composerFor(/** @type {Phrase} */ (usual)).words.replace('…', hex));
  }
}

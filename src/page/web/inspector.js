// What is selected, with its card; and finding something to select, by name or in the armies' lists.

import { button, capital, fill, h, hint, onKeys, row } from './dom.js';
import { swatch } from './livery.js';

/** @typedef {import('./recording.js').Unit} Unit */
/** @typedef {{unit?: Unit, formation?: string, hex?: string}} Choice One of the three. */

const MOST_MATCHES = 12;

export class Inspector {
  /** @type {Choice | null} */
  choice = null;
  /** @type {(choice: Choice | null) => unknown} */
  onChoice = () => undefined;
  /** @type {() => boolean} Asked to drop what is half done before the card closes; says whether it did. */
  onEscape = () => false;
  /** @type {string | undefined} The id of the counter that was last picked on the map. */
  #picked;
  /** The part of the card that a player's orders fill. */
  actions = h('div', { className: 'actions' });
  /** The part for what the rules say of it. */
  details = h('div');
  armies = h('div', { className: 'armies' });
  #facts = h('div', { className: 'facts' });
  #members = h('div');
  #input = h('input', { type: 'search', placeholder: 'Find', title: 'Find a name ( / )', ariaLabel: 'Find a unit, formation, place or hex' });
  #matches = h('div', { className: 'matches' });
  search = h('div', { className: 'search' }, this.#input, this.#matches);

  /** @param {import('./board.js').Board} board @param {HTMLElement} card */
  constructor(board, card) {
    this.board = board;
    this.card = fill(card, button('×', () => this.choose(null), { className: 'close', ariaLabel: 'Close the card' }),
      this.#facts, this.actions, this.#members, this.details);
    board.onPick = (hex, unit) => this.pick(hex.label, unit);
    this.#input.addEventListener('input', () => this.#match());
    this.#input.addEventListener('keydown', event => {
      if (event.key === 'Escape') board.camera.node.focus();
      if (event.key !== 'Enter') return;
      event.preventDefault();
      this.#matches.querySelector('button')?.click();
    });
    onKeys(board.node, { '/': () => this.#input.focus(), Escape: () => this.onEscape() || this.choose(null), m: () => board.camera.node.focus() });
  }

  /** The units that are selected. */
  get units() {
    const { unit, formation } = this.choice ?? {};
    return formation ? this.board.frame?.members(formation) ?? [] : unit ? [unit] : [];
  }

  get hexes() {
    return this.choice?.hex ? [this.choice.hex] : this.units.flatMap(unit => unit.hexes);
  }

  /** Selects what is on the map. Each further pick of one counter selects the formation above. @param {string} hex @param {Unit} [unit] */
  pick(hex, unit = this.board.frame?.stack(hex)[0]) {
    const isAgain = unit && unit.id === this.#picked && this.units.some(it => it.id === unit.id);
    const formation = isAgain && unit.chain[unit.chain.indexOf(this.choice?.formation ?? '') + 1];
    const done = this.choose(formation ? { formation } : unit ? { unit } : { hex });
    this.#picked = unit?.id;
    return done;
  }

  /** @param {Choice | null} choice */
  choose(choice) {
    [this.choice, this.#picked] = [choice, undefined];
    this.#draw();
    this.card.scrollTo(0, 0);
    this.board.startAt(this.hexes[0]);
    return this.onChoice(choice);
  }

  /** Selects, and moves the view there. @param {Choice} choice */
  visit(choice) {
    const done = this.choose(choice);
    // A wagon may be far behind its troops.
    const fighting = this.units.flatMap(unit => (unit.figures ? unit.hexes : []));
    this.board.reveal(fighting.length ? fighting : this.hexes, fighting.length > 3 ? 1 : 2);
    this.board.camera.node.focus();
    return done;
  }

  /** Shows a frame on the board, and keeps to what was selected. @param {import('./recording.js').Frame} frame */
  show(frame) {
    if (frame === this.board.frame) return;
    const unit = this.choice?.unit;
    if (unit) this.choice = { unit: frame.follow(unit) ?? { ...unit, hexes: [], bearing: '', figures: null } };
    this.board.show(frame);
    this.#draw();
    if (this.armies.isConnected) this.listArmies();
  }

  /** @param {Unit} unit */
  chip(unit) {
    const chip = button(unit.name, () => this.visit({ unit }), { className: `chip ${unit.hexes.length ? '' : 'absent'}` });
    chip.prepend(swatch(this.board.liveries.of(unit)));
    return chip;
  }

  listArmies() {
    const { frame } = this.board;
    if (!frame) return;
    /** @param {Unit[]} units @param {number} depth @returns {HTMLElement[]} */
    const branches = (units, depth) => [...new Set(units.flatMap(unit => unit.chain.at(-depth) ?? []))].map(formation => {
      const members = units.filter(unit => unit.chain.at(-depth) === formation);
      return h('div', { className: 'branch' },
        button(frame.nameOf(formation), () => this.visit({ formation }), { className: 'link' }),
        row(...members.filter(unit => unit.chain[0] === formation).map(unit => this.chip(unit))),
        ...branches(members, depth + 1));
    });
    fill(this.armies, ...branches(frame.units, 1));
  }

  #draw() {
    const { board, choice, units, hexes } = this;
    const { frame } = board;
    this.card.hidden = !choice;
    board.highlight(units);
    board.mark('chosen', [...new Set(hexes)].map(hex => board.outline(hex, 'chosen')));
    if (!choice || !frame) return;
    const { unit, formation, hex = '' } = choice;
    const sum = (/** @type {number} */ index) => units.reduce((all, it) => all + (it.figures?.[index] ?? 0), 0);
    const figures = units.some(it => it.figures) && row(...['strength', 'casualties', 'stragglers'].map(
      (name, index) => h('span', { className: `figure ${name}` }, h('b', {}, String(sum(index))), ` ${sum(index) === 1 ? name.replace(/ies$/, 'y').replace(/s$/, '') : name}`)));
    const chain = units[0]?.chain ?? [];
    const above = chain.slice(chain.indexOf(formation ?? '') + 1);
    const where = unit && (unit.hexes.length ? `at ${unit.hexes.join(', ')}` : 'off the map');
    const place = board.ground.places.find(it => it[1] === hex)?.[0];
    fill(this.#facts,
      h('h2', {}, unit?.name ?? (formation ? frame.nameOf(formation) : place ? `${place}, ${hex}` : `Hex ${hex}`)),
      unit && hint(`${capital(unit.side)} ${unit.arm} ${where}${unit.bearing && `; ${unit.bearing}`}`),
      hex && hint(capital(board.hexes.get(hex)?.ground ?? '')), figures,
      h('div', { className: 'row chain' }, ...above.map(it => button(frame.nameOf(it), () => this.visit({ formation: it }), { className: 'link' }))));
    const others = formation ? units : frame.stack(hexes[0]).filter(it => it !== unit);
    fill(this.#members, others.length > 0 && h('h3', {}, formation ? 'Units' : 'In this hex'), row(...others.map(it => this.chip(it))));
  }

  #match() {
    const { frame, ground, hexes } = this.board;
    const typed = this.#input.value.trim().toLowerCase();
    if (!typed || !frame) return void fill(this.#matches);
    /** @type {{name: string, kind: string, choice: Choice}[]} */
    const all = [
      ...frame.units.map(unit => ({ name: unit.name, kind: `${capital(unit.side)} ${unit.arm}, ${frame.nameOf(unit.chain[0])}`, choice: { unit } })),
      ...[...frame.formations].filter(([id]) => frame.members(id).length).map(([formation, name]) => ({ name, kind: 'formation', choice: { formation } })),
      ...ground.places.map(([name, hex]) => ({ name, kind: hex, choice: { hex } })),
      ...(hexes.has(typed.toUpperCase()) ? [{ name: typed.toUpperCase(), kind: 'hex', choice: { hex: typed.toUpperCase() } }] : []),
    ];
    const found = all.filter(it => it.name.toLowerCase().includes(typed));
    found.sort((a, b) => a.name.toLowerCase().indexOf(typed) - b.name.toLowerCase().indexOf(typed) || a.name.length - b.name.length);
    const offer = (/** @type {typeof all[0]} */ { name, kind, choice }) => fill(button('', () => {
      this.#input.value = '';
      fill(this.#matches);
      return this.visit(choice);
    }), h('b', {}, name), ` ${kind}`);
    fill(this.#matches, ...found.slice(0, MOST_MATCHES).map(offer), !found.length && hint('Nothing has that name.'));
  }
}

// What a line of orders would bring before it is given: where the troops would end, the fire that
// they would draw, or why it is refused.

import { fill, h, sectionParts } from './dom.js';
import { Frame } from './recording.js';
import { mistakeWords } from './sheet.js';

/** @typedef {import('./draft.js').Checked} Checked */

const DWELL_MILLISECONDS = 250;

export class Forecast {
  node = h('div', { className: 'outcome', ariaLive: 'polite' });
  /** @type {Map<string, string>} For each hex asked about, the worst fire that can reach it. */
  dangers = new Map();
  #step = -1;
  #dwell = 0;
  /** @type {{key: string, checked: Promise<Checked>} | null} The latest try, which a click need not wait for again. */
  #tried = null;

  /** @param {import('./table.js').Table} table @param {import('./board.js').Board} board */
  constructor(table, board) {
    this.table = table;
    this.board = board;
  }

  /** @param {string} text */
  attempt(text) {
    const { draft, game } = this.table;
    const key = `${game.pulse.mark} ${text}`;
    if (draft && this.#tried?.key !== key) {
      this.#tried = { key, checked: draft.attempt(text) };
      this.#tried.checked.catch(() => (this.#tried = null));
    }
    return this.#tried?.checked;
  }

  /** Shows what these orders would do, if the player dwells on them. @param {string} text */
  consider(text) {
    this.forget();
    const dwell = this.#dwell = setTimeout(async () => {
      // One at a time, or a click would wait behind all the hexes that the pointer has passed.
      await this.#tried?.checked;
      const checked = dwell === this.#dwell && await this.attempt(text);
      if (!checked || dwell !== this.#dwell) return;
      this.tell(checked);
      if (checked.field) this.board.foreshadow(new Frame(checked.field));
    }, DWELL_MILLISECONDS);
  }

  /** Stops considering. What was told stays, to be read. */
  forget() {
    clearTimeout(this.#dwell);
    this.#dwell = 0;
    this.board.foreshadow(null);
  }

  clear() {
    this.forget();
    fill(this.node);
  }

  /** Tells what other orders would do that the draft does not. @param {Pick<Checked, 'mistakes' | 'preview'>} checked */
  tell({ mistakes, preview }) {
    const { tidy, draft } = this.table;
    const facts = (/** @type {string[]} */ [line, ...details]) => (details.length ? details : ['']).map(detail => tidy(line) + detail);
    const known = new Set(draft?.checked?.preview.flatMap(([, entries]) => entries.flatMap(facts)));
    /** @type {import('./dom.js').Section[]} */
    const fresh = preview.map(([heading, entries]) => [heading, entries.filter(entry => facts(entry).some(fact => !known.has(fact)))]);
    // The map shows the moves, so the fire that they draw comes first.
    fresh.reverse();
    fill(this.node, ...mistakes.map(it => h('p', { className: 'problem' }, mistakeWords(it))),
      ...sectionParts(fresh.filter(([, entries]) => entries.length), tidy));
  }

  /** Finds which of these hexes are under fire, and says whether that is news. @param {string[]} hexes */
  async scout(hexes) {
    const { step = 0 } = this.table.game;
    if (step !== this.#step) [this.#step, this.dangers] = [step, new Map()];
    const { dangers } = this;
    const unknown = hexes.filter(hex => !dangers.has(hex));
    if (!unknown.length) return false;
    for (const hex of unknown) dangers.set(hex, '');
    /** @type {[hex: string, danger: string][]} */
    const found = await this.table.ask('dangers', { hexes: unknown });
    for (const [hex, danger] of found) dangers.set(hex, danger);
    return found.length > 0;
  }
}

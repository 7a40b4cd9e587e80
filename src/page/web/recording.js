// The field, step by step, from the data that `view::replay` writes.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {[northWest: Point, southEast: Point]} Box */
/**
 * @typedef {object} Ground
 * @property {Box} bounds
 * @property {Box} inPlay
 * @property {string} terrain
 * @property {[x: number, y: number, label: string, ground: number][]} hexes
 * @property {string[]} grounds
 * @property {[name: string, hex: string][]} places
 * @property {string} legend
 * @property {string} legendBox
 */
/**
 * @typedef {object} Report
 * @property {number} step
 * @property {string} title
 * @property {string} summary
 * @property {[name: string, words: string] | null} note
 * @property {import('./dom.js').Section[]} sections
 * @property {string[]} [revealed]
 */
/** @typedef {[hexes: string[], bearing: string, chain: string[], figures: number[] | null]} Condition */
/**
 * @typedef {Report & {caption: string, vp: number | null, losses: number[], fights: Box[],
 *   toggled: number[], changed: Record<string, Condition | null>, beats?: Beat[]}} Step
 */
/** @typedef {[line: string, acts: [kind: string, units: string[], path: string[], struck: string[], outcome: string][]]} Beat */
/** @typedef {{kind: string, units: string[], path: string[], struck: string[], outcome: string}} Act */
/** @typedef {{layer: number, art: string, x: number, y: number, unit: Unit | null | undefined, isScenery: boolean}} Piece */
/**
 * @typedef {object} Recording
 * @property {string[]} art
 * @property {[layer: number, art: number, x: number, y: number, unit: number | null][]} placements
 * @property {[id: string, name: string, side: string, arm: string][]} units
 * @property {Record<string, string>} formations
 * @property {Step[]} steps
 */
/**
 * @typedef {object} Unit
 * @property {string} id
 * @property {string} name
 * @property {string} side In lower case.
 * @property {string} arm
 * @property {string[]} hexes None off the map.
 * @property {string} bearing
 * @property {string[]} chain Its formations, from its own up.
 * @property {number[] | null} figures Strength, casualties and stragglers.
 */

/** Some of the layers of `view::map`. */
export const [ZONES, MOVES, FACING_MARKS, COUNTERS, FLAGS] = [0, 2, 4, 5, 7];

/** The field at one step of a recording. */
export class Frame {
  /** @param {Recording} recording */
  constructor({ art, placements, units, formations, steps }, index = 0) {
    /** @type {Set<number>} */
    const placed = new Set();
    /** @type {Step['changed']} */
    const conditions = {};
    for (const { toggled, changed } of steps.slice(0, index + 1)) {
      for (const number of toggled) if (!placed.delete(number)) placed.add(number);
      Object.assign(conditions, changed);
    }
    const numbered = units.map(([id, name, side, arm], number) => {
      const condition = conditions[number];
      if (!condition) return null;
      const [hexes, bearing, chain, figures] = condition;
      return { id, name, side: side.toLowerCase(), arm, hexes, bearing, chain, figures };
    });
    this.step = steps[index];
    this.formations = new Map(Object.entries(formations));
    /** @type {Unit[]} */
    this.units = numbered.filter(unit => unit !== null);
    this.names = new Map([...this.formations, ...this.units.map(unit => /** @type {const} */ ([unit.id, unit.name]))]);
    /** @type {Piece[]} From the bottom up. Scenery is all that is no part of a stack and no arrow. */
    this.pieces = [...placed].map(number => placements[number]).sort((a, b) => a[0] - b[0]).map(([layer, number, x, y, unit]) => ({
      layer, art: art[number], x, y, unit: numbered[unit ?? -1], isScenery: layer === ZONES || layer === FLAGS || (layer === FACING_MARKS && !x && !y),
    }));
  }

  /** The moves and blows of its step, under the lines of the report that tell of them. */
  get beats() {
    return (this.step.beats ?? []).map(([line, acts]) => ({ line, acts: acts.map(([kind, units, path, struck, outcome]) => ({ kind, units, path, struck, outcome })) }));
  }

  /** A unit as it is now. A leader who takes another command gets its id. @param {Unit} unit */
  follow({ id, name, side, arm }) {
    const namesakes = this.units.filter(it => it.name === name && it.side === side && it.arm === arm);
    const same = namesakes.find(it => it.id === id);
    const promoted = arm === 'leader' && !same?.hexes.length && namesakes.find(it => it.hexes.length);
    return promoted || same;
  }

  /** @param {string} formation */
  members(formation) {
    return this.units.filter(unit => unit.chain.includes(formation));
  }

  /** @param {string} hex */
  stack(hex) {
    return this.units.filter(unit => unit.hexes.includes(hex));
  }

  /** @param {string} formation */
  nameOf(formation) {
    return this.formations.get(formation) ?? formation;
  }

  /** Words without the ids that follow names, which only a typist needs. @param {string} words */
  tidy = words => words.replace(/ \(([^ ()]+)\)/g, (all, id) => (this.names.has(id) ? '' : all)).replaceAll(' -> ', ' → ')
    .replace(/^line \d+: (.*)/, (_, line) => this.spell(line));

  /** A line of orders with names for its ids, and without its note. @param {string} line */
  spell(line) {
    const named = (/** @type {string} */ word) => word.split('+').map(id => this.names.get(id) ?? id).join(' + ');
    return line.replace(/"[^"]*"|#.*|\S+/g, word => (word.startsWith('#') ? '' : word.startsWith('"') ? word : named(word))).trim();
  }

  /** The id that a word of a side's orders stands for, in lower case. @param {string} word @param {string | null} side */
  identify(word, side) {
    const named = this.names.has(word) ? undefined : this.units.find(unit => unit.side === side && unit.name.toLowerCase() === word.toLowerCase());
    return (named?.id ?? word).toLowerCase();
  }
}

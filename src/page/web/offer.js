// What the program says that the selection could do, each thing with its line of orders.

/** @typedef {{hex: string, form: string | null, path: string[], cost: number, risk: string | null, line: string}} Way */
/** @typedef {{target: string, line: string, odds: {gist: string} | null, hex?: string}} Attack */
/**
 * @typedef {object} Phrase As `orders::phrase` describes it.
 * @property {string} menu
 * @property {string} topic
 * @property {string} label
 * @property {string} line
 * @property {{needs: string[], shuns: string[]} | null} sequel
 * @property {string[]} reach
 */
/** @typedef {Record<string, [label: string, words: string][]>} Lists */
/**
 * @typedef {object} Exact A unit's options, each tried against the rules.
 * @property {string} measure
 * @property {string | null} hindrance
 * @property {Way[]} moves
 * @property {Way[]} forms
 * @property {unknown[]} facings
 * @property {Attack[]} fire
 * @property {Attack[]} assaults
 * @property {(import('./draft.js').Mistake & {hex: string})[]} forbidden
 */
/**
 * @typedef {object} Offer
 * @property {string} handle
 * @property {Phrase[]} phrases
 * @property {Lists} lists
 * @property {import('./dom.js').Section[]} inForce
 * @property {string[]} reach
 * @property {Exact | null} [exact] Only for a unit.
 */

/** Clockwise from the east. */
export const FACINGS = [['e', '→'], ['se', '↘'], ['sw', '↙'], ['w', '←'], ['nw', '↖'], ['ne', '↗']];

/** @param {Attack} attack */
export const attackVerb = ({ line }) => line.match(/ (assault|charge) /)?.[1] ?? 'fire';

/** The plainest safe way to each hex. @param {Exact | null | undefined} exact @param {string | null} form To end in; any, if none. */
export function waysOf(exact, form) {
  const fitting = exact?.moves.filter(way => !form || way.form === form) ?? [];
  fitting.sort((a, b) => Number(Boolean(b.risk)) - Number(Boolean(a.risk)) || b.line.length - a.line.length);
  return new Map(fitting.map(way => [way.hex, way]));
}

/** @param {Exact | null | undefined} exact @param {string} [hex] Only those on it. */
export const attacksOf = (exact, hex) => [...exact?.fire ?? [], ...exact?.assaults ?? []].filter(attack => !hex || attack.target === hex);

/** Whether a phrase can be given after this move, or with none. @param {Phrase} phrase @param {string} move */
export function canFollow({ sequel }, move) {
  const has = (/** @type {string} */ words) => ` ${move} `.includes(` ${words} `);
  return !sequel || (!sequel.shuns.some(has) && (!sequel.needs.length || sequel.needs.some(has)));
}

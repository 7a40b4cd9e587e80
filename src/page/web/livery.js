// What tells one formation's counters from another's: a colour, a stripe, and pips for its brigades.

import { shape } from './dom.js';

/** @typedef {{colour: string, ink: string, stripe: string, pips: number}} Livery `stripe` is a dash array. */

/**
 * For each side's counters, colours that show on them, each with an ink for stripes. They stay well
 * apart for an eye that lacks red or green. @type {Record<string, string[][]>}
 */
export const FORMATION_COLOURS = {
  union: [['#ffe119', '#000'], ['#56b4e9', '#000'], ['#d55e00', '#fff'], ['#ffffff', '#000'], ['#009e73', '#000']],
  confederate: [['#d55e00', '#fff'], ['#56b4e9', '#000'], ['#117755', '#fff'], ['#ffe119', '#000'], ['#000000', '#fff']],
};
const STRIPES = ['', '1.5 4', '6 6', '1.5 12', '16 16', '1.5 2 1.5 9', '7 2 1.5 2 1.5 10'];
const PIP_GAP = 5.5;

export class Liveries {
  /** @type {Map<string, string[]>} The divisions of each side, and the brigades of each division. */
  #parts = new Map();

  /** Gives every formation its own, the same however often the page is opened. @param {import('./recording.js').Unit[]} units */
  issue(units) {
    const rank = (/** @type {import('./recording.js').Unit} */ unit) => ['infantry', 'cavalry', 'artillery', unit.arm].indexOf(unit.arm);
    const path = (/** @type {import('./recording.js').Unit} */ unit) => unit.chain.toReversed().join(' ');
    // The plainest go to the infantry, and neighbours in an army get different colours.
    for (const unit of units.toSorted((a, b) => rank(a) - rank(b) || Number(path(a) > path(b)) - Number(path(a) < path(b)))) this.of(unit);
  }

  /** @param {import('./recording.js').Unit} unit @returns {Livery} */
  of({ side, chain }) {
    const [division, brigade] = [chain.at(-3) ?? chain[0], chain.at(-4)];
    const place = this.#place(side, division);
    const colours = FORMATION_COLOURS[side];
    const [[colour, ink], round] = [colours[place % colours.length], Math.floor(place / colours.length)];
    return { colour, ink, stripe: STRIPES[round] ?? `${round * 3} 3`, pips: brigade ? this.#place(`${side} ${division}`, brigade) + 1 : 0 };
  }

  /** @param {string} whole @param {string} part */
  #place(whole, part) {
    const parts = this.#parts.get(whole) ?? [];
    this.#parts.set(whole, parts);
    return parts.includes(part) ? parts.indexOf(part) : parts.push(part) - 1;
  }
}

/** Puts a livery on the border of a drawn counter. @param {Element} counter @param {Livery} livery */
export function dress(counter, { colour, ink, stripe, pips }) {
  const plate = /** @type {SVGElement | null} */ (counter.querySelector('.plate'));
  const d = plate?.getAttribute('d') ?? '';
  // An outline begins on its top edge.
  const cy = -Number(d.match(/^M-[\d.]+-([\d.]+)/)?.[1] ?? 0);
  counter.classList.toggle('slim', cy > -10);
  plate?.style.setProperty('--formation', colour);
  plate?.after(...(stripe ? [shape('path', { class: 'stripe', d, stroke: ink, 'stroke-dasharray': stripe })] : []),
    ...Array.from({ length: pips }, (_, pip) => shape('circle', { class: 'pip', cx: (pip - (pips - 1) / 2) * PIP_GAP, cy, r: cy > -10 ? 1.6 : 2 })));
}

/** A sample of a livery, to stand beside a name. @param {Livery} livery */
export function swatch(livery) {
  const d = 'M-16-6H16V7H-16Z';
  const sample = shape('svg', { class: 'swatch', viewBox: '-19 -10 38 20', 'aria-hidden': 'true' }, shape('path', { class: 'rim', d }), shape('path', { class: 'plate', d }));
  dress(sample, livery);
  return sample;
}

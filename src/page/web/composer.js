// A phrase with its blanks being filled, some from the map and some from lists.

import { button, h } from './dom.js';

/**
 * @typedef {object} Blank
 * @property {string} kind
 * @property {string} caption
 * @property {string[]} hexes Those picked, for one that the map fills.
 * @property {string} typed
 * @property {number} chosen Its place in its list.
 * @property {Part[]} parts What that entry of the list comes to.
 */
/** @typedef {string | Blank} Part */

/** The kinds that the map fills, and how many hexes each takes. @type {Record<string, number | undefined>} */
const MAP_BLANKS = { hex: 1, assaulted: 1, wings: 2, route: Infinity };

export class Composer {
  /** @type {Blank | undefined} The one that the next click on the map fills. */
  active;

  /**
   * @param {import('./offer.js').Phrase} phrase
   * @param {import('./offer.js').Lists} lists
   * @param {string | undefined} assaulted The hex of the draft's latest assault.
   */
  constructor(phrase, lists, assaulted) {
    this.phrase = phrase;
    this.lists = lists;
    this.assaulted = assaulted;
    this.parts = this.#read(phrase.line);
    this.#moveOn();
  }

  /** The blanks that leave something to choose, in order. */
  get blanks() {
    /** @param {Part[]} parts @returns {Blank[]} */
    const within = parts => parts.flatMap(part => (typeof part === 'string' ? [] : [part, ...within(part.parts)]));
    return within(this.parts).filter(blank => this.lists[blank.kind]?.length !== 1);
  }

  get isComplete() {
    return this.blanks.every(blank => !MAP_BLANKS[blank.kind] || blank.hexes.length);
  }

  /** Whether a click on the map is all that it needs. */
  get isOneClick() {
    return this.active?.kind === 'hex' && (this.blanks.length === 1 || this.phrase.menu === 'Move');
  }

  get words() {
    /** @param {Part} part @returns {string} */
    const spell = part => {
      if (typeof part === 'string') return part;
      const { kind, hexes, parts } = part;
      const typed = part.typed.replace(/["“”]/g, "'").trim();
      if (kind === 'remark') return typed && `"${typed}"`;
      if (!MAP_BLANKS[kind]) return parts.map(spell).join('');
      if (kind === 'route' && hexes.length > 1) return `${hexes.at(-1)} via ${hexes.slice(0, -1).join(' ')}`;
      return hexes.join(' ') || '…';
    };
    return this.parts.map(spell).join('').replace(/\s+/g, ' ').trim();
  }

  /** Puts a hex in the active blank, or takes it out again. @param {string} hex */
  pick(hex) {
    const blank = this.active;
    if (!blank) return;
    const room = MAP_BLANKS[blank.kind] ?? 1;
    blank.hexes = room > 1 && blank.hexes.includes(hex) ? blank.hexes.filter(it => it !== hex) : [...blank.hexes, hex].slice(-room);
    if (room === 1) this.#moveOn();
  }

  /** A control for each blank. @param {() => void} onChange @param {() => void} onTyping */
  form(onChange, onTyping) {
    return h('div', { className: 'blanks' }, ...this.blanks.flatMap((blank, place) => {
      const caption = blank.caption || (blank.kind === 'route' ? 'To' : 'Hex');
      const control = Object.assign(this.#control(blank, onChange, onTyping), { id: `blank-${place}` });
      return [h('label', { className: 'label', htmlFor: control.id }, caption), control];
    }));
  }

  /** @param {Blank} blank @param {() => void} onChange @param {() => void} onTyping */
  #control(blank, onChange, onTyping) {
    if (MAP_BLANKS[blank.kind]) {
      return button(blank.hexes.join(blank.kind === 'route' ? ' → ' : ', ') || 'Pick on the map', () => {
        this.active = blank;
        onChange();
      }, { className: 'pick', ariaPressed: String(blank === this.active) });
    }
    if (blank.kind === 'remark') {
      const input = h('input', { value: blank.typed, oninput: () => {
        blank.typed = input.value;
        onTyping();
      } });
      return input;
    }
    const entries = this.lists[blank.kind];
    const select = h('select', { onchange: () => {
      [blank.chosen, blank.parts] = [select.selectedIndex, this.#read(entries[select.selectedIndex][1])];
      this.#moveOn();
      onChange();
    } }, ...entries.map(([label], place) => h('option', { selected: place === blank.chosen }, label)));
    return select;
  }

  #moveOn() {
    const onMap = this.blanks.filter(blank => MAP_BLANKS[blank.kind]);
    this.active = onMap.find(blank => !blank.hexes.length) ?? onMap.find(blank => blank === this.active) ?? onMap.at(-1);
  }

  /** @param {string} line @returns {Part[]} */
  #read(line) {
    return line.split(/\{(.*?)\}/).map((words, place) => {
      if (place % 2 === 0) return words;
      const [kind, caption = ''] = words.split(':');
      const hexes = kind === 'assaulted' && this.assaulted ? [this.assaulted] : [];
      return { kind, caption, hexes, typed: '', chosen: 0, parts: this.#read(this.lists[kind]?.[0][1] ?? '') };
    });
  }
}

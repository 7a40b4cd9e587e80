// The draft beside the map: its lines to tick, its mistakes, its text, and what it would do.

import { ticked } from './dialogs.js';
import { button, capital, fill, h, hint, row, sectionParts } from './dom.js';
import { isFreeSetUp, offeredLines, toggleLine } from './lines.js';

/** @param {import('./draft.js').Mistake} mistake */
export function mistakeWords({ cause, remedy, rule }) {
  return `${capital(cause)}${rule ? ` (${rule})` : ''}.${remedy && ` ${capital(remedy)}.`}`;
}

/** The ways to mend a mistake without typing, each with the text that it leaves. @param {import('./draft.js').Mistake} mistake @param {string} text */
function mendings({ line, remedy }, text) {
  if (line) return [['Leave the line out', toggleLine(text, line)]];
  // A word in capitals is a blank for the player to fill.
  const offered = [...remedy.matchAll(/(?:write|or) `([^`]+ [^`]+)`/g)].map(match => match[1]).filter(it => !/\b(HEX|UNIT|FORMATION|\.\.\.)/.test(it));
  return offered.toReversed().map(it => [`Add “${it}”`, `${text.trimEnd()}\n${it}\n`]);
}

export class Sheet {
  #lines = h('div', { className: 'lines' });
  #mistakes = h('div');
  #preview = h('div');
  #text = h('textarea', { spellcheck: false, wrap: 'off', ariaLabel: 'orders.txt', rows: 9 });
  #editor = h('div', {}, this.#mistakes, this.#lines, h('h3', {}, 'orders.txt'), this.#text, this.#preview);
  node = h('div', { className: 'sheet' });

  /** @param {import('./table.js').Table} table */
  constructor(table) {
    this.table = table;
    this.#text.addEventListener('input', () => table.draft?.type(this.#text.value));
  }

  /** @param {(words: string) => string} [tidy] */
  show(tidy) {
    const { draft } = this.table;
    if (!draft) return void fill(this.node, hint('There is nothing to write until it is your move.'));
    if (!this.#editor.parentNode) fill(this.node, this.#editor);
    if (this.#text.value !== draft.text.replaceAll('\r\n', '\n')) {
      this.#text.value = draft.text;
      this.#text.scrollTop = this.#text.scrollHeight;
    }
    const { mistakes = [], preview = [] } = draft.checked ?? {};
    const focused = [...this.#lines.querySelectorAll('input')].findIndex(box => box === document.activeElement);
    const lines = offeredLines(draft.text).filter(line => !isFreeSetUp(line)).map(({ number, isOn, order, remark }) => {
      const box = h('input', { type: 'checkbox', checked: isOn, onchange: () => draft.set(toggleLine(draft.text, number)) });
      const label = ticked(this.table.spell(order), box);
      label.classList.toggle('faulty', mistakes.some(it => it.line === number));
      label.lastElementChild?.append(h('span', { className: 'detail' }, remark));
      return label;
    });
    fill(this.#lines, lines.length > 0 && h('h3', {}, 'This turn'), ...lines);
    this.#lines.querySelectorAll('input')[focused]?.focus();
    const mend = (/** @type {string[]} */ [label, text]) => button(label.replace(/“(.*)”/, (_, line) => `“${this.table.spell(line)}”`), () => draft.set(text));
    fill(this.#mistakes, ...mistakes.map(it => h('div', { className: 'problem' }, h('p', {}, it.line ? `Line ${it.line}: ` : '', mistakeWords(it)),
      row(...mendings(it, draft.text).map(mend)))));
    fill(this.#preview, ...sectionParts(preview, tidy));
  }
}

// A first turn of Champion Hill, as the Union, one lesson at a time.

import { button, fill, h, row } from './dom.js';

/** @typedef {{step: number, text: string, isWatching: boolean, choice: import('./inspector.js').Choice | null}} Progress */

export const GUIDED_GAME = { scenario: 'champion-hill/5.1', side: 'union', practice: true };

/** @type {{words: string, isDone: (now: Progress) => boolean, show?: string}[]} */
const LESSONS = [
  {
    words: 'You are Grant, in blue, and Pemberton holds the hill. A game opens with the set-up, which is fine as it is: press “Review and sign”, and sign it.',
    isDone: now => now.step >= 2,
  },
  {
    words: 'Drag the map to pan, and use the wheel or a pinch to zoom. Now click Slack’s brigade. The shaded hexes are where it could go, and hatched or dotted ones are under fire.',
    show: 'Slack',
    isDone: now => now.choice?.unit?.name === 'Slack' || now.choice?.formation === '12-13',
  },
  {
    words: 'A whole division moves as easily. Click Slack once more to select Hovey’s division, and then click Champion Hill. It goes as far as it can.',
    isDone: now => /^12-13 /m.test(now.text),
  },
  {
    words: 'Do the same for Logan’s division, on Hovey’s right: click Logan twice, and then a hex ahead. Each click writes a line of your orders, and Undo takes it back.',
    show: 'Logan',
    isDone: now => /^3-17 /m.test(now.text),
  },
  {
    words: 'Under Orders, tick the marches of Carr and Blair, who are arriving. Whoever has no order stands and fires. Then press “Review and sign”, which shows what fire to expect.',
    isDone: now => now.step > 2,
  },
  {
    words: 'Now watch your turn and his, with every die. Then it is your move again: click a marked enemy for the odds of an attack, and look under Command for your written orders.',
    isDone: now => now.step > 4,
  },
];

export class Guide {
  node = h('div', { className: 'guide', role: 'note' });
  #at = 0;
  #drawn = -1;

  /** @param {(name: string) => void} pointAt */
  constructor(pointAt) {
    this.pointAt = pointAt;
  }

  /** @param {Progress} now */
  follow(now) {
    this.#at = Math.max(this.#at, LESSONS.findLastIndex(lesson => lesson.isDone(now)) + 1);
    const lesson = LESSONS[this.#at];
    if (!lesson) return this.node.remove();
    if (this.#drawn === this.#at || (now.isWatching && this.#at < LESSONS.length - 1)) return;
    this.#drawn = this.#at;
    const { words, show } = lesson;
    fill(this.node, h('p', {}, h('b', {}, `${this.#at + 1} of ${LESSONS.length}. `), words),
      row(show && button(`Show me ${show}`, () => this.pointAt(show)), button('End the guide', () => this.node.remove(), { className: 'link' })));
  }
}

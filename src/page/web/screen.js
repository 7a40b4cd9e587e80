// The frame of a game: a heading, the line that says what to do, the map, a card and tabs.

import { button, fill, h } from './dom.js';

/** @typedef {import('./dom.js').Child} Child */

export class GameScreen {
  heading = h('h1');
  caption = h('p', { className: 'caption' });
  lead = h('div', { className: 'row' });
  menu = h('div', { className: 'row menu' });
  main = h('main');
  card = h('section', { className: 'card', hidden: true, ariaLabel: 'Selection', tabIndex: -1 });
  /** @type {(name: string) => unknown} Told of a tab that the player opens. */
  onTab = () => undefined;
  #words = h('p', { ariaLive: 'polite' });
  #actions = h('div', { className: 'row' });
  #prompt = h('div', { className: 'prompt' }, this.#words, this.#actions);
  #strip = h('nav', { className: 'tabs' });
  #panel = h('div', { className: 'panel' });
  /** @type {Map<string, {tab: HTMLElement, content: Node}>} */
  #tabs = new Map();
  tab = '';
  /** On a phone, shares the height between the map and the rest. */
  #grip = button('', () => (this.#grip.ariaExpanded = String(this.node.classList.toggle('raised'))), { className: 'grip', ariaLabel: 'Enlarge the panel', ariaExpanded: 'false' });
  node = h('div', { className: 'screen' },
    h('header', {}, this.lead, h('div', { className: 'titles' }, this.heading, this.caption), this.menu),
    this.#prompt, this.main, h('aside', {}, this.#grip, this.card, this.#strip, this.#panel));

  /** @param {string} words @param {Child[]} actions @param {'' | 'urgent' | 'quiet'} tone */
  prompt(words, actions = [], tone = '') {
    if (this.#words.textContent !== words) this.#words.textContent = words;
    this.#prompt.className = `prompt ${tone}`;
    const wanted = actions.filter(Boolean);
    const present = [...this.#actions.children];
    // A button that stays keeps the focus.
    if (wanted.length !== present.length || wanted.some((it, at) => it !== present[at])) fill(this.#actions, ...wanted);
  }

  /** @param {Record<string, Node>} contents */
  setTabs(contents) {
    this.#tabs = new Map(Object.entries(contents).map(([name, content]) => [name, {
      content,
      tab: button(name, () => {
        this.showTab(name);
        return this.onTab(name);
      }),
    }]));
    fill(this.#strip, ...[...this.#tabs.values()].map(it => it.tab));
    this.showTab(Object.keys(contents)[0]);
  }

  /** @param {string} name */
  showTab(name) {
    if (name === this.tab) return;
    this.tab = name;
    for (const [other, { tab }] of this.#tabs) tab.ariaPressed = String(other === name);
    fill(this.#panel, this.#tabs.get(name)?.content).scrollTo(0, 0);
  }
}

// A step's report, whose events are acted out on the map one at a time.

import { button, capital, entryParts, fill, h } from './dom.js';
import { Stage, delay } from './stage.js';

/** The time to read an event, and each of its first few lines. */
const [EVENT_MILLISECONDS, LINE_MILLISECONDS, MOST_LINES] = [700, 400, 8];
const PACES = { 'Slow': 0.6, 'Steady': 1, 'Fast': 2.5, 'Very fast': 6 };

export class Story {
  node = h('article', { className: 'story' });
  /** @type {() => Promise<boolean>} Asked to tell the next step when this one is over; says whether it did. */
  onEnd = async () => false;
  /** @type {() => unknown} Told when the player turns to the events. */
  onPlay = () => undefined;
  #pace = h('select', { ariaLabel: 'Pace' }, ...Object.entries(PACES).map(([name, pace]) => h('option', { value: String(pace), selected: pace === 1 }, name)));
  controls = {
    back: button('◂', () => void this.step(-1), { ariaLabel: 'Previous event', title: 'Previous event (K)' }),
    play: button('Act it out', () => void (this.#run ? this.pause() : this.play()), { className: 'steady', title: 'Play or pause the events (P)' }),
    next: button('▸', () => void this.step(1), { ariaLabel: 'Next event', title: 'Next event (J)' }),
    pace: this.#pace,
  };

  /** @type {{node: HTMLElement, entry: string[], acts?: import('./recording.js').Act[], beat: number}[]} `beat` counts the beats before it. */
  #events = [];
  #at = -1;
  /** @type {Stage | null} */
  #stage = null;
  /** @type {object | null} The run of events that is playing. */
  #run = null;

  /** @param {import('./board.js').Board} board */
  constructor(board) {
    this.board = board;
  }

  /**
   * Tells the step that the board shows.
   * @param {import('./recording.js').Frame} after @param {import('./recording.js').Frame} before
   */
  tell(after, before) {
    const { tidy, step: { title, summary, note, sections, revealed = [] } } = after;
    const untold = after.beats;
    /** @type {import('./recording.js').Act[][]} */
    const beats = [];
    this.clear();
    this.#events = [];
    const event = (/** @type {string[]} */ entry) => {
      const index = this.#events.length;
      const onclick = () => {
        this.pause();
        this.#go(index);
      };
      const node = h('button', { className: 'event', onclick }, ...entryParts(entry.map(tidy)));
      const found = untold.findIndex(beat => beat.line === entry[0]);
      const acts = found < 0 ? undefined : untold.splice(found, 1)[0].acts;
      this.#events.push({ node, entry, acts, beat: beats.length });
      if (acts) beats.push(acts);
      return node;
    };
    fill(this.node, h('h2', {}, capital(title.split(' - ').at(-1) ?? '')), h('p', { className: 'summary' }, tidy(summary)),
      note && h('h3', {}, `Note from ${note[0]}`), note && h('blockquote', {}, note[1]),
      revealed.length > 0 && h('section', { className: 'revealed' }, h('h3', {}, 'Sealed orders, since revealed'),
        ...revealed.map(order => h('blockquote', {}, order))),
      ...sections.flatMap(([heading, entries]) => [h('h3', {}, tidy(heading)), ...entries.map(event)]));
    this.#stage = new Stage(this.board, before, after, beats);
    this.node.closest('.panel')?.scrollTo(0, 0);
  }

  /** Plays the events from here on, and those of any later steps. */
  async play() {
    const run = this.#run = {};
    this.controls.play.textContent = 'Pause';
    while (run === this.#run && this.board.node.isConnected) {
      const index = this.#following(1);
      if (index < 0 && await this.onEnd()) continue;
      if (index < 0) break;
      const reading = EVENT_MILLISECONDS + LINE_MILLISECONDS * Math.min(this.#events[index].entry.length, MOST_LINES);
      await Promise.all([this.#go(index), delay(reading / Number(this.#pace.value))]);
    }
    if (run !== this.#run) return;
    this.pause();
    this.clear();
  }

  pause() {
    this.#run = null;
    this.controls.play.textContent = 'Act it out';
  }

  /** Goes on or back by one event that is on the map. @param {1 | -1} by */
  async step(by) {
    this.pause();
    if (by > 0 && this.#following(by) < 0) await this.onEnd();
    const index = this.#following(by);
    if (index < 0) this.clear();
    else await this.#go(index);
  }

  /** Goes to no event, and so shows the field as the step left it. */
  clear() {
    this.#events[this.#at]?.node.removeAttribute('aria-current');
    this.#at = -1;
    this.#stage?.close();
    this.board.mark('path', []);
  }

  /** @param {number} by */
  #following(by) {
    for (let index = this.#at + by; this.#events[index]; index += by) if (this.#hexesOf(index).length) return index;
    return -1;
  }

  /** @param {number} index */
  #go(index) {
    this.onPlay();
    const { board } = this;
    const [{ node, acts, beat }, hexes] = [this.#events[index], this.#hexesOf(index)];
    this.#events[this.#at]?.node.removeAttribute('aria-current');
    this.#at = index;
    node.ariaCurrent = 'true';
    node.scrollIntoView({ block: 'nearest' });
    board.reveal(hexes, 1.5);
    if (acts) return this.#stage?.enact(beat, Number(this.#pace.value));
    this.#stage?.hold(beat);
    board.mark('path', hexes.map(hex => board.outline(hex, 'told')));
  }

  /** The hexes of an event's acts; or else those that it names, and those of the units that its line names by id. @param {number} index */
  #hexesOf(index) {
    const { entry, acts } = this.#events[index];
    if (acts) return acts.flatMap(act => act.path);
    const words = (/** @type {string} */ text) => text.split(/[ ,;:()]+/).map(word => word.replace(/\.$/, ''));
    const named = words(entry[0]);
    const units = this.board.frame?.units.filter(unit => named.includes(unit.id)) ?? [];
    const hexes = words(entry.join(' ')).filter(word => this.board.hexes.has(word));
    return [...new Set([...hexes, ...units.flatMap(unit => unit.hexes.slice(0, 1))])];
  }
}

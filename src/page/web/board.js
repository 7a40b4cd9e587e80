// The map: the ground, drawn once, and over it the counters and the marks.

import { Camera, isCalm } from './camera.js';
import { button, drawing, fill, h, onKeys, shape } from './dom.js';
import { Liveries, dress } from './livery.js';
import { MOVES } from './recording.js';

/** @typedef {import('./recording.js').Unit} Unit */
/** @typedef {{x: number, y: number, label: string, ground: string}} Hex */

const HEX_OUTLINE = 'M0-36 31-18V18L0 36-31 18V-18Z';
const HEX_RADIUS = 38;
const [HEX_WIDTH, ROW_HEIGHT] = [66, 57];
export const LEGIBLE_SCALE = 0.6;
const CROWD_RADIUS = 9 * HEX_WIDTH;
const SLIDE_MILLISECONDS = 350;

/** Hatching for hexes under musketry, and dots for those under guns. */
const dangerPatterns = () => shape('defs', {},
  shape('pattern', { id: 'musketry', width: 9, height: 9, patternUnits: 'userSpaceOnUse', patternTransform: 'rotate(45)' }, shape('path', { d: 'M0 0h2v9H0z' })),
  shape('pattern', { id: 'cannonade', width: 11, height: 11, patternUnits: 'userSpaceOnUse', patternTransform: 'rotate(45)' }, shape('circle', { cx: 5, cy: 5, r: 1.4 })));

export class Board {
  /** @type {import('./recording.js').Frame | null} */
  frame = null;
  /** @type {(hex: Hex, unit?: Unit) => unknown} */
  onPick = () => undefined;
  /** @type {(hex: Hex) => void} */
  onHover = () => {};
  /** @type {(unit: Unit) => boolean} Whether it may be dragged. */
  onGrab = () => false;
  /** @type {(hex: Hex) => unknown} */
  onDrop = () => undefined;
  /** @type {Map<string, SVGGElement>} */
  #art = new Map();
  /** @type {Map<string, SVGGElement>} */
  #placed = new Map();
  liveries = new Liveries();
  /** @type {Set<string>} The ids of the units that are selected. */
  #lit = new Set();
  /** @type {Map<Element, {unit: Unit, x: number, y: number}>} */
  #counters = new Map();
  /** @type {Hex | undefined} Under the pointer, or where the arrow keys have led. */
  #cursor;
  #pieces = shape('g', { class: 'pieces' });
  #numbers = shape('g', { class: 'hex-numbers' });
  #marks = { reach: shape('g'), chosen: shape('g'), aims: shape('g'), ghosts: shape('g', { class: 'ghosts' }), path: shape('g'), cursor: shape('g') };
  #readout = h('p', { className: 'readout', ariaLive: 'polite' });

  /** @param {import('./recording.js').Ground} ground */
  constructor(ground) {
    this.ground = ground;
    /** @type {Map<string, Hex>} */
    this.hexes = new Map(ground.hexes.map(([x, y, label, kind]) => [label, { x, y, label, ground: ground.grounds[kind] }]));
    this.centres = new Map(ground.hexes.map(([x, y, label]) => [`${x} ${y}`, label]));
    const { reach, ...above } = this.#marks;
    this.camera = new Camera([
      shape('svg', { class: 'map terrain', 'aria-hidden': 'true' }, drawing(ground.terrain)),
      shape('svg', { class: 'map troops', 'aria-hidden': 'true' }, dangerPatterns(), reach, this.#pieces, ...Object.values(above), this.#numbers),
    ], ground.bounds);
    Object.assign(this.camera.node, { role: 'application', ariaLabel: 'The map. Arrow keys choose a hex, and Enter picks it.' });
    this.tools = h('div', { className: 'tools' },
      button('+', () => this.camera.zoom(1.4), { ariaLabel: 'Zoom in', title: 'Zoom in (+)' }),
      button('−', () => this.camera.zoom(1 / 1.4), { ariaLabel: 'Zoom out', title: 'Zoom out (-)' }),
      button('All', () => this.camera.show(ground.inPlay), { title: 'The whole field (0)' }));
    this.node = h('div', { className: 'board' }, this.camera.node, this.tools, this.#readout);
    this.#listen();
  }

  /** @param {import('./recording.js').Frame} frame */
  show(frame) {
    if (!this.frame) this.liveries.issue(frame.units);
    this.frame = frame;
    this.lay(frame.pieces);
    this.#number();
  }

  /** Puts these pieces on the map, in place of all others. @param {import('./recording.js').Piece[]} pieces */
  lay(pieces, slides = !isCalm()) {
    const before = Map.groupBy(this.#counters.values(), it => it.unit.id);
    const old = this.#placed;
    [this.#placed, this.#counters] = [new Map(), new Map()];
    for (const { art, x, y, unit } of pieces) {
      const key = `${x} ${y} ${unit?.id} ${unit?.chain[0]} ${art}`;
      const piece = this.#placed.get(key) ?? old.get(key) ?? this.#piece({ art, x, y, unit });
      this.#placed.set(key, piece);
      if (!unit) continue;
      piece.dataset.id = unit.id;
      piece.classList.toggle('chosen', this.#lit.has(unit.id));
      this.#counters.set(piece, { unit, x, y });
      const places = before.get(unit.id) ?? [];
      if (slides && places.length && places.every(it => Math.hypot(it.x - x, it.y - y) > HEX_RADIUS)) {
        const transform = [`translate(${places[0].x}px, ${places[0].y}px)`, `translate(${x}px, ${y}px)`];
        piece.animate({ transform }, { duration: SLIDE_MILLISECONDS, easing: 'ease-out' });
      }
    }
    // What has not changed is left where it is, since a great battle is slow to lay out.
    for (const [key, piece] of old) if (!this.#placed.has(key)) piece.remove();
    let next = this.#pieces.firstChild;
    for (const piece of this.#placed.values()) {
      if (piece === next) next = next.nextSibling;
      else this.#pieces.insertBefore(piece, next);
    }
  }

  /** Takes units' counters through these offsets from where they lie. @param {string[]} ids @param {number[][]} offsets @param {number} duration */
  shift(ids, offsets, duration) {
    for (const [piece, { unit, x, y }] of this.#counters) {
      if (ids.includes(unit.id)) piece.animate({ transform: offsets.map(([right, down]) => `translate(${x + right}px, ${y + down}px)`) }, duration);
    }
  }

  /** Shows faintly where another field has other counters and moves than this one. @param {import('./recording.js').Frame | null} other */
  foreshadow(other) {
    const look = (/** @type {import('./recording.js').Piece} */ it) => `${it.x} ${it.y} ${it.unit?.id ?? it.art}`;
    const known = new Set(other && this.frame?.pieces.map(look));
    const fresh = other?.pieces.filter(it => (it.unit || it.layer === MOVES) && !known.has(look(it))) ?? [];
    this.mark('ghosts', fresh.map(it => this.#piece(it)));
  }

  /** @param {Pick<import('./recording.js').Piece, 'art' | 'x' | 'y' | 'unit'>} piece */
  #piece({ art, x, y, unit }) {
    if (!this.#art.has(art)) this.#art.set(art, drawing(art));
    const piece = /** @type {SVGGElement} */ (this.#art.get(art)?.cloneNode(true));
    piece.setAttribute('transform', `translate(${x} ${y})`);
    if (unit) {
      piece.classList.add('unit');
      dress(piece, this.liveries.of(unit));
    }
    return piece;
  }

  /** @param {'reach' | 'chosen' | 'aims' | 'ghosts' | 'path' | 'cursor'} layer @param {import('./dom.js').Child[]} marks */
  mark(layer, marks) {
    fill(this.#marks[layer], ...marks);
  }

  /** An outline of a hex, with a few words at its foot. @param {string} label @param {string} kind */
  outline(label, kind, words = '') {
    const hex = this.hexes.get(label);
    return hex && shape('g', { class: `spot ${kind}`, transform: `translate(${hex.x} ${hex.y})`, 'data-hex': label },
      shape('path', { d: HEX_OUTLINE }), words && shape('text', { y: 27 }, words));
  }

  /** A line through hexes. @param {string[]} labels @param {string} kind */
  trace(labels, kind) {
    return shape('polyline', { class: `trace ${kind}`, points: this.found(labels).map(({ x, y }) => `${x},${y}`).join(' ') });
  }

  /** The same with a head, which stops short of the last hex's middle. @param {string[]} labels @param {string} kind */
  arrow(labels, kind) {
    const hexes = this.found(labels).filter((hex, at, all) => hex !== all[at - 1]);
    const [from, to] = hexes.slice(-2);
    if (!to) return null;
    const turn = Math.atan2(to.y - from.y, to.x - from.x);
    const neck = { x: to.x - Math.cos(turn) * HEX_WIDTH / 2, y: to.y - Math.sin(turn) * HEX_WIDTH / 2 };
    const tail = { x: hexes[0].x * 0.75 + hexes[1].x * 0.25, y: hexes[0].y * 0.75 + hexes[1].y * 0.25 };
    const isClose = Math.hypot(hexes[1].x - hexes[0].x, hexes[1].y - hexes[0].y) < 1.1 * HEX_WIDTH;
    const points = [isClose ? tail : hexes[0], ...hexes.slice(1, -1), neck].map(({ x, y }) => `${x},${y}`).join(' ');
    return shape('g', { class: `act act-${kind}` }, shape('polyline', { points }), shape('polyline', { points }),
      shape('path', { d: 'M0-9 15 0 0 9Z', transform: `translate(${neck.x} ${neck.y}) rotate(${turn * 180 / Math.PI})` }));
  }

  /** @param {string} label */
  neighbours(label) {
    const from = this.hexes.get(label);
    return from ? [...this.hexes.values()].filter(it => it !== from && Math.abs(it.x - from.x) < 1.1 * HEX_WIDTH && Math.abs(it.y - from.y) < 1.1 * ROW_HEIGHT) : [];
  }

  /** @param {Unit[]} units */
  highlight(units) {
    this.#lit = new Set(units.map(unit => unit.id));
    for (const [piece, { unit }] of this.#counters) piece.classList.toggle('chosen', this.#lit.has(unit.id));
  }

  /** Brings hexes into view, with so many around them. @param {string[]} labels */
  reveal(labels, margin = 1, least = 0) {
    const hexes = this.found(labels);
    if (!hexes.length) return;
    const [xs, ys, room] = [hexes.map(it => it.x), hexes.map(it => it.y), (margin + 0.5) * HEX_WIDTH];
    this.camera.reveal([[Math.min(...xs) - room, Math.min(...ys) - room], [Math.max(...xs) + room, Math.max(...ys) + room]], least);
  }

  /** Shows the troops where they stand thickest, large enough to read. */
  showThickest() {
    const posts = this.found(this.frame?.units.flatMap(unit => (unit.figures ? unit.hexes.slice(0, 1) : [])) ?? []);
    /** @param {Hex[]} all @param {number} radius */
    const thickest = (all, radius) => all.map(post => all.filter(it => Math.hypot(it.x - post.x, it.y - post.y) < radius)).sort((a, b) => b.length - a.length)[0] ?? [];
    // A phone shows the thick of that.
    const crowd = thickest(thickest(posts, CROWD_RADIUS), Math.min(CROWD_RADIUS, innerWidth * 0.7));
    this.camera.show(this.ground.inPlay);
    this.reveal(crowd.map(hex => hex.label), 1, LEGIBLE_SCALE);
  }

  /** Where the arrow keys start from. @param {string} label */
  startAt(label) {
    this.#cursor = this.hexes.get(label) ?? this.#cursor;
  }

  legend() {
    return shape('svg', { class: 'map legend', viewBox: this.ground.legendBox }, drawing(this.ground.legend));
  }

  /** @param {string[]} labels */
  found(labels) {
    return labels.flatMap(label => this.hexes.get(label) ?? []);
  }

  /** @param {import('./recording.js').Point} point */
  #hexAt([x, y]) {
    let [nearest, least] = [/** @type {Hex | undefined} */ (undefined), HEX_RADIUS ** 2];
    for (const hex of this.hexes.values()) {
      const gap = (hex.x - x) ** 2 + (hex.y - y) ** 2;
      if (gap <= least) [nearest, least] = [hex, gap];
    }
    return nearest;
  }

  /** Only the hexes in view are numbered, above all else. A tall stack lifts its number clear. */
  #number() {
    const [[west, north], [east, south]] = this.camera.view;
    const inView = (/** @type {Hex} */ { x, y }) => x > west - 200 && x < east + 200 && y > north - 200 && y < south + 200;
    const shown = this.camera.scale < LEGIBLE_SCALE ? [] : [...this.hexes.values()].filter(inView);
    /** @type {Map<string, number>} */
    const heights = new Map();
    for (const hex of this.frame?.units.flatMap(unit => unit.hexes) ?? []) heights.set(hex, (heights.get(hex) ?? 0) + 1);
    const lift = (/** @type {string} */ label) => [21, 23, 25][heights.get(label) ?? 0] ?? 30;
    fill(this.#numbers, ...shown.map(({ x, y, label }) => shape('text', { x, y: y - lift(label) }, label)));
  }

  /** @param {Hex | undefined} hex */
  #point(hex) {
    if (!hex || hex === this.#cursor) return;
    this.#cursor = hex;
    this.mark('cursor', [this.outline(hex.label, 'cursor')]);
    const stack = this.frame?.stack(hex.label) ?? [];
    const names = stack.length > 0 && `${stack.map(unit => unit.name).join(', ')} (${this.frame?.nameOf(stack[0].chain[0])})`;
    this.#readout.textContent = [hex.label, names, hex.ground].filter(Boolean).join(' · ');
    this.onHover(hex);
  }

  /** @param {Element} target */
  #counterAt(target) {
    return this.#counters.get(target.closest('[data-id]') ?? target);
  }

  #listen() {
    const { camera } = this;
    camera.onRest = () => this.#number();
    camera.onHover = at => this.#point(this.#hexAt(at));
    camera.onTap = (at, target) => {
      const counter = this.#counterAt(target);
      const hex = this.#hexAt(counter ? [counter.x, counter.y] : at);
      if (hex) this.onPick(hex, counter && this.frame?.follow(counter.unit));
    };
    camera.onGrab = target => {
      const counter = this.#counterAt(target);
      return counter !== undefined && this.onGrab(counter.unit);
    };
    camera.onDrop = at => {
      const hex = this.#hexAt(at);
      if (hex) this.onDrop(hex);
    };
    camera.node.addEventListener('keydown', event => this.#steer(event));
    onKeys(this.node, {
      '+': () => camera.zoom(1.4), '=': () => camera.zoom(1.4), '-': () => camera.zoom(1 / 1.4),
      0: () => camera.show(this.ground.inPlay),
      w: () => camera.pan(0, -90), a: () => camera.pan(-90, 0), s: () => camera.pan(0, 90), d: () => camera.pan(90, 0),
    });
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    const from = this.#cursor ?? this.#hexAt([this.camera.x, this.camera.y]);
    if (!from) return;
    // Up and down zigzag, and so keep to a column.
    const aside = (Math.round(from.y / ROW_HEIGHT) % 2 ? 1 : -1) * HEX_WIDTH / 2;
    const step = {
      ArrowLeft: [-HEX_WIDTH, 0], ArrowRight: [HEX_WIDTH, 0], ArrowUp: [aside, -ROW_HEIGHT], ArrowDown: [aside, ROW_HEIGHT],
    }[event.key];
    if (step) {
      this.#point(this.#hexAt([from.x + step[0], from.y + step[1]]));
      this.reveal([(this.#cursor ?? from).label]);
    } else if (event.key === 'Enter') {
      this.onPick(from, this.frame?.stack(from.label)[0]);
    } else {
      return;
    }
    event.preventDefault();
  }
}

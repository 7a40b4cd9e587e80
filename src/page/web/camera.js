// Panning and zooming, by drag, pinch and wheel. The world is moved as a finished picture, and is
// drawn again only when a zoom has come to rest.

import { h } from './dom.js';

/** @typedef {import('./recording.js').Point} Point */
/** @typedef {import('./recording.js').Box} Box */

const LARGEST_SCALE = 3;
const CLOSE_SCALE = 1.15;
const TAP_SLACK = 6;
const [REST_MILLISECONDS, GLIDE_MILLISECONDS] = [120, 350];

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** Whether the player has asked his browser for no motion. */
export const isCalm = () => matchMedia('(prefers-reduced-motion)').matches;

/** @param {PointerEvent} one @param {PointerEvent} other */
const pointerGap = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** The scale at which the layers are drawn. */
  #drawn = 0;
  #timer = 0;
  /** @type {Animation | undefined} */
  #glide;
  #width = 0;
  #height = 0;
  /** @type {(() => void)[]} What to show, once there is a window to show it in. */
  #waiting = [];
  /** @type {(at: Point, target: Element) => void} */
  onTap = () => {};
  /** @type {(at: Point) => void} */
  onHover = () => {};
  /** @type {(target: Element) => boolean} Whether a drag from there carries it, and does not pan. */
  onGrab = () => false;
  /** @type {(at: Point) => void} */
  onDrop = () => undefined;
  onRest = () => {};

  /** @param {SVGSVGElement[]} layers @param {Box} bounds */
  constructor(layers, bounds) {
    this.layers = layers;
    this.bounds = bounds;
    this.world = h('div', { className: 'world' }, ...layers);
    this.node = h('div', { className: 'viewport', tabIndex: 0 }, this.world);
    this.#listen();
    new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width || !contentRect.height) return;
      [this.#width, this.#height] = [contentRect.width, contentRect.height];
      for (const move of this.#waiting.splice(0)) move();
      this.#draw();
      this.#apply();
    }).observe(this.node);
  }

  /** @returns {Box} */
  get view() {
    const [wide, high] = [this.#width / this.scale / 2, this.#height / this.scale / 2];
    return [[this.x - wide, this.y - high], [this.x + wide, this.y + high]];
  }

  /** @param {number} factor @param {Point} about */
  zoom(factor, [x, y] = [this.x, this.y]) {
    const scale = clamp(this.scale * factor, Math.min(0.9 * this.#fitting(this.bounds), 1), LARGEST_SCALE);
    const shrink = this.scale / scale;
    [this.x, this.y, this.scale] = [x + (this.x - x) * shrink, y + (this.y - y) * shrink, scale];
    this.#apply();
  }

  /** @param {number} right @param {number} down In pixels. */
  pan(right, down) {
    this.x += right / this.scale;
    this.y += down / this.scale;
    this.#apply();
  }

  /** @param {Box} box */
  show(box) {
    if (!this.#width) return void this.#waiting.push(() => this.show(box));
    this.scale = Math.min(this.#fitting(box), CLOSE_SCALE);
    this.#centre(box);
  }

  /** Brings a box into view, large enough to read, unless it is so already. @param {Box} box @param {number} least The scale to keep, even if it then does not fit. */
  reveal(box, least = 0) {
    if (!this.#width) return void this.#waiting.push(() => this.reveal(box, least));
    const [[west, north], [east, south]] = this.view;
    const scale = Math.max(Math.min(Math.max(this.scale, 0.85), this.#fitting(box)), least);
    const isInside = box[0][0] >= west && box[0][1] >= north && box[1][0] <= east && box[1][1] <= south;
    if (isInside && this.scale >= 0.85 * scale) return;
    const from = this.world.style.transform;
    this.scale = scale;
    this.#centre(box);
    if (!from || isCalm()) return;
    this.#glide = this.world.animate({ transform: [from, this.world.style.transform] }, { duration: GLIDE_MILLISECONDS, easing: 'ease-in-out' });
    this.#rest(GLIDE_MILLISECONDS + REST_MILLISECONDS);
  }

  /** @param {Box} box */
  #centre([[west, north], [east, south]]) {
    [this.x, this.y] = [(west + east) / 2, (north + south) / 2];
    this.#apply();
  }

  /** @param {Box} box */
  #fitting([[west, north], [east, south]]) {
    return Math.min(this.#width / (east - west), this.#height / (south - north));
  }

  #apply() {
    const [[west, north], [east, south]] = this.bounds;
    [this.x, this.y] = [clamp(this.x, west, east), clamp(this.y, north, south)];
    if (!this.#drawn) return;
    const left = Math.round(this.#width / 2 - (this.x - west) * this.scale);
    const top = Math.round(this.#height / 2 - (this.y - north) * this.scale);
    this.world.style.transform = `translate(${left}px, ${top}px) scale(${this.scale / this.#drawn})`;
    this.#glide?.cancel();
    this.#rest(REST_MILLISECONDS);
  }

  /** @param {number} wait */
  #rest(wait) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (this.#drawn === this.scale) return this.onRest();
      this.#draw();
      this.#apply();
    }, wait);
  }

  #draw() {
    const [[west, north], [east, south]] = this.bounds;
    if (this.#drawn === this.scale) return;
    this.#drawn = this.scale;
    for (const layer of this.layers) {
      layer.setAttribute('viewBox', `${west} ${north} ${east - west} ${south - north}`);
      layer.setAttribute('width', String((east - west) * this.scale));
      layer.setAttribute('height', String((south - north) * this.scale));
    }
  }

  /** @param {MouseEvent} event @returns {Point} */
  #onMap({ clientX, clientY }) {
    const { left, top, width, height } = this.node.getBoundingClientRect();
    return [this.x + (clientX - left - width / 2) / this.scale, this.y + (clientY - top - height / 2) / this.scale];
  }

  #listen() {
    /** @type {Map<number, PointerEvent>} */
    const pointers = new Map();
    /** @type {{event: PointerEvent, target: Element} | null} A press that has not moved yet. */
    let press = null;
    let isCarrying = false;
    this.node.addEventListener('pointerdown', event => {
      if (event.button !== 0) return;
      press = pointers.size ? null : { event, target: /** @type {Element} */ (event.target) };
      pointers.set(event.pointerId, event);
      this.node.setPointerCapture(event.pointerId);
    });
    this.node.addEventListener('pointermove', event => {
      const last = pointers.get(event.pointerId);
      if (!last || isCarrying) return this.onHover(this.#onMap(event));
      if (press && pointerGap(press.event, event) < TAP_SLACK) return;
      isCarrying = press !== null && event.pointerType === 'mouse' && this.onGrab(press.target);
      press = null;
      const other = [...pointers.values()].find(pointer => pointer !== last);
      if (other) this.zoom(pointerGap(event, other) / Math.max(pointerGap(last, other), 1), this.#onMap(other));
      else if (!isCarrying) this.pan(last.clientX - event.clientX, last.clientY - event.clientY);
      pointers.set(event.pointerId, event);
    });
    const release = (/** @type {PointerEvent} */ event) => {
      pointers.delete(event.pointerId);
      if (event.type === 'pointerup' && press) this.onTap(this.#onMap(event), press.target);
      if (event.type === 'pointerup' && isCarrying) this.onDrop(this.#onMap(event));
      [press, isCarrying] = [null, false];
    };
    this.node.addEventListener('pointerup', release);
    this.node.addEventListener('pointercancel', release);
    this.node.addEventListener('wheel', event => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 30 : 1) / 500), this.#onMap(event));
    }, { passive: false });
  }
}

// A step acted out: from the field before it to the field after, one move or blow at a time.

import { clamp, isCalm } from './camera.js';
import { shape } from './dom.js';
import { COUNTERS } from './recording.js';

/** @typedef {import('./recording.js').Frame} Frame */
/** @typedef {import('./recording.js').Act} Act */
/** @typedef {import('./recording.js').Piece} Piece */

const [HEX_MILLISECONDS, SHORTEST_MILLISECONDS, LONGEST_MILLISECONDS] = [170, 550, 1800];
/** How far apart counters lie that share a hex on their way. */
const STAGGER = 9;

/** @param {Act} act */
const isWalk = ({ kind }) => kind === 'move' || kind === 'retreat';

/** @param {number} milliseconds */
export const delay = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

export class Stage {
  /** @type {Map<string, number>} For each unit, the act after which it is shown as the step leaves it. */
  #lastActs = new Map();
  /** Counts what has been begun, so that a performance can tell that it was cut short. */
  #take = 0;

  /** @param {import('./board.js').Board} board @param {Frame} before @param {Frame} after @param {Act[][]} beats */
  constructor(board, before, after, beats) {
    this.board = board;
    this.before = before;
    this.after = after;
    this.beats = beats;
    this.acts = beats.flat();
    const stays = new Set(after.units.filter(unit => unit.hexes.length).map(unit => unit.id));
    const walkers = new Set(this.acts.filter(act => act.kind !== 'fire').flatMap(act => act.units));
    let first = 0;
    for (const beat of beats) {
      for (const [at, act] of beat.entries()) {
        // The ground is taken only when the enemy has left it.
        const last = act.kind === 'assault' ? first + beat.length - 1 : first + at;
        const struck = act.struck.filter(id => !walkers.has(id) || !stays.has(id));
        for (const id of [...act.kind === 'fire' ? [] : act.units, ...struck]) this.#lastActs.set(id, Math.max(last, this.#lastActs.get(id) ?? 0));
      }
      first += beat.length;
    }
  }

  /** Shows the field as the step leaves it. */
  close() {
    this.#take++;
    if (this.board.frame === this.after) this.board.lay(this.after.pieces);
  }

  /** Shows the field as so many beats leave it. @param {number} count */
  hold(count) {
    const done = this.beats.slice(0, count).flat().length;
    if (count >= this.beats.length) return this.close();
    this.#take++;
    this.board.lay(this.#pieces(done, done));
  }

  /** Acts out one beat, and leaves its arrows on the map. @param {number} index @param {number} pace */
  async enact(index, pace) {
    const { board } = this;
    const take = ++this.#take;
    const beat = this.beats[index];
    let done = this.beats.slice(0, index).flat().length;
    if (isCalm()) {
      board.lay(this.#pieces(done + beat.length, done + beat.length));
      return board.mark('path', beat.flatMap(act => this.#marks(act)));
    }
    /** @type {import('./dom.js').Child[]} */
    const marks = [];
    for (const acts of runsOf(beat)) {
      const hexes = Math.max(...acts.map(act => (isWalk(act) ? act.path.length : 0)));
      const duration = clamp(hexes * HEX_MILLISECONDS, SHORTEST_MILLISECONDS, LONGEST_MILLISECONDS) / pace;
      board.lay(this.#pieces(done, done + acts.length), false);
      marks.push(...acts.flatMap(act => this.#marks(act)));
      board.mark('path', marks);
      for (const act of acts) this.#perform(act, duration);
      await delay(duration);
      if (take !== this.#take) return;
      done += acts.length;
      board.lay(this.#pieces(done, done));
    }
  }

  /** @param {Act} act @param {number} duration */
  #perform({ kind, units, path, struck }, duration) {
    const points = this.board.found(path);
    const [from, to] = [points[0], points[points.length - 1]];
    if (!from) return;
    const lunge = [[0, 0], [(to.x - from.x) * 0.6, (to.y - from.y) * 0.6], [0, 0]];
    const offsets = kind === 'assault' ? lunge : kind === 'fire' ? [] : points.map(({ x, y }) => [x - to.x, y - to.y]);
    if (offsets.length > 1) this.board.shift(units, offsets, duration);
    this.board.shift(struck, [[0, 0], [0, 0], [3, -2], [-3, 2], [2, 1], [0, 0]], duration);
  }

  /** @param {Act} act */
  #marks({ kind, path, outcome }) {
    const [end] = this.board.found(path.slice(-1));
    const isBlow = kind === 'fire' || kind === 'assault';
    return [this.board.arrow(path, kind), end && isBlow && shape('g', { class: 'blow', transform: `translate(${end.x} ${end.y})` },
      shape('circle', { r: 34 }), shape('text', { y: 46 }, outcome))];
  }

  /**
   * The field when so many acts are over, with the walkers where so many have brought them.
   * @param {number} done @param {number} reached @returns {Piece[]}
   */
  #pieces(done, reached) {
    const { before, after, board } = this;
    /** @type {Map<string, string>} */
    const abroad = new Map();
    for (const act of this.acts.slice(0, reached).filter(act => isWalk(act) && act.path.length > 1)) {
      for (const id of act.units) abroad.set(id, act.path[act.path.length - 1]);
    }
    const settled = new Set([...this.#lastActs].filter(([, last]) => last < done).map(([id]) => id));
    // A bystander takes his new place in a stack when another has joined it for good.
    const joined = new Set(after.units.filter(unit => settled.has(unit.id)).flatMap(unit => unit.hexes));
    for (const unit of before.units) if (!this.#lastActs.has(unit.id) && joined.has(unit.hexes[0])) settled.add(unit.id);
    const isOld = (/** @type {string} */ id) => !settled.has(id) && !abroad.has(id);
    const isNew = (/** @type {string} */ id) => settled.has(id);
    /** @param {Frame} frame @param {(id: string) => boolean} counts */
    const held = (frame, counts) => new Set(frame.units.filter(unit => unit.figures && counts(unit.id)).flatMap(unit => unit.hexes));
    const [oldHexes, newHexes] = [held(before, isOld), held(after, isNew)];
    const hexOf = (/** @type {Piece} */ { x, y }) => board.centres.get(`${x} ${y}`) ?? '';
    /** @type {Map<string, number>} */
    const crowds = new Map();
    const walkers = [...abroad].filter(([id]) => !settled.has(id)).flatMap(([id, label]) => {
      const [piece, hex] = [this.#counter(before, id) ?? this.#counter(after, id), board.hexes.get(label)];
      const place = crowds.get(label) ?? 0;
      crowds.set(label, place + 1);
      return piece && hex ? [{ ...piece, layer: COUNTERS + 0.5, x: hex.x, y: hex.y + place * STAGGER }] : [];
    });
    return [
      ...before.pieces.filter(it => (it.unit ? isOld(it.unit.id) : it.isScenery || (oldHexes.has(hexOf(it)) && !newHexes.has(hexOf(it))))),
      ...after.pieces.filter(it => (it.unit ? isNew(it.unit.id) : !it.isScenery && newHexes.has(hexOf(it)))), ...walkers,
    ].sort((a, b) => a.layer - b.layer);
  }

  /** A unit's own counter, and not that of a wing. @param {Frame} frame @param {string} id */
  #counter(frame, id) {
    const own = frame.pieces.filter(piece => piece.unit?.id === id);
    const [home] = this.board.found(own[0]?.unit?.hexes ?? []);
    return home && own.find(piece => piece.x === home.x && Math.abs(piece.y - home.y) < 30);
  }
}

/** The acts in runs that can be shown at once: of one kind, with nobody in two. @param {Act[]} acts */
function runsOf(acts) {
  /** @type {Act[][]} */
  const runs = [];
  for (const act of acts) {
    const run = runs.at(-1);
    const fits = run?.every(other => other.kind === act.kind && (!isWalk(act) || !other.units.some(id => act.units.includes(id))));
    if (fits) run?.push(act);
    else runs.push([act]);
  }
  return runs;
}

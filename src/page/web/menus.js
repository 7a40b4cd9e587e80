// The part of the card that gives orders: the lines given so far, and the controls for more.

import { button, capital, fill, h, hint, primary, row, sectionParts } from './dom.js';
import { FACINGS, attackVerb, attacksOf, canFollow } from './offer.js';
import { mistakeWords } from './sheet.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./offer.js').Offer} Offer */
/** @typedef {import('./offer.js').Phrase} Phrase */

const DANGERS = { musketry: 'under musketry', cannonade: 'under guns' };

/** @param {string} label @param {Child[]} controls */
const topicRow = (label, controls) => h('div', { className: label ? 'topic' : '', role: 'group', ariaLabel: label || null },
  label && h('span', { className: 'label' }, label), row(...controls));

export class Menus {
  /** The menu that is open. */
  open = '';

  /** @param {import('./orders.js').Orders} orders */
  constructor(orders) {
    this.orders = orders;
  }

  draw() {
    const { offer, asked, inspector: { actions }, board } = this.orders;
    const name = (/** @type {Element} */ it) => it.id || `${it.closest('[role=group]')?.ariaLabel} ${it.textContent}`;
    const focused = document.activeElement && actions.contains(document.activeElement) && name(document.activeElement);
    fill(actions, ...(!offer ? [] : asked ? this.#choices(offer, asked) : this.#controls(offer)));
    const controls = /** @type {HTMLElement[]} */ ([...actions.querySelectorAll('button, select, input')]);
    if (focused) (controls.find(it => name(it) === focused) ?? (asked ? controls[0] : board.camera.node)).focus({ preventScroll: true });
  }

  /** All that could be done at one hex. @param {Offer} offer @param {string} hex @returns {Child[]} */
  #choices({ phrases, exact }, hex) {
    const { orders } = this;
    const [way, attacks, stack] = [orders.ways.get(hex), attacksOf(exact, hex), orders.board.frame?.stack(hex) ?? []];
    const barred = exact?.forbidden.find(it => it.hex === hex);
    const placing = orders.composer?.words.replace('…', hex);
    const isFar = !way && !attacks.length && !placing;
    /** @param {string} label @param {string} detail @param {string} line */
    const choice = (label, detail, line) => fill(button('', () => orders.give(line), { className: 'choice' }), h('b', {}, label), h('span', { className: 'detail' }, detail));
    const toward = isFar ? phrases.filter(it => it.menu === 'Move' && it.line.includes('{hex}') && !it.reach.length) : [];
    const aim = (/** @type {string} */ line) => line.replace(/.* fire /, '');
    const named = (/** @type {string} */ line) => (aim(line) === hex && stack[0] ? stack[0].name : orders.table.spell(aim(line)));
    return [
      placing && choice('Set up here', '', placing),
      way && choice('Move here', `${way.cost} ${exact?.measure}`, way.line),
      ...attacks.map(it => choice(it.hex ? `${capital(attackVerb(it))} from ${it.hex}` : `Fire on ${named(it.line)}`, it.odds?.gist ?? 'Counting the odds…', it.line)),
      isFar && hint(barred ? mistakeWords(barred) : `${hex} is out of reach this turn.${toward.length ? ' To go as far as it can:' : ''}`),
      row(...toward.map(it => button(it.label, () => orders.give(it.line.replace('{hex}', hex)))),
        ...stack.map(unit => button(`Select ${unit.name}`, () => orders.inspector.choose({ unit }))),
        button('Cancel', () => orders.cancel())),
      orders.forecast.node,
    ];
  }

  /** @param {Offer} offer @returns {Child[]} */
  #controls({ phrases, exact, inForce }) {
    const { orders } = this;
    const { composer, lines, move, table, forecast } = orders;
    const given = lines.map(line => h('div', { className: 'given' }, h('span', {}, table.spell(line)), button('Take back', () => orders.takeBack(line))));
    if (composer && !composer.isOneClick) return [...given, this.#sheet(composer), forecast.node];
    const forms = [...new Set(exact?.moves.flatMap(way => way.form ?? []))];
    // A unit's exact moves are on the map, so its moves toward a hex are among the rarer ones.
    const isRare = (/** @type {Phrase} */ it) => it.menu === 'Move' && !it.reach.length && phrases.some(other => other.sequel) && orders.inspector.choice?.unit;
    const isStuck = exact && !exact.moves.length && !move && !orders.isSetUp;
    const open = phrases.filter(it => canFollow(it, move) && !(isStuck && it.reach.length)).map(it => ({ phrase: it, ...isRare(it) ? { menu: 'More moves', topic: 'Usual' } : it }));
    const about = (/** @type {string} */ menu) => [...Map.groupBy(open.filter(it => it.menu === menu), it => it.topic)]
      .map(([topic, all]) => topicRow(topic, all.map(it => this.#offered(it.phrase))));
    const menus = [...new Set(open.map(it => it.menu))].filter(menu => menu !== 'Move');
    const dangers = Object.entries(DANGERS).filter(([danger]) => orders.shaded.some(hex => forecast.dangers.get(hex) === danger));
    return [
      ...given,
      exact?.hindrance && !lines.length && !orders.isSetUp && hint(`${capital(exact.hindrance)}.`),
      ...about('Move'),
      composer?.phrase.menu === 'Move' && composer.blanks.length > 1 && composer.form(() => orders.draw(), () => {}),
      forms.length > 1 && topicRow('Arrive in', forms.map(form => button(form, () => {
        orders.form = form === orders.form ? null : form;
        orders.draw();
      }, { ariaPressed: String(form === orders.form) }))),
      Boolean(exact?.forms.length) && topicRow('Here', exact?.forms.map(way => button(way.line.replace(/^\S+ /, ''), () => orders.give(way.line), { title: way.risk ?? '' })) ?? []),
      orders.canTurn && topicRow('Face', FACINGS.map(([side, arrow]) => button(arrow, () => orders.face(side), { ariaLabel: `Face ${side}` }))),
      menus.length > 0 && h('div', { className: 'row menus' }, ...menus.map(menu => button(menu, () => {
        this.open = menu === this.open ? '' : menu;
        this.draw();
        orders.inspector.actions.querySelector('.opened')?.scrollIntoView({ block: 'nearest' });
      }, { ariaExpanded: String(menu === this.open) }))),
      menus.includes(this.open) && h('div', { className: 'opened' }, ...about(this.open)),
      dangers.length > 0 && hint(...dangers.map(([danger, words]) => h('span', { className: `key ${danger}` }, words))),
      forecast.node, inForce.length > 0 && h('h3', {}, 'Order in force'), ...sectionParts(inForce, table.tidy),
    ];
  }

  /** @param {Phrase} phrase */
  #offered(phrase) {
    const { orders } = this;
    if (phrase.line.includes('{')) return button(phrase.label, () => orders.compose(phrase), { ariaPressed: String(phrase === orders.composer?.phrase) });
    const given = orders.table.draft?.text.split(/\r?\n/).find(line => line.split('#')[0].trim() === phrase.line);
    return button(phrase.label, () => (given ? orders.takeBack(given) : orders.give(orders.lineOf(phrase, phrase.line))), { ariaPressed: String(Boolean(given)) });
  }

  /** The form of a phrase that takes more than a click. @param {import('./composer.js').Composer} composer */
  #sheet(composer) {
    const { orders } = this;
    const line = () => orders.lineOf(composer.phrase, composer.words);
    const wording = h('p', { className: 'wording' }, orders.table.spell(line()));
    const give = primary(composer.phrase.menu === 'Written order' ? 'Write the order' : 'Give the order', () => orders.give(line()));
    give.disabled = !composer.isComplete;
    return h('div', { className: 'opened', role: 'group', ariaLabel: composer.phrase.label }, wording, row(give, button('Cancel', () => orders.cancel())),
      composer.form(() => orders.recompose(), () => (wording.textContent = orders.table.spell(line()))));
  }
}

// Choosing a scenario, and starting its game.

import { labelled, ticked } from './dialogs.js';
import { button, capital, fill, h, primary, row } from './dom.js';
import { ask } from './engine.js';
import { GUIDED_GAME } from './guide.js';
import { gameAddress, mountBeside } from './places.js';

export async function showScenarios() {
  /** @type {{id: string, title: string}[]} */
  const all = await ask('scenarios');
  const battleOf = (/** @type {string} */ id) => id.split('/')[0];
  const list = h('select', { size: 20, ariaLabel: 'Scenario', onchange: () => describe() },
    ...[...new Set(all.map(it => battleOf(it.id)))].map(battle => h('optgroup', { label: battle.split('-').map(capital).join(' ') },
      ...all.filter(it => battleOf(it.id) === battle).map(it => h('option', { value: it.id }, it.title)))));
  const about = h('div', { className: 'box about' });
  async function describe() {
    const scenario = list.value;
    const facts = await ask('scenario', { scenario });
    if (scenario === list.value) fill(about, ...scenarioParts(scenario, facts));
  }
  if (matchMedia('(max-width: 760px)').matches) list.size = 1;
  list.value = GUIDED_GAME.scenario;
  await describe();
  mountBeside('New game', h('div', { className: 'chooser' }, list, about));
}

/** @param {string} scenario @param {{title: string, sides: string[], facts: string[][], picture: string | null}} about */
function scenarioParts(scenario, { title, sides, facts, picture }) {
  const side = h('select', {}, ...(picture ? sides : sides.slice(0, 1)).map(value => h('option', { value }, capital(value))));
  const openOrders = h('input', { type: 'checkbox' });
  const options = facts.filter(([heading]) => heading === 'Option').map(([, words]) => {
    const [value, ...meaning] = words.split(': ');
    return { box: h('input', { type: 'checkbox', value }), meaning: meaning.join(': ') || value };
  });
  const start = (/** @type {boolean} */ practice) => async () => {
    const chosen = options.filter(it => it.box.checked).map(it => it.box.value);
    const { game } = await ask('start', { scenario, practice, side: side.value, options: chosen, openOrders: openOrders.checked });
    location.hash = gameAddress(game);
  };
  const fact = (/** @type {string[]} */ [heading, words]) => h('p', {}, h('b', {}, `${heading}. `), words);
  const told = facts.filter(([heading]) => heading !== 'Option');
  return [
    picture && h('img', { src: `data:image/svg+xml,${encodeURIComponent(picture)}`, alt: 'The field at the start' }), h('h2', {}, title),
    picture && labelled('Your side', side), row(primary('Invite an opponent', start(false)), picture && button('Practise', start(true))),
    ...told.slice(0, 4).map(fact),
    picture && h('details', {}, h('summary', {}, 'Optional rules'), ticked('Show written orders with each turn', openOrders), ...options.map(it => ticked(it.meaning, it.box))),
    told.length > 4 && h('details', {}, h('summary', {}, 'Special rules, victory and sources'), ...told.slice(4).map(fact)),
  ];
}

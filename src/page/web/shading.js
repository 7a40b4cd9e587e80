// What the selection could do, as marks on the map and as the line that says what to do next.

import { attackVerb, attacksOf } from './offer.js';

/** @param {import('./orders.js').Orders} orders */
export function shade(orders) {
  const { board, composer, offer, forecast, inspector } = orders;
  const attacks = composer ? [] : attacksOf(offer?.exact);
  const verbs = (/** @type {string} */ hex) => [...new Set(attacksOf(offer?.exact, hex).map(attackVerb))].join(', ');
  const cost = (/** @type {import('./offer.js').Way} */ way) => `${Math.round(way.cost * 10) / 10}${way.risk ? ' !' : ''}`;
  const isOpen = (/** @type {string} */ hex) => !board.frame?.stack(hex).length;
  const beside = composer?.active?.kind === 'wings' ? board.neighbours(inspector.hexes[0]).map(hex => hex.label) : [];
  board.mark('reach', [
    ...orders.sketch.map(hex => board.outline(hex, 'sketch')),
    ...[...composer?.phrase.reach ?? [], ...beside].map(hex => board.outline(hex, 'reach')),
    ...[...orders.ways.values()].map(way => board.outline(way.hex, way.risk ? 'reach risky' : 'reach', cost(way))),
    ...orders.shaded.map(hex => forecast.dangers.get(hex) && board.outline(hex, forecast.dangers.get(hex) ?? '')),
    ...[...orders.turns].filter(([hex]) => isOpen(hex)).map(([hex, [, arrow]]) => board.outline(hex, 'turn', arrow)),
  ]);
  const ordered = offer?.inForce[0]?.[1][0][0].split(/[ ,;]+/).filter(word => board.hexes.has(word)) ?? [];
  board.mark('aims', [...ordered.map(hex => board.outline(hex, 'ordered', 'its order')),
    ...[...new Set(attacks.map(attack => attack.target))].map(hex => board.outline(hex, 'target', verbs(hex)))]);
  board.mark('path', orders.asked ? [board.outline(orders.asked, 'told')] : picks(orders));
}

/** Marks for the hexes that have been put in blanks. @param {import('./orders.js').Orders} orders */
function picks(orders) {
  const { board, composer } = orders;
  const { units, hexes: all, choice } = orders.inspector;
  const head = units.find(unit => unit.chain[0] === choice?.formation && /^(leader|headquarters)$/.test(unit.arm));
  let from = head?.hexes[0] ?? all[0];
  return (composer?.blanks ?? []).flatMap(({ kind, caption, hexes }) => {
    const way = kind === 'route' && hexes.length > 0 && board.arrow([from, ...hexes], 'way');
    from = (way && hexes.at(-1)) || from;
    return [way, ...hexes.map((hex, at) => board.outline(hex, 'told', way && at + 1 < hexes.length ? 'by way of' : caption.toLowerCase()))];
  });
}

/** What to do next with the selection, if it takes orders. @param {import('./orders.js').Orders} orders */
export function adviceOn(orders) {
  const { composer, offer } = orders;
  const { formation, unit } = orders.inspector.choice ?? {};
  const name = unit?.name ?? orders.board.frame?.nameOf(formation ?? '');
  if (!offer) return '';
  if (orders.asked) return `Choose on the card what ${name} is to do at ${orders.asked}.`;
  if (composer) return composingAdvice(orders, composer, name);
  if (orders.sketch.length) return `Trying the moves of ${name} against its orders…`;
  const hasTargets = attacksOf(offer.exact).length > 0;
  if (orders.ways.size) return `Click a shaded hex to move ${name}${hasTargets ? ', or a marked enemy to attack' : ''}.`;
  const able = [hasTargets && 'a marked enemy to attack', orders.turns.size && 'an arrow to turn'].filter(Boolean);
  if (able.length) return `${name}: click ${able.join(' or ')}, or select other troops.`;
  return orders.lines.length ? `${name} has its orders. Select other troops, or review the turn.` : '';
}

/** @param {import('./orders.js').Orders} orders @param {import('./composer.js').Composer} composer @param {string | undefined} name */
function composingAdvice(orders, { phrase, active, isOneClick, isComplete }, name) {
  if (isOneClick && orders.isSetUp && phrase.reach.length) return `Click a shaded hex to set ${name} up there.`;
  if (isOneClick) return `${phrase.label}: click a hex for ${name}.${phrase.reach.length && orders.inspector.choice?.formation ? ' Beyond the shading it goes as far as it can.' : ''}`;
  if (active?.kind === 'route' && !isComplete) return `Click the way that ${name} is to take, and last its objective.`;
  if (active?.kind === 'wings' && !isComplete) return `Click one or two hexes beside ${name}.`;
  return isComplete ? `${phrase.label}: look over the order on the card, and confirm it there.` : `${phrase.label}: click a hex on the map.`;
}

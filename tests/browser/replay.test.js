// The page that `adjutant replay` writes, as a spectator uses it.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Club, HOSTILE, PHONE, launch } from './support.js';

const browser = await launch();
after(() => browser.close());

function replay(club, hash = '') {
  club.ann('replay', '--out', 'replay.html');
  return club.tab(pathToFileURL(club.path('replay.html')) + hash);
}

test('a followed unit stays in view with the facts of status, and the address follows the step', async t => {
  const club = new Club(t, browser);
  club.demo('champion-hill/5.1', 10);
  const fighters = club.ann('status').units.filter(unit => unit.hex && unit.kind === 'infantry');
  const [unit] = fighters.sort((a, b) => b.casualties - a.casualties);
  const tab = await replay(club, '#3');
  await tab.sees('.story h2', '10:30, Union turn');
  await tab.find(unit.name);
  await tab.page.getByLabel('Step', { exact: true }).focus();
  await tab.page.locator('.panel').evaluate(panel => panel.scrollTo(0, 200));
  await tab.page.keyboard.press('End');
  assert.ok(tab.page.url().endsWith('#10'));
  assert.equal(await tab.page.locator('.panel').evaluate(panel => panel.scrollTop), 0);
  await tab.spot(unit.hex);
  for (const fact of ['strength', 'casualties', 'stragglers']) assert.equal(await tab.text(`.figure.${fact} b`), String(unit[fact]));
  assert.ok(!(await tab.text('aside')).includes(`(${unit.id})`));

  await tab.page.keyboard.press('j');
  const [hex] = (await tab.text('.event[aria-current]')).match(/\d\d\.\d\d/);
  const ground = () => tab.page.locator('.terrain').evaluate(svg => svg.outerHTML);
  const [[x], before] = [await tab.spot(hex), await ground()];
  await tab.page.keyboard.press('d');
  const [after] = await tab.spot(hex);
  assert.equal(Math.round(x - after), 90);
  assert.equal(await ground(), before);
});

test('on a phone a resigned game shows its result, and notes and revealed orders are text', async t => {
  const club = new Club(t, browser, PHONE);
  club.demo('champion-hill/5.1', 2);
  club.ann('draft');
  club.write('ann/game/orders.txt', `${club.orders}order 17-corps move 12.21 "${HOSTILE}"\n`);
  club.ann('sign', '--note', HOSTILE);
  club.bob('receive', 'ann/game/outbox.txt');
  club.bob('resign', '--yes');
  club.ann('receive', 'bob/outbox.txt');
  const tab = await replay(club, '#3');
  await tab.sees('.prompt', 'Union wins: the Confederate player resigned');
  await tab.sees('.story > blockquote', HOSTILE);
  await tab.sees('.revealed blockquote', HOSTILE);
  assert.equal(await tab.page.locator('img').count(), 0);
  await tab.find('Slack');
  await tab.spot(club.ann('status', 'Slack').hex);
  assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= 380));

  await tab.page.evaluate(() => document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' })));
  assert.equal(await tab.page.evaluate(() => 'ran' in window), false);
  assert.match(club.complaints.splice(0).join(), /Content Security Policy/);
});

test('a leader is followed to his new command', async () => {
  const { Frame } = await import('../../src/page/web/recording.js');
  const units = [['division/leader', 'Hays', 'Union', 'leader'], ['corps/leader', 'Hays', 'Union', 'leader']];
  const steps = [{ 0: [['01.01'], '', [], null] }, { 0: [[], '', [], null], 1: [['02.02'], '', [], null] }].map(changed => ({ toggled: [], changed }));
  const [before, later] = [0, 1].map(index => new Frame({ art: [], placements: [], formations: {}, units, steps }, index));
  assert.deepEqual(later.follow(before.units[0]).hexes, ['02.02']);
});

// The tabs, the tools and the game's menu, and the set-up.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import { Club, beginGame, launch, until } from './support.js';

const browser = await launch();
after(() => browser.close());

async function atChampionHill(t, side, turns) {
  const club = new Club(t, browser);
  beginGame(club, 'champion-hill/5.1', side, turns);
  const ann = await club.tab(await club.serve('ann/game'));
  await ann.button('Review and sign').waitFor();
  return [club, ann];
}

test('the tabs, the tools and the cards say what the commands say', async t => {
  const [club, ann] = await atChampionHill(t, 'union', 1);
  await ann.press('Losses');
  await ann.sees('.losses');
  // Cumming begins the battle with three stragglers.
  assert.equal(await ann.page.locator('.losses tr', { hasText: 'Cumming' }).locator('.strayed').count(), 3);
  await ann.press('Score');
  await ann.sees('.panel', "Crocker's division at 13:30");
  await ann.sees('.legend');
  await ann.press('Command');
  await ann.sees('.panel', 'attack 28.17 via 24.15');
  await ann.press('Armies');
  await ann.press('Cumming');
  await ann.touch('summary:text("Full particulars")');
  await ann.sees('.card details', 'wrecked when');
  assert.equal(await ann.page.locator('.actions button').count(), 0);

  await ann.page.getByRole('searchbox').fill('Napoleon');
  await ann.sees('.matches', 'Nothing has that name');
  await ann.find('22.15');
  await ann.press('Sight');
  for (const [from, to] of [['24.15', '23.15'], ['22.15', '26.16']]) {
    await ann.pick(from);
    await ann.pick(to);
    await ann.sees('.prompt', to === '23.15' ? '24.15 sees 23.15, at range 1' : '22.15 cannot see 26.16');
  }
  await ann.press('Done');
  for (const [tool, zone] of [['Radius', '.radius'], ['Fire', '.swept']]) {
    assert.ok(!await ann.page.locator(`.pieces ${zone}`).first().isVisible());
    await ann.press(tool);
    await ann.sees(`.pieces ${zone}`);
  }

  await ann.page.keyboard.press('Escape');
  await ann.press('Orders');
  await ann.page.getByLabel('comply').uncheck();
  await ann.sees('.prompt', 'Before you can sign');
  await ann.press('Add “comply 17 Corps”');
  await ann.sees('.prompt', 'legal as it stands');
  await ann.press("Carr's division");
  await ann.press('March');
  const hex = await ann.shadedHex();
  await ann.pick(hex);
  await until(() => club.orders.includes(`\n14-13 march to ${hex} until arrived\n`));
  await ann.press('Command');
  await ann.press('Army of the Tennessee');
  await ann.press('Whole army');
  await ann.press('For a whole arm');
  await ann.page.keyboard.press('Tab');
  await ann.page.getByLabel('Order', { exact: true }).selectOption('hold fire');
  await ann.press('Give the order');
  await until(() => club.orders.endsWith('standing guns hold-fire\n'));
});

test('a set-up by clicks, and the menu of the game', async t => {
  const [club, ann] = await atChampionHill(t, 'confederate', 0);
  await ann.page.getByLabel('variant loring').check();
  await ann.touch('.free .chip');
  await ann.sees('.prompt', 'Click a shaded hex to set');
  const taken = await ann.page.locator('.spot.chosen').getAttribute('data-hex');
  const hex = await ann.page.locator(`.reach:not([data-hex="${taken}"])`).first().getAttribute('data-hex');
  await ann.page.keyboard.press('-');
  await ann.pick(hex);
  await ann.press('Set up here');
  await ann.sees('.given', `place ${hex}`);
  await ann.find('Cumming');
  await ann.press('Face nw');
  await until(() => club.orders.endsWith('Cumming face nw\n'));
  assert.match(club.orders, /^variant loring/m);
  club.ann('check');

  const own = club.orders;
  await ann.press('Game');
  await ann.press('Let the built-in player draft this turn');
  await until(() => club.orders !== own);
  await ann.press('Undo');
  await until(() => club.orders === own);
  await ann.press('Game');
  await ann.press('Players and fingerprints');
  await ann.sees('dialog .line', 'Confederate (you): ann');
  await ann.press('Done');
  await ann.press('Game');
  const [download] = await Promise.all([ann.page.waitForEvent('download'), ann.press('Verify, and save the replay')]);
  assert.match(fs.readFileSync(await download.path(), 'utf8'), /"placements":/);
  await ann.press('Game');
  await ann.press('Reveal your secrets');
  await ann.press('Cancel');
  assert.equal(club.ann('status').owed.what, 'turn');
});

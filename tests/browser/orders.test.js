// The order language by clicks. Each line is checked in orders.txt, and each turn by the command.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Club, PHONE, beginGame, launch, until } from './support.js';

const browser = await launch();
after(() => browser.close());

async function atTurn(t, [scenario, side, turns], device) {
  const club = new Club(t, browser, device);
  beginGame(club, scenario, side, turns);
  const ann = await club.tab(await club.serve('ann/game'));
  await ann.button('Review and sign').waitFor();
  const wrote = line => until(() => club.orders.split('\n').includes(line)).then(() => ann.sees('.card .given'));
  const choose = (caption, label) => ann.page.locator('.blanks').getByLabel(caption, { exact: true }).last().selectOption({ label });
  return { club, ann, wrote, choose };
}

const CHAMPION_HILL = ['champion-hill/5.1', 'union', 1];

test('a division is shaded, shows where it would end and who would fire, and moves in three clicks', async t => {
  const { club, ann, wrote } = await atTurn(t, CHAMPION_HILL);
  await ann.find('Champion Hill');
  await ann.page.keyboard.press('Escape');
  await ann.touch('[data-id="2-12-13"]');
  await ann.touch('[data-id="2-12-13"]');
  await ann.sees('.card h2', "Hovey's division");
  await ann.sees('.reach[data-hex="20.16"]');
  // Cumming's muskets carry two hexes from 24.16, and no brigade gets so near in line.
  assert.equal(await ann.page.locator('.musketry[data-hex="20.16"]').count(), 0);
  await ann.press('March');
  await ann.sees('.musketry[data-hex="23.16"]');
  await ann.press('Advance');

  const before = club.orders;
  await ann.page.mouse.move(...await ann.spot('22.16'));
  await ann.sees('.ghosts .unit', 'Slack');
  await ann.sees('.outcome', 'Slack');
  assert.equal(club.orders, before);
  await ann.pick('22.16');
  await wrote('12-13 advance to 22.16');
  await ann.press('Face se');
  await wrote('12-13 advance to 22.16 face se');
  await ann.press('More moves');
  await ann.press('Keep on in later turns');
  await wrote('12-13 advance to 22.16 face se until arrived');
});

test('a stack, a split, an extended line, and what follows an assault', async t => {
  const { club, ann, wrote, choose } = await atTurn(t, CHAMPION_HILL);
  await ann.find('13b-3');
  await ann.press('More moves');
  await ann.press('Split');
  await ann.press('Give the order');
  await until(() => /^13b-3 split \d$/m.test(club.orders));

  await ann.find('Leggett');
  await ann.sees('.reach[data-hex="19.12"]');
  await ann.pick('19.12');
  await ann.sees('.given', '19.12');
  await ann.press('More moves');
  await ann.press('Extend');
  await ann.pick('19.13');
  await ann.press('Give the order');
  await until(() => /^Leggett .*19\.12 extend 19\.13$/m.test(club.orders));

  await ann.find('Garrard');
  await ann.press('With its stack');
  await choose('With', 'Osterhaus');
  await ann.pick('26.24');
  await wrote('Garrard+9-13/leader move to 26.24');

  await ann.find('24.16');
  await ann.find('McGinnis');
  await ann.sees('.target[data-hex="24.16"]');
  await ann.pick('24.16');
  await ann.touch('.choice:has-text("Assault")');
  await ann.sees('.given', 'assault 24.16');
  await ann.find('Slack');
  await ann.press('More moves');
  await ann.press('If an assault wins or fails');
  await ann.sees('.wording', 'if taken 24.16: Slack move to …');
  await ann.pick('19.17');
  await ann.press('Give the order');
  await wrote('if taken 24.16: Slack move to 19.17');
  club.ann('check');
});

test('on a phone: a written order in two stages with a signal, and the choices of a defender', async t => {
  const { club, ann, wrote, choose } = await atTurn(t, CHAMPION_HILL, PHONE);
  await ann.find("Hovey's division");
  await ann.press('Written order');
  await ann.press('Move');
  assert.ok(await ann.button('Write the order').isDisabled());
  await ann.pick('19.16');
  await choose('Given', 'orally');
  await choose('Then', 'defend');
  await ann.pick('17.17');
  await choose('Begin', 'on a signal');
  await choose('When', "Osterhaus's division");
  await ann.page.getByLabel('Remark').fill('say "when"');
  await ann.press('Write the order');
  await wrote('order 12-13 orally move to 19.16 then defend 17.17 within 3 when 9-13 engages "say \'when\'"');

  await ann.press('If attacked');
  await ann.press('Stand fast');
  await wrote('standing 12-13 stand-fast');
  await ann.press('Give ground');
  await wrote('standing 12-13 never stand-fast');
  await ann.press('Shrink toward');
  await ann.pick('17.17');
  await wrote('standing 12-13 shrink toward 17.17');
  assert.ok(!club.orders.includes('12-13 stand-fast'));
  assert.ok(await ann.page.evaluate(() => document.documentElement.scrollWidth <= 380));
  club.ann('check');
});

test('Shiloh: a charge that breaks through, and a general who joins it', async t => {
  const { club, ann, wrote, choose } = await atTurn(t, ['shiloh/1', 'confederate', 1]);
  await ann.find('Cleburne');
  const target = await ann.page.locator('.target', { hasText: 'charge' }).first().getAttribute('data-hex');
  await ann.pick(target);
  await ann.touch('.choice:has-text("Charge")');
  await ann.press('More moves');
  await ann.press('Break through if it can');
  await until(() => club.orders.includes(`charge ${target} breakthrough\n`));
  await ann.find('Johnston');
  await ann.press('Attach');
  await choose('To', 'Gibson');
  await ann.press('Give the order');
  await wrote('johnston attach gibson');
  await ann.find("Clark's Division");
  await ann.pick(await ann.shadedHex());
  await ann.sees('.given', 'advance to');
  club.ann('check');
});

test('Gettysburg from the keyboard: a brigade advances, and tries an order on its own initiative', async t => {
  const { club, ann } = await atTurn(t, ['hallowed-ground/6.1', 'confederate', 1]);
  const { keyboard } = ann.page;
  const keys = async (...all) => {
    for (const key of all) await keyboard.press(key);
  };
  const reach = async control => {
    await control.waitFor();
    await keyboard.press('c');
    for (let tries = 0; !await control.evaluate(it => it === document.activeElement); tries++) {
      assert.ok(tries < 40, `Tab does not reach ${control}`);
      await keyboard.press('Tab');
    }
  };
  const press = name => reach(ann.button(name)).then(() => keyboard.press('Enter'));
  await keyboard.press('/');
  await keyboard.type("Gordon's brigade");
  await keyboard.press('Enter');
  await ann.sees('.reach');
  await keys('ArrowDown', 'ArrowDown', 'Enter');
  await ann.sees('.given', "Gordon's brigade advance to");

  await press('Written order');
  await press('Attack');
  await keys('ArrowDown', 'Enter');
  await ann.sees('.told');
  await reach(ann.page.getByLabel('Given'));
  await keyboard.press('ArrowDown');
  await ann.sees('.wording', 'initiative');
  await keys('Shift+Tab', 'Shift+Tab', 'Enter');
  await until(() => /^initiative \S+ attack B\d+\.\d+$/m.test(club.orders));
  club.ann('check');
});

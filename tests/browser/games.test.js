// Turns of each rule set by clicks, against an opponent who uses commands.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Club, HOSTILE, PHONE, beginGame, launch, until } from './support.js';

const browser = await launch();
after(() => browser.close());

/** Ann makes her key on the page and invites Bob, who joins and moves if he is first. */
async function invite(club, scenario, side, bobsName = 'Bob') {
  const ann = await club.tab(await club.serve());
  await ann.page.getByLabel('The name that your opponents see').fill('Ann');
  await ann.press('Make my key');
  await ann.sees('dialog code', club.path('ann.key'));
  await ann.press('Done');
  await ann.touch('.way:has-text("New game")');
  await ann.page.getByLabel('Scenario').selectOption(scenario.id);
  await ann.sees('.about h2', scenario.title);
  if (side) await ann.page.getByLabel('Your side').selectOption(side);
  await ann.press('Invite an opponent');
  await ann.press('Send the mail');
  club.write('invitation.txt', await ann.copyMail());
  const { fingerprint } = club.run('--key', 'bob.key', 'keygen', '--name', bobsName);
  club.run('--key', 'bob.key', 'join', 'bob', 'invitation.txt');
  await ann.receive(club.bobMoves());
  await ann.sees('dialog code', fingerprint);
  await ann.sees('dialog .line', bobsName);
  await ann.press('Done');
  return ann;
}

function assertVerifies(club, steps) {
  const found = club.run('verify', club.game, 'bob');
  assert.deepEqual([found.ok, found.steps], [true, steps]);
}

const hexOf = (club, name) => club.bob('status').units.find(unit => unit.name === name).hex;

test('Champion Hill: a division in three clicks, a written order, the enemy turn, a move, and the end', async t => {
  const club = new Club(t, browser);
  const ann = await invite(club, { id: 'champion-hill/5.1', title: 'The Battle of Champion Hill' }, 'union', HOSTILE);
  await ann.receive(club.answer(await ann.sign()));
  await ann.sees('.prompt', 'Your move');

  await ann.find('Champion Hill');
  await ann.find('Slack');
  await ann.page.keyboard.press('Escape');
  await ann.touch('[data-id="2-12-13"]');
  await ann.press("Hovey's division");
  await ann.pick('22.16');
  await until(() => club.orders.includes('\n12-13 advance to 22.16\n'));

  await ann.find('17 Corps');
  await ann.press('Written order');
  await ann.press('Attack');
  await ann.pick('21.15');
  await ann.pick('23.15');
  // Grant 4, McPherson 3 and complex -2, a column to the left as he has an order: a 6 accepts, a 2 or 3 distorts.
  await ann.sees('.outcome', 'accepted at once 14%, delayed 78%, distorted 8%');
  await ann.press('Write the order');
  await ann.press('Standing orders');
  await ann.press('Prefer guns');
  await until(() => club.orders.endsWith('order 17-corps attack 23.15 via 21.15\nstanding 17-corps prefer guns\n'));
  await ann.press('Undo');
  await until(() => club.orders.endsWith('via 21.15\n'));

  await ann.receive(club.answer(await ann.sign(), '--note', HOSTILE));
  await ann.sees('dialog blockquote', HOSTILE);
  assert.equal(await ann.page.locator('img').count(), 0);
  await ann.press('Go on');
  await ann.sees('.event[aria-current]');
  await ann.sees('.act');
  await ann.press('To my turn');
  assert.notEqual(hexOf(club, 'Slack'), '18.17');

  await ann.find('Benton');
  const hex = await ann.shadedHex();
  await ann.pick(hex);
  await ann.sees('.given', hex);
  await ann.press('Face nw');
  await ann.sees('.given', 'face nw');
  await ann.receive(club.answer(await ann.sign()));
  assert.equal(hexOf(club, 'Benton'), hex);
  await ann.press('To my turn');

  await ann.press('Game');
  await ann.press('Resign');
  await ann.press('Resign the game');
  await ann.receive(club.answer(await ann.copyMail()));
  await ann.sees('.prompt', 'The game is over. Confederate wins: the Union player resigned.');
  assertVerifies(club, 6);
});

test('an attack shows the odds that the command gives, and a counter can be dragged', async t => {
  const club = new Club(t, browser);
  beginGame(club, 'champion-hill/5.1', 'union');
  const attacker = { id: '1-12-13', name: 'McGinnis' };
  const [{ target, odds, line }] = club.ann('status', attacker.id).options.assaults;
  const ann = await club.tab(await club.serve('ann/game'));
  await ann.sees('.prompt', 'Your move');
  await ann.find(target);
  await ann.find(attacker.name);
  await ann.sees(`.target[data-hex="${target}"]`);
  await ann.pick(target);
  await ann.page.locator('.choice', { hasText: odds.gist }).first().click();
  await until(() => club.orders.endsWith(`${line}\n`));
  await ann.press('Take back');
  await until(() => !club.orders.includes(line));

  const hex = await ann.shadedHex();
  await ann.page.keyboard.press('Escape');
  await ann.page.locator(`[data-id="${attacker.id}"]`).first().hover();
  await ann.page.mouse.down();
  await ann.page.mouse.move(...await ann.spot(hex), { steps: 4 });
  await ann.page.mouse.up();
  await until(() => club.orders.includes(`move to ${hex}`));
});

test('Shiloh, on a phone by touch', async t => {
  const club = new Club(t, browser, PHONE);
  const ann = await invite(club, { id: 'shiloh/1', title: 'Shiloh' }, 'confederate');
  await ann.receive(club.answer(await ann.sign()));
  for (const brigade of ['Russell', 'Stewart']) {
    await ann.sees('.prompt', 'Your move');
    await ann.find(brigade);
    const hex = await ann.shadedHex();
    await ann.pick(hex);
    await ann.sees('.given', hex);
    assert.ok(await ann.page.evaluate(() => document.documentElement.scrollWidth <= 380));
    await ann.receive(club.answer(await ann.sign()));
    await ann.press('To my turn');
    assert.equal(hexOf(club, brigade), hex);
  }
  assertVerifies(club, 6);
});

test('the regimental rules, from the keyboard alone', async t => {
  const club = new Club(t, browser);
  club.demo('hallowed-ground/6.1', 2, 'confederate');
  const ann = await club.tab(await club.serve('ann/game'));
  const { keyboard } = ann.page;
  const tabTo = async name => {
    await ann.button(name).waitFor();
    for (let tries = 0; !await ann.button(name).evaluate(it => it === document.activeElement); tries++) {
      assert.ok(tries < 40, `Tab does not reach ${name}`);
      await keyboard.press('Shift+Tab');
    }
    await keyboard.press('Enter');
  };
  await ann.sees('.prompt', 'Your move');
  await keyboard.press('n');
  await ann.sees('.reach');
  const [name, before] = [await ann.text('.card h2'), club.orders];
  const isShaded = () => ann.page.evaluate(() => {
    const [hex, ...rest] = document.querySelector('.readout').textContent.split(' · ');
    return rest.length === 1 && document.querySelector(`.reach[data-hex="${hex}"]`) && hex;
  });
  let hex = null;
  for (const key of ['Right', 'Up', 'Left', 'Left', 'Down', 'Down', 'Right', 'Right']) {
    await keyboard.press(`Arrow${key}`);
    if ((hex = await isShaded())) break;
  }
  await keyboard.press('Enter');
  await ann.sees('.given', hex);
  await keyboard.press('Control+z');
  await until(() => club.orders === before);
  await keyboard.press('Control+y');
  await until(() => club.orders !== before);
  await tabTo('Review and sign');
  await ann.sees('dialog', name);
  await tabTo('Sign the turn');
  await ann.sees('dialog', 'Send this');
  await keyboard.press('Escape');
  await ann.receive(club.answer(club.read('ann/game/outbox.txt')));
  await ann.button('To my turn').waitFor();
  assertVerifies(club, 4);
});

test('dice: joining, a roll, a hand and a secret', async t => {
  const club = new Club(t, browser);
  for (const name of ['ann', 'bob']) club.run('--key', `${name}.key`, 'keygen', '--name', name);
  club.run('--key', 'bob.key', 'new', 'bob', '--scenario', 'dice');
  const ann = await club.tab(await club.serve());
  await ann.touch('.way:has-text("Join a game")');
  await ann.page.locator('input[type=file]').setInputFiles(club.path('bob/outbox.txt'));
  await ann.press('Join');
  await ann.press('Done');
  const request = async (kind, fields) => {
    await ann.press(kind);
    for (const [label, value] of Object.entries(fields)) await ann.page.locator('form').getByLabel(label, { exact: true }).fill(value);
    await ann.press('Add to the turn');
    await ann.sees('.lines', Object.values(fields).at(-1));
  };
  const bobRolls = mail => {
    club.write('to-bob.txt', mail);
    const { reports } = club.bob('receive', 'to-bob.txt');
    club.bob('roll', '1d6 rally');
    return [club.read('bob/outbox.txt'), reports.at(-1)];
  };
  await ann.receive(bobRolls(await ann.press('Send the mail').then(() => ann.copyMail()))[0]);
  await request('Roll', { Dice: '2d6+1', Purpose: 'fire on the ridge' });
  await request('Private deck', { Deck: 'army', Cards: 'Ney, Soult' });
  await request('Draw', { Number: '2', Deck: 'army' });
  const [mail, report] = bobRolls(await ann.sign());
  await ann.receive(mail);
  await ann.sees('.results .summary', report.summary);
  await ann.sees('.hands', 'Soult');
  await request('Seal words', { Name: 'plan', Words: 'hold the bridge' });
  const sealed = await ann.sign();
  assert.ok(!sealed.includes('hold the bridge'));
  await ann.receive(bobRolls(sealed)[0]);
  await ann.sees('.hands', 'hold the bridge');
  assertVerifies(club, 6);
});

test('a rewind is proposed and answered from either side', async t => {
  const club = new Club(t, browser);
  club.demo('champion-hill/5.1', 4);
  const ann = await club.tab(await club.serve('ann/game'));
  await ann.sees('.prompt', 'Your move');
  await ann.press('Game');
  await ann.press('Propose a rewind');
  await ann.page.getByLabel('Go back to the end of step').fill('3');
  await ann.press('Sign the proposal');
  club.write('to-bob.txt', await ann.copyMail());
  club.bob('receive', 'to-bob.txt', '--accept');
  club.bob('propose', 'rewind', '2', '--note', HOSTILE);
  await ann.receive(club.read('bob/outbox.txt'));
  await ann.press('Back to the game');
  await ann.press('See the proposal');
  await ann.sees('dialog blockquote', HOSTILE);
  await ann.press('Accept');
  await ann.sees('.caption', 'After step 6: 10:30, Union to move');
});

test('the guide leads through a first turn against the built-in player', async t => {
  const club = new Club(t, browser);
  club.run('--key', 'ann.key', 'keygen', '--name', 'Ann');
  const ann = await club.tab(await club.serve());
  const sign = async () => {
    await ann.press('Review and sign');
    await ann.press('Sign the turn');
  };
  await ann.touch('.way:has-text("Learn by playing")');
  await ann.sees('.guide', '1 of 6');
  await sign();
  await ann.press('Show me Slack');
  await ann.touch('[data-id="2-12-13"]');
  await ann.sees('.guide', '3 of 6');
  await ann.touch('[data-id="2-12-13"]');
  await ann.sees('.card h2', "Hovey's division");
  await ann.pick('22.16');
  await ann.press('Show me Logan');
  await ann.touch('[data-id="3-17/leader"]');
  await ann.touch('[data-id="3-17/leader"]');
  await ann.sees('.card h2', "Logan's division");
  await ann.pick('22.12');
  await ann.sees('.guide', '5 of 6');
  await sign();
  await ann.press('To my turn');
  await ann.sees('.caption', '11:00, Union to move');
  assert.equal(club.run('verify', club.game).steps, 4);
  await ann.press('Game');
  await ann.press('Resign');
  await ann.press('Resign the game');
  await ann.sees('.prompt', 'The game is over. Confederate wins: the Union player resigned.');
  await ann.touch('.back');
  await ann.sees('.game .badge', 'Over');
});

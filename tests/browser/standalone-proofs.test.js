// adjutant.html comes to the same results as the binary, on the games of every revision.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { FROM_DISK, chooseFiles, openKey, restore, storedRows, unseal } from './standalone.js';
import { Club, HOSTILE, launch } from './support.js';

const browser = await launch();
after(() => browser.close());

const FROZEN = path.join(import.meta.dirname, '../frozen');
const foldersWith = name => fs.readdirSync(FROZEN, { recursive: true }).filter(it => path.basename(it) === name).map(path.dirname).sort();
const frozen = (...names) => path.join(FROZEN, ...names);
const expected = (folder, field) => fs.readFileSync(frozen(folder, 'expected.toml'), 'utf8').match(new RegExp(`^${field} = "?(\\w+)`, 'm'))[1];

async function paste(tab, text) {
  await tab.page.getByLabel('Paste a mail').focus();
  await tab.page.evaluate(copied => navigator.clipboard.writeText(copied), text);
  await tab.page.keyboard.press('ControlOrMeta+V');
}

test('every frozen game verifies with no key, and nothing is stored', async t => {
  const judge = await new Club(t, browser).tab(FROM_DISK);
  judge.page.setDefaultTimeout(120_000);
  assert.equal(await judge.text('h2'), 'Check a game or a roll');
  const folders = foldersWith('finished.txt');
  assert.ok(folders.length >= 7);
  for (const folder of folders) {
    await chooseFiles(judge, frozen(folder, 'finished.txt'));
    await judge.press('Check it');
    await judge.sees('.finding.holds', `Verified ${expected(folder, 'steps')} steps`);
    await judge.sees('code', expected(folder, 'last_state'));
    await judge.press('Check something else');
  }
  assert.deepEqual(await judge.page.evaluate(() => indexedDB.databases()), []);
});

for (const folder of foldersWith('next-mail.txt')) {
  test(`${folder}: the next turn is resolved to the binary's bytes`, async t => {
    const club = new Club(t, browser);
    fs.cpSync(frozen(folder, 'half-played'), club.path('ann/game'), { recursive: true });
    fs.cpSync(frozen(folder, 'owner.key'), club.path('ann.key'));
    club.ann('export', '--out', club.path('export.txt'));
    const ann = await club.tab(FROM_DISK);
    await openKey(ann, club.path('ann.key'));
    await restore(ann, [club.path('export.txt'), club.path('ann/game/outbox.txt')]);
    await ann.receive(fs.readFileSync(frozen(folder, 'next-mail.txt'), 'utf8'));
    await ann.page.getByRole('dialog', { name: 'Receive your' }).waitFor({ state: 'detached' });

    const step = String(club.ann('receive', frozen(folder, 'next-mail.txt')).step).padStart(4, '0');
    const rows = [...await storedRows(ann)];
    for (const file of [`journal/${step}-state.toml`, `reports/${step}.txt`, 'state.toml', 'outbox.txt']) {
      const [name, row] = rows.find(([it]) => it.endsWith(`:${file}`));
      assert.equal(unseal(club.path('ann.key'), name, row), club.read(`ann/game/${file}`), file);
    }
  });
}

test('a pasted game shows every roll and its replay, and a game with a gap is not verified', async t => {
  const club = new Club(t, browser);
  club.demo('champion-hill/5.1', 8);
  const judge = await club.tab(FROM_DISK);
  const mails = fs.readdirSync(club.path('demo/mail')).sort().map(name => club.read(`demo/mail/${name}`));
  await paste(judge, mails.join(HOSTILE));
  await judge.press('Check it');
  const { rolls } = club.run('verify', 'bob');
  await judge.sees('.finding.holds', `Verified 8 steps and ${rolls.length} public dice`);
  await judge.touch('summary:text("Every roll")');
  await judge.sees('details .detail', 'faces');
  const faces = (await judge.page.locator('details[open] .detail').allTextContents()).flatMap(line => line.match(/faces ([\d ]+):/)[1].split(' '));
  assert.deepEqual(faces.map(Number), rolls.map(roll => roll.face));
  await judge.press('Watch the replay');
  await judge.press('Next step');
  await judge.page.waitForURL(/#replay\/1$/);
  await judge.touch('a.back');

  await judge.press('Check something else');
  await paste(judge, mails.toSpliced(5, 1).join('\n'));
  await judge.press('Check it');
  await judge.sees('.finding.fails', 'NOT VERIFIED');
  await paste(judge, mails[5]);
  await judge.press('Check them together');
  await judge.sees('.finding.holds', 'Verified 8 steps');

  await judge.press('Check something else');
  await paste(judge, 'Dear Bob, I forgot the attachment.');
  await judge.press('Check it');
  await judge.sees('.problem', 'pasted text');
});

test('a beacon roll is signed on the page, and is unsettled until its round is given', async t => {
  const club = new Club(t, browser);
  club.run('--key', 'ann.key', 'keygen', '--name', HOSTILE);
  const ann = await club.tab(FROM_DISK);
  await openKey(ann, club.path('ann.key'));
  await ann.touch('.way:has-text("Roll in public")');
  await ann.page.getByLabel('Your rolls').fill('2d6 fire on the ridge');
  await ann.press('Sign the request');
  club.write('post.txt', await ann.page.getByLabel('Text of the post').inputValue());
  const [{ address, settled }] = club.run('verify', 'post.txt').requests;
  assert.equal(settled, false);
  await ann.press('Done');
  await ann.touch('.way:has-text("Check a game")');
  await chooseFiles(ann, club.path('post.txt'));
  await ann.press('Check it');
  await ann.sees('.finding.fails', 'Settled 0 of 1 request');
  assert.equal(await ann.page.getByRole('link', { name: address }).getAttribute('href'), address);
  assert.equal(await ann.page.locator('img').count(), 0);
});

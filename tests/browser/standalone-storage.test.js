// A game in adjutant.html outlives the browser's storage, and no signature outruns that storage.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { after, test } from 'node:test';
import { FROM_DISK, PAGE, chooseFiles, download, openKey, restore, secretIn, storedRows, unseal } from './standalone.js';
import { Club, launch } from './support.js';

const browser = await launch();
after(() => browser.close());

const editor = tab => tab.page.getByLabel('orders.txt', { exact: true });
const turnsStored = async tab => [...(await storedRows(tab)).keys()].filter(name => name.endsWith('journal/0003-turn.toml'));

const clearStorage = tab => tab.page.evaluate(async () => {
  for (const { name } of await indexedDB.databases()) await new Promise(resolve => (indexedDB.deleteDatabase(name).onsuccess = resolve));
});

/** Reviews a turn in a game that was restored, and vouches that none was sent. */
async function review(tab) {
  await tab.press('Review and sign');
  await tab.page.getByLabel('I have looked through my sent mail').check();
}

async function signRestored(tab) {
  await review(tab);
  await tab.press('Sign the turn');
  return tab.copyMail();
}

/** Ann has moved her game from the commands to the page, and step 3 is hers. */
async function atFirstTurn(t, url = FROM_DISK) {
  const club = new Club(t, browser);
  club.demo('champion-hill/5.1', 2);
  club.ann('export', '--out', club.path('export.txt'));
  const ann = await club.tab(url);
  await openKey(ann, club.path('ann.key'));
  assert.match(await restore(ann, club.path('export.txt')), /already sent a turn for step 3/);
  await ann.sees('.prompt', 'Your move');
  return [club, ann];
}

test('a newcomer answers an invitation, loses the storage, rebuilds from key and mails, and moves to the commands', async t => {
  const club = new Club(t, browser);
  club.run('--key', 'bob.key', 'keygen', '--name', 'Bob');
  club.run('--key', 'bob.key', 'new', 'bob', '--scenario', 'champion-hill/5.1', '--side', 'confederate');
  const [key, mails] = [club.path('ann.key'), [club.read('bob/outbox.txt')]];
  const ann = await club.tab(FROM_DISK);
  await ann.page.getByLabel('Paste a mail').fill(mails[0]);
  await ann.press('Check it');
  await ann.press('Answer this invitation');
  await ann.page.getByLabel('The name that your opponents see').fill('Ann');
  await ann.press('Make my key');
  await download(ann, 'Save my key', key);
  await ann.page.getByLabel('Now open the file').setInputFiles(club.path('bob/outbox.txt'));
  await ann.sees('dialog .problem', 'not a key file');
  await ann.page.getByLabel('Now open the file').setInputFiles(key);
  await ann.press('Join');
  await ann.press('Done');
  mails.push(await ann.sign());
  mails.push(club.answer(mails.at(-1)));
  await ann.receive(mails.at(-1));
  await ann.sees('.prompt', 'Your move');

  // A draft outlives a reload, which asks for the key again. Neither is there for another page to read.
  await editor(ann).fill(`${await editor(ann).inputValue()}order McClernand attack the Crossroads "Press on"\n`);
  await ann.sees('.lines', 'Press on');
  await ann.page.reload();
  await openKey(ann, key);
  await ann.sees('.lines', 'Press on');
  const rows = await storedRows(ann);
  assert.match(unseal(key, 'champion-hill-1:orders.txt', rows.get('champion-hill-1:orders.txt')), /Press on/);
  for (const secret of [secretIn(key), Buffer.from(secretIn(key), 'hex'), 'Press on']) assert.ok(!Buffer.concat([...rows.values()]).includes(secret));
  assert.equal(await ann.page.evaluate(() => localStorage.length + sessionStorage.length + document.cookie.length), 0);
  mails.push(await ann.sign());

  await ann.page.goto('about:blank');
  await ann.page.goto(FROM_DISK);
  await clearStorage(ann);
  await openKey(ann, key);
  await ann.sees('.hint', 'holds no game');
  mails.forEach((mail, at) => club.write(`mail-${at}.txt`, mail));
  await restore(ann, mails.map((_, at) => club.path(`mail-${at}.txt`)));
  await ann.receive(club.answer(mails.at(-1)));
  await ann.press('To my turn');
  await ann.page.getByRole('button', { name: 'Command', exact: true }).click();
  await ann.sees('.panel', 'sent in writing');
  // The game was restored a mail ago, and only she knows that she sent nothing more.
  await ann.press('Review and sign');
  await ann.press('Sign the turn');
  await ann.sees('dialog > .problem', 'look through your sent mail');
  await ann.page.getByLabel('step 5 is not there').check();
  await ann.press('Sign the turn');
  assert.match(await download(ann, 'Save as .eml', club.path('turn.eml')), /image\/png/);
  await download(ann, 'Save a copy of the game', club.path('copy.txt'));

  // The copy has the turn that waits, so the commands owe no second one.
  club.run('--key', 'ann.key', '-C', 'ann/game', 'receive', 'copy.txt');
  assert.equal(club.ann('status').owed.what, 'state');
  club.write('from-bob.txt', club.answer(club.read('turn.eml')));
  club.ann('receive', 'from-bob.txt');
  const found = club.run('verify', 'ann/game', 'bob');
  assert.deepEqual([found.ok, found.steps], [true, 6]);
});

test('from a static host, full storage stops a signature, room lets it through, and a game can be removed', async t => {
  const asked = [];
  const server = http.createServer((request, response) => {
    asked.push(request.url);
    response.setHeader('Content-Type', 'text/html').end(fs.readFileSync(PAGE));
  }).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const [club, ann] = await atFirstTurn(t, `${origin}/adjutant.html`);
  await review(ann);
  // A browser gives up the transaction so, once its writes have been asked for.
  await ann.page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    window.isFull = true;
    IDBObjectStore.prototype.put = function putUntilFull(value, name) {
      const request = put.call(this, value, name);
      if (!window.isFull || name !== 'version') return;
      Object.defineProperty(this.transaction, 'error', { value: new DOMException('', 'QuotaExceededError') });
      request.onsuccess = () => this.transaction.abort();
    };
  });
  await ann.press('Sign the turn');
  await ann.sees('dialog .problem', 'storage is full, so nothing was saved or signed');
  assert.deepEqual(await turnsStored(ann), []);
  await ann.press('Back');

  // Had the engine remembered that signature, it would refuse other orders for the same step.
  await ann.page.evaluate(() => (window.isFull = false));
  await editor(ann).fill(`${await editor(ann).inputValue()}Hovey advance to 22.16\n`);
  await ann.sees('.lines', 'Hovey advance');
  club.answer(await signRestored(ann));
  assert.equal(club.run('verify', 'bob').steps, 3);

  await ann.page.evaluate(() => (window.isFull = true));
  await ann.touch('a.back');
  await ann.press('Remove champion-hill-1');
  await ann.press('Remove it');
  await ann.sees('.hint', 'holds no game');
  assert.deepEqual(await turnsStored(ann), []);
  assert.deepEqual(asked, ['/adjutant.html']);
});

test('where storage is refused no game can begin, and a game can still be checked', async t => {
  const club = new Club(t, browser);
  club.demo('champion-hill/5.1', 2);
  club.ann('export', '--out', club.path('export.txt'));
  const ann = await club.tab(FROM_DISK);
  await ann.page.evaluate(() => {
    indexedDB.open = () => {
      throw new DOMException('', 'SecurityError');
    };
  });
  await openKey(ann, club.path('ann.key'));
  await ann.sees('.problem', 'will not store your games');
  await ann.touch('a:text("Check a game")');
  await chooseFiles(ann, club.path('export.txt'));
  await ann.press('Check it');
  await ann.sees('.finding.holds', 'Verified 2 steps');
});

test('of two tabs that sign at once, one lets its turn out', async t => {
  const [club, first] = await atFirstTurn(t);
  const second = await club.tab(first.page.url());
  await openKey(second, club.path('ann.key'));
  for (const [tab, note] of [[first, 'from the first'], [second, 'from the second']]) {
    await review(tab);
    await tab.page.getByLabel('A note to your opponent').fill(note);
  }
  // The second has read the storage, and is about to sign, when the first signs.
  await second.page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function holdBack(task) {
      if (!task.request?.includes('"sign"') || window.release) return postMessage.call(this, task);
      window.release = () => postMessage.call(this, task);
    };
  });
  await second.press('Sign the turn');
  await second.page.waitForFunction(() => 'release' in window);
  await first.press('Sign the turn');
  const mail = await first.page.getByLabel('Text of the mail').inputValue();
  await second.page.evaluate(() => window.release());
  await second.sees('dialog .problem', 'another tab has changed this game');
  await second.press('Back');
  await second.press('Send the mail');
  assert.match(mail, /from the first/);
  assert.equal(await second.page.getByLabel('Text of the mail').inputValue(), mail);

  // Nor does a tab go on offering a turn that the other has taken back.
  await second.press('Done');
  await second.press('Game');
  await second.press('Take back the signed turn');
  await second.press('I have not sent it: take it back');
  await first.page.getByLabel('Text of the mail').waitFor({ state: 'detached' });
});

test('storage that is cleared under an open page is filled again, and the next signature is questioned', async t => {
  const [club, ann] = await atFirstTurn(t);
  await ann.receive(club.answer(await signRestored(ann)));
  await ann.press('To my turn');
  await editor(ann).fill(`${await editor(ann).inputValue()}Hovey stand\n`);
  await ann.sees('.lines', 'Hovey stand');
  await ann.press('Review and sign');
  await ann.button('Sign the turn').waitFor();
  assert.equal(await ann.page.getByLabel('I have looked').count(), 0);
  await ann.press('Back');
  await clearStorage(ann);
  await ann.sees('#toasts', 'storage was cleared');
  await review(ann);
  await ann.page.reload();
  await openKey(ann, club.path('ann.key'));
  await ann.sees('.lines', 'Hovey stand');
});

test('a game is here only once, and one that was removed and restored from an old copy cannot sign again', async t => {
  const [club, ann] = await atFirstTurn(t);
  await signRestored(ann);
  await ann.touch('a.back');
  await ann.touch('.way:has-text("Restore a game")');
  await chooseFiles(ann, club.path('export.txt'));
  await ann.press('Restore it');
  await ann.sees('dialog .problem', 'here already');
  await ann.press('Cancel');
  await ann.press('Remove champion-hill-1');
  await ann.press('Remove it');
  await ann.sees('.hint', 'holds no game');
  assert.deepEqual(await turnsStored(ann), []);
  await restore(ann, club.path('export.txt'));
  await ann.sees('.prompt.urgent', 'step 3');
  assert.equal(await ann.button('Review and sign').count(), 0);
});

test('a practice game is played with no mail', async t => {
  const club = new Club(t, browser);
  club.run('--key', 'ann.key', 'keygen', '--name', 'Ann');
  const ann = await club.tab(FROM_DISK);
  await openKey(ann, club.path('ann.key'));
  await ann.touch('.way:has-text("New game")');
  await ann.button('Practise').waitFor();
  assert.equal(await ann.page.getByLabel('Scenario').locator('option:not([value^=dice])').count(), 31);
  await ann.press('Practise');
  await ann.press('Review and sign');
  await ann.press('Sign the turn');
  await ann.sees('.prompt', 'Your move');
});

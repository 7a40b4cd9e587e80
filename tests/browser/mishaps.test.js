// No draft is lost, and the server answers only its own page.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import http from 'node:http';
import { after, test } from 'node:test';
import { Club, launch, serve, until } from './support.js';

const browser = await launch();
after(() => browser.close());

async function atFirstTurn(t) {
  const club = new Club(t, browser);
  club.demo('champion-hill/5.1', 2);
  const ann = await club.tab(await club.serve('ann/game'));
  await ann.sees('.prompt', 'Your move');
  return [club, ann];
}

const editor = tab => tab.page.getByLabel('orders.txt', { exact: true });
const append = async (tab, line) => editor(tab).fill(`${await editor(tab).inputValue()}${line}\n`);

test('a draft outlives a reload, and follows a second tab and an editor', async t => {
  const [club, ann] = await atFirstTurn(t);
  await append(ann, 'Slack flies');
  await ann.sees('.prompt', 'Before you can sign');
  await ann.page.reload();
  await ann.sees('.faulty', 'Slack flies');

  const other = await club.tab();
  await other.press('Leave the line out');
  await other.sees('.prompt', 'Your move');
  await append(other, 'Slack stand');
  await ann.sees('.lines', 'Slack stand');
  club.write('ann/game/orders.txt', `${club.orders}Leggett stand\r\n`);
  for (const tab of [ann, other]) await tab.sees('.lines', 'Leggett stand');
});

test('of two edits at once the player chooses, and Undo brings back the other', async t => {
  const [club, ann] = await atFirstTurn(t);
  await ann.page.route('**', route => (route.request().postData()?.includes('"pulse"') ? route.fulfill({ json: { error: 'held back', warnings: [] } }) : route.fallback()));
  const theirs = `${club.orders}Leggett stand\n`;
  club.write('ann/game/orders.txt', theirs);
  await append(ann, 'Slack stand');
  await ann.sees('dialog', 'changed elsewhere');
  assert.deepEqual(await ann.page.locator('dialog li').allTextContents(), ['Slack stand', 'Leggett stand']);
  assert.equal(club.orders, theirs);
  await ann.press('Keep mine');
  await until(() => club.orders.endsWith('Slack stand\n'));
  await ann.press('Undo');
  await until(() => club.orders === theirs);
});

test('only what was reviewed is signed, and a turn signed by command is noticed', async t => {
  const [club, ann] = await atFirstTurn(t);
  await ann.press('Review and sign');
  await ann.button('Sign the turn').waitFor();
  club.write('ann/game/orders.txt', `${club.orders}Leggett stand\n`);
  await ann.press('Sign the turn');
  await ann.sees('dialog .problem', 'nothing was done');
  assert.equal(club.ann('status').owed.what, 'turn');
  await ann.press('Back');
  club.ann('sign');
  await ann.sees('.prompt', 'Send your mail');

  await ann.press('Game');
  await ann.press('Take back the signed turn');
  await ann.press('I have not sent it: take it back');
  await ann.sees('.lines', 'Leggett stand');
});

test('damaged mail changes nothing, and unsigned edits of a past turn are kept', async t => {
  const [club, ann] = await atFirstTurn(t);
  const mail = club.answer(await ann.sign());
  club.write('ann/game/orders.txt', `${club.orders}# an afterthought\n`);
  const lines = mail.split('\n');
  await ann.receive(lines.toSpliced(-6, 1).join('\n'));
  await ann.sees('dialog .problem', 'The pasted text');
  assert.equal(club.ann('status').step, 2);
  await ann.page.getByLabel('Paste the whole message').fill(lines.map(line => `> ${line}`).join('\n'));
  await ann.press('Receive it');
  await ann.press('To my turn');
  const kept = fs.readdirSync(club.path('ann/game')).find(name => name.endsWith('.old'));
  assert.match(club.read(`ann/game/${kept}`), /an afterthought/);
  assert.match(club.orders, /^# Draft for step 5/);
});

test('a stopped server is told, and what was typed since can be saved', async t => {
  const [club, ann] = await atFirstTurn(t);
  await append(ann, 'Slack stand');
  // It is listed only after the page has heard that it is stored.
  await ann.sees('.lines', 'Slack stand');
  await club.server.stop();
  await ann.sees('.prompt', 'Nothing is lost');
  await append(ann, 'Leggett stand');
  const [download] = await Promise.all([ann.page.waitForEvent('download'), ann.press('Save my orders')]);
  assert.match(fs.readFileSync(await download.path(), 'utf8'), /Slack stand\nLeggett stand/);
  await (await club.tab(await club.serve('ann/game'))).sees('.lines', 'Slack stand');
});

test('the server refuses a missing token, a foreign Host or Origin and a path, and never gives the key', async t => {
  const club = new Club(t, browser);
  club.demo('champion-hill/5.1', 2);
  const url = new URL(await club.serve());
  assert.equal(url.hostname, '127.0.0.1');
  const send = (body, options = {}) => new Promise((resolve, reject) => {
    http.request(url, { method: body ? 'POST' : 'GET', ...options }, async response => {
      resolve({ status: response.statusCode, headers: response.headers, text: Buffer.concat(await response.toArray()).toString() });
    }).on('error', reject).end(body && JSON.stringify(body));
  });
  const resign = { ask: 'resign', game: 'game' };
  for (const options of [
    { path: '/' }, { path: `/${'0'.repeat(32)}/` }, { path: `${url.pathname}../ann.key` },
    { headers: { Host: `example.test:${url.port}` } }, { headers: { Origin: 'http://example.test' } }, { headers: { Origin: 'null' } },
  ]) {
    for (const body of [undefined, resign]) assert.equal((await send(body, options)).status, 403, JSON.stringify(options));
  }
  assert.equal(club.ann('status').over, false);
  for (const game of ['../bob', club.path('bob'), 'game/../../bob', '.', '']) {
    assert.match((await send({ ask: 'game', game })).text, /there is no game/);
  }
  assert.match((await send('not a request')).text, /has no sound/);

  const page = await send();
  assert.equal(page.headers['content-security-policy'], "frame-ancestors 'none'");
  const [, secret] = club.read('ann.key').match(/secret = "(\w+)"/);
  const replies = [page, await send({ ask: 'home' }), await send({ ask: 'game', game: 'game' })];
  assert.match(replies[2].text, /Draft for step 3/);
  club.write('ann/game/orders.txt', club.read('ann.key'));
  replies.push(await send({ ask: 'game', game: 'game' }));
  for (const { text } of replies) assert.ok(!text.includes(secret));
});

test('the browser is started with an address that works once', { skip: process.platform !== 'linux' }, async t => {
  const club = new Club(t, browser);
  fs.writeFileSync(club.path('xdg-open'), `#!/bin/sh\necho "$1" > '${club.path('opened')}'\n`, { mode: 0o755 });
  club.write('opened', '');
  club.server = await serve(club.path('ann'), club.path('ann.key'), { browsers: club.root });
  await until(() => club.read('opened').endsWith('\n'));
  const ticket = club.read('opened').trim();
  assert.notEqual(ticket, club.server.url);
  assert.equal((await fetch(ticket)).url, club.server.url);
  assert.equal((await fetch(ticket)).status, 403);
});

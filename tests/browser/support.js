// The real binary in a scratch folder, and Chromium on its page.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const BINARY = path.resolve(process.env.ADJUTANT ?? path.join(import.meta.dirname, '../../target/debug/adjutant'));
const FLAGS = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];

export const DESK = { viewport: { width: 1360, height: 820 } };
export const PHONE = { viewport: { width: 380, height: 760 }, hasTouch: true, isMobile: true };
export const HOSTILE = '<img src=x onerror=alert(1)></script>';

export const median = times => times.toSorted((a, b) => a - b)[times.length >> 1];

export function launch() {
  const onPath = process.env.PATH.split(path.delimiter).map(folder => path.join(folder, 'chromium')).find(fs.existsSync);
  const executablePath = process.env.CHROMIUM ?? onPath;
  assert.ok(executablePath, 'install Chromium, or name it in CHROMIUM');
  return chromium.launch({ executablePath, args: FLAGS });
}

/** Serves a folder with a key, and gives the address and the way to stop. It opens no browser but one in `browsers`. */
export async function serve(folder, key, { binary = BINARY, browsers } = {}) {
  const args = ['--json', '-C', folder, '--key', key, 'play', ...(browsers ? [] : ['--no-open'])];
  const child = spawn(binary, args, { stdio: ['ignore', 'pipe', 'inherit'], env: { ...process.env, PATH: browsers ?? process.env.PATH } });
  const ended = once(child, 'exit');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), ended]);
  return { url: JSON.parse(line).url, stop: () => child.kill() && ended };
}

/** Ann plays on the page, with her games in `ann/`. Bob uses commands, with his game in `bob/`. */
export class Club {
  root = fs.mkdtempSync(path.join(os.tmpdir(), 'adjutant-page-'));
  /** Script errors, breaches of the policy, and requests to anywhere else. */
  complaints = [];

  constructor(test, browser, device = DESK) {
    Object.assign(this, { browser, device });
    fs.mkdirSync(this.path('ann'));
    test.after(async () => {
      await this.context?.close();
      await this.server?.stop();
      fs.rmSync(this.root, { recursive: true });
      assert.deepEqual(this.complaints, []);
    });
  }

  path = name => path.join(this.root, name);
  read = name => fs.readFileSync(this.path(name), 'utf8');
  write = (name, text) => fs.writeFileSync(this.path(name), text);
  run = (...args) => JSON.parse(execFileSync(BINARY, ['--json', ...args], { cwd: this.root, stdio: 'pipe', maxBuffer: 1 << 26 }));
  bob = (...args) => this.run('--key', 'bob.key', '-C', 'bob', ...args);
  ann = (...args) => this.run('--key', 'ann.key', '-C', this.game, ...args);

  /** The folder of Ann's first game. */
  get game() {
    return path.join('ann', fs.readdirSync(this.path('ann'))[0]);
  }

  get orders() {
    return this.read(`${this.game}/orders.txt`);
  }

  /** Plays so many steps by the built-in players, and gives Ann one side and Bob the other. */
  demo(scenario, steps, side = 'union') {
    this.run('demo', 'demo', '--scenario', scenario, '--steps', String(steps));
    const other = side === 'union' ? 'confederate' : 'union';
    for (const [from, to] of [[side, 'ann/game'], [other, 'bob'], [`${side}.key`, 'ann.key'], [`${other}.key`, 'bob.key']]) {
      fs.renameSync(this.path(`demo/${from}`), this.path(to));
    }
  }

  async serve(folder = 'ann') {
    this.server = await serve(this.path(folder), this.path('ann.key'));
    return this.server.url;
  }

  async tab(url = this.server.url) {
    this.context ??= await this.browser.newContext({ ...this.device, reducedMotion: 'reduce', permissions: ['clipboard-read', 'clipboard-write'] });
    const page = await this.context.newPage();
    page.setDefaultTimeout(20_000);
    page.on('pageerror', error => this.complaints.push(error.stack));
    page.on('console', message => message.type() === 'error' && !message.text().includes('net::ERR') && this.complaints.push(message.text()));
    page.on('request', request => [url.split('#')[0], 'data:', 'blob:'].some(own => request.url().startsWith(own)) || this.complaints.push(request.url()));
    await page.goto(url);
    return new Tab(page, this.device === PHONE);
  }

  /** Bob takes in a mail, signs the built-in player's turn if he owes one, and gives his answer. */
  answer(mail, ...signing) {
    this.write('to-bob.txt', mail);
    this.bob('receive', 'to-bob.txt');
    return this.bobMoves(...signing);
  }

  bobMoves(...signing) {
    const { owed, side } = this.bob('status');
    if (owed?.side === side) {
      this.bob('draft', '--suggest');
      this.bob('sign', ...signing);
    }
    return this.read('bob/outbox.txt');
  }
}

/** What a player does on the page. */
export class Tab {
  constructor(page, byTouch) {
    Object.assign(this, { page, byTouch });
  }

  button = name => this.page.locator('dialog[open], body:not(:has(dialog[open]))').getByRole('button', { name, exact: true }).first();
  press = name => (this.byTouch ? this.button(name).tap() : this.button(name).click());
  touch = selector => this.page.locator(selector).first()[this.byTouch ? 'tap' : 'click']();
  sees = (selector, hasText) => this.page.locator(selector, { hasText }).first().waitFor();
  text = selector => this.page.locator(selector).first().textContent();

  async find(name) {
    await this.page.getByRole('searchbox').fill(name);
    await this.page.keyboard.press('Enter');
    await this.sees('.card h2', name);
  }

  /** Where a hex's middle is on the screen, by its printed number. It must come into view. */
  async spot(hex) {
    const found = await this.page.waitForFunction(label => {
      const layer = document.querySelector('.hex-numbers');
      const number = [...layer.children].find(it => it.textContent === label);
      if (!number) return null;
      const at = new DOMPoint(number.x.baseVal[0].value, number.y.baseVal[0].value + 23).matrixTransform(layer.getScreenCTM());
      return document.elementFromPoint(at.x, at.y)?.closest('.viewport') ? [at.x, at.y] : null;
    }, hex);
    return found.jsonValue();
  }

  async pick(hex) {
    const [x, y] = await this.spot(hex);
    await (this.byTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
  }

  /** The shaded hex with nobody in it that is nearest to the middle of the view. */
  async shadedHex() {
    await this.page.locator('.reach').first().waitFor();
    return this.page.evaluate(() => {
      const middle = node => (({ x, y, width, height }) => [x + width / 2, y + height / 2])(node.getBoundingClientRect());
      const gap = (one, other) => Math.hypot(middle(one)[0] - middle(other)[0], middle(one)[1] - middle(other)[1]);
      const [view, counters] = [document.querySelector('.viewport'), [...document.querySelectorAll('[data-id]')]];
      const free = [...document.querySelectorAll('.reach')].filter(hex => counters.every(it => gap(it, hex) > hex.getBoundingClientRect().width / 2));
      return free.sort((a, b) => gap(a, view) - gap(b, view))[0].dataset.hex;
    });
  }

  /** Reviews and signs, and gives the mail as it is copied. */
  async sign() {
    await this.press('Review and sign');
    await this.press('Sign the turn');
    return this.copyMail();
  }

  async copyMail() {
    await this.press('Copy the mail');
    await this.button('Copied the mail ✓').waitFor();
    const mail = await this.page.evaluate(() => navigator.clipboard.readText());
    await this.press('Done');
    return mail;
  }

  async receive(mail) {
    await this.press('Receive');
    await this.page.getByLabel('Paste the whole message').fill(mail);
    await this.press('Receive it');
  }
}

/** Waits for something outside the page to come true. */
export async function until(holds) {
  for (let tries = 0; !holds(); tries++) {
    assert.ok(tries < 200, `never: ${holds}`);
    await new Promise(resolve => setTimeout(resolve, 100));
  }
}

/**
 * A game in which Ann has a side and the move, after so many of her turns. Each turn is its draft as it
 * stands, so the field owes nothing to the built-in player.
 */
export function beginGame(club, scenario, side, turns = 1, ...settings) {
  for (const name of ['ann', 'bob']) club.run('--key', `${name}.key`, 'keygen', '--name', name);
  club.run('--key', 'ann.key', 'new', 'ann/game', '--scenario', scenario, '--side', side, ...settings);
  club.run('--key', 'bob.key', 'join', 'bob', 'ann/game/outbox.txt');
  for (let turn = 0; ; turn++) {
    bobStands(club);
    club.ann('receive', 'bob/outbox.txt');
    club.ann('draft');
    if (turn === turns) return;
    club.ann('sign');
    club.bob('receive', 'ann/game/outbox.txt');
  }
}

/** Bob signs his draft with these lines, if he owes a turn, and gives his mail. */
export function bobStands(club, lines = '') {
  const { owed, side } = club.bob('status');
  if (owed?.side === side) {
    club.bob('draft');
    club.write('bob/orders.txt', club.read('bob/orders.txt') + lines);
    club.bob('sign');
  }
  return club.read('bob/outbox.txt');
}

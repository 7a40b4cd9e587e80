// The opponent's turn acted out, and what tells formations apart.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { FORMATION_COLOURS } from '../../src/page/web/livery.js';
import { Frame } from '../../src/page/web/recording.js';
import { Club, beginGame, bobStands, launch } from './support.js';

const browser = await launch();
after(() => browser.close());

/** The hex in whose middle a counter is drawn now. */
const drawnIn = (tab, id) => tab.page.locator(`[data-id="${id}"]`).first().evaluate(counter => {
  const { e: x, f: y } = new DOMMatrix(getComputedStyle(counter).transform);
  const gap = number => Math.hypot(number.x.baseVal[0].value - x, number.y.baseVal[0].value + 23 - y);
  return [...document.querySelector('.hex-numbers').children].sort((a, b) => gap(a) - gap(b))[0]?.textContent;
});

test('a turn is acted out from where the troops stood, forwards and back, and without motion if so asked', async t => {
  const club = new Club(t, browser);
  beginGame(club, 'champion-hill/5.1', 'union');
  club.write('ann/game/orders.txt', `${club.orders}Slack move to 19.17\nLeggett move to 19.12\n`);
  club.ann('sign');
  club.bob('receive', 'ann/game/outbox.txt');
  bobStands(club);
  club.ann('receive', 'bob/outbox.txt');
  const ann = await club.tab(await club.serve('ann/game'));
  await ann.find('Slack');
  await ann.page.keyboard.press('Escape');
  await ann.press('Report');
  await ann.sees('.prompt', 'Step 4');
  await ann.press('Previous step');
  await ann.sees('.prompt', 'Step 3');
  const [slack, leggett] = ['2-12-13', '2-3-17'];
  const places = async () => {
    await ann.spot('19.15');
    return [await drawnIn(ann, slack), await drawnIn(ann, leggett)];
  };
  const animations = () => ann.page.evaluate(() => document.getAnimations().length);

  await ann.touch('.event:has-text("Hovey\'s division")');
  await ann.sees('.act-move');
  assert.equal(await animations(), 0);
  assert.deepEqual(await places(), ['19.17', '18.12']);
  await ann.touch('.event:has-text("Logan\'s division")');
  assert.deepEqual(await places(), ['19.17', '19.12']);

  await ann.page.emulateMedia({ reducedMotion: 'no-preference' });
  await ann.page.evaluate(() => {
    const { animate } = Element.prototype;
    window.walks = [];
    Element.prototype.animate = function (frames, timing) {
      window.walks.push(this.dataset.id);
      return animate.call(this, frames, timing);
    };
  });
  await ann.press('Previous event');
  await ann.sees('.event:not([aria-current])', "Logan's division");
  assert.ok(!(await ann.page.evaluate(() => window.walks)).includes(slack));
  await ann.press('Next event');
  await ann.sees('.event[aria-current]', "Logan's division");
  assert.ok((await ann.page.evaluate(() => window.walks)).includes(leggett));
  await ann.press('Act it out');
  await ann.button('Pause').waitFor();
  await ann.page.getByLabel('Pace').selectOption('Very fast');
  await ann.sees('.prompt', 'Step 4');
  await ann.button('Act it out').waitFor();
  await ann.page.emulateMedia({ reducedMotion: 'reduce' });
  await ann.press('To my turn');
  await ann.sees('.prompt', 'Your move');
  assert.equal(await ann.page.locator('.act, .blow').count(), 0);
});

test('at Gettysburg no two formations of a side look alike', async t => {
  const club = new Club(t, browser);
  beginGame(club, 'hallowed-ground/6.10', 'union', 0);
  const ann = await club.tab(await club.serve('ann/game'));
  await ann.sees('.prompt', 'Set up');
  const looks = new Map(await ann.page.locator('.pieces [data-id]').evaluateAll(counters => counters.map(counter => [counter.dataset.id, [
    counter.querySelector('.plate').style.getPropertyValue('--formation'),
    counter.querySelector('.stripe')?.getAttribute('stroke-dasharray'), counter.querySelectorAll('.pip').length,
  ].join()])));
  const reply = await fetch(club.server.url, { method: 'POST', body: JSON.stringify({ ask: 'game', game: '.' }) });
  const drawn = new Frame((await reply.json()).value.field).units.filter(unit => looks.has(unit.id));
  const count = key => new Set(drawn.map(key)).size;
  assert.ok(count(unit => unit.chain[0]) > 100);
  assert.equal(count(unit => `${unit.side} ${looks.get(unit.id)}`), count(unit => unit.chain[0]));
});

test('the colours stay apart for an eye that lacks red or green', () => {
  // Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
  const EYES = [
    [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
  ];
  const XYZ = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]];
  const times = (rows, vector) => rows.map(row => Math.max(0, row.reduce((sum, it, at) => sum + it * vector[at], 0)));
  const lab = (colour, eye) => {
    const linear = colour.match(/\w\w/g).map(byte => ((parseInt(byte, 16) / 255 + 0.055) / 1.055) ** 2.4);
    const [x, y, z] = times(XYZ, times(eye, linear)).map(Math.cbrt);
    return [116 * y, 500 * (x - y), 200 * (y - z)];
  };
  for (const [eye, colours] of EYES.flatMap(eye => Object.values(FORMATION_COLOURS).map(colours => [eye, colours]))) {
    for (const [at, [one]] of colours.entries()) {
      for (const [other] of colours.slice(at + 1)) {
        const gap = Math.hypot(...lab(one, eye).map((it, axis) => it - lab(other, eye)[axis]));
        assert.ok(gap > 30, `${one} and ${other} are ${gap} apart`);
      }
    }
  }
});

// Times adjutant.html, for examples/benchmark: `node benchmark-standalone.js KEY TURN COPY...`, where the
// copies rebuild the game before that turn. It prints, as a JSON list, the median milliseconds until the
// page is ready, until it has listed that game from its storage, and until it has resolved and stored the turn.

import { FROM_DISK, chooseFiles, openKey, restore } from './standalone.js';
import { DESK, Tab, launch, median } from './support.js';

const ROUNDS = 3;
const [key, turn, ...copies] = process.argv.slice(2);

/** Notes when a request is first sent to the worker, and when an element then comes or goes. */
function watchPage() {
  window.sent = {};
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function noted(task) {
    window.sent[task.request?.match(/"ask":"(\w+)"/)[1]] ??= performance.now();
    postMessage.call(this, task);
  };
  window.when = (selector, isThere) => new Promise(resolve => {
    const look = () => Boolean(document.querySelector(selector)) === isThere && resolve(performance.now());
    new MutationObserver(look).observe(document, { childList: true, subtree: true });
  });
  window.listed = window.when('.way', true);
}

const browser = await launch();
try {
  const [ready, listed, resolved] = [[], [], []];
  while (ready.length < ROUNDS) {
    const page = await browser.newPage(DESK);
    page.setDefaultTimeout(300_000);
    await page.addInitScript(watchPage);
    const tab = new Tab(page);
    // The engine has answered by the time that the key is open.
    const visit = async () => {
      await page.goto('about:blank');
      await page.goto(FROM_DISK);
      await openKey(tab, key);
      return page.evaluate(() => window.listed);
    };
    ready.push(await visit());
    await restore(tab, copies);
    // A turn comes on a new visit, to an engine that has not warmed up.
    listed.push(await visit());
    await tab.touch('a.game');
    await tab.press('Receive');
    await chooseFiles(tab, turn);
    await page.evaluate(() => void (window.received = window.when('dialog', false)));
    await tab.press('Receive it');
    resolved.push(await page.evaluate(async () => await window.received - window.sent.receive));
    await page.close();
  }
  console.log(JSON.stringify([ready, listed, resolved].map(median)));
} finally {
  await browser.close();
}

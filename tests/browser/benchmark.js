// Times the page on a game's folder, for examples/benchmark: `node benchmark.js BINARY FOLDER KEY`.
// It prints the median milliseconds to open, to shade a unit's hexes and to settle them, as a JSON list.

import { DESK, launch, median, serve } from './support.js';

const [OPENINGS, SELECTIONS] = [3, 15];

const [binary, folder, key] = process.argv.slice(2);
const [browser, server] = [await launch(), await serve(folder, key, { binary })];
try {
  const page = await browser.newPage(DESK);
  const openings = [];
  while (openings.length < OPENINGS) {
    await page.goto('about:blank');
    await page.goto(server.url, { waitUntil: 'commit' });
    await page.getByRole('button', { name: 'Review and sign' }).waitFor();
    openings.push(await page.evaluate(() => new Promise(resolve => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))))));
  }
  const selections = [];
  for (let unit = 0; unit < SELECTIONS; unit++) {
    await page.waitForTimeout(700);
    // From the key that selects the next unit until hexes are shaded, and until each has been tried.
    selections.push(await page.evaluate(() => {
      const start = performance.now();
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'n', bubbles: true }));
      return Promise.all(['.sketch, .reach', '.reach'].map(shading => new Promise(resolve => {
        new MutationObserver(() => document.querySelector(shading) && resolve(performance.now() - start))
          .observe(document.querySelector('.troops'), { childList: true, subtree: true });
        setTimeout(() => resolve(null), 8000);
      })));
    }));
  }
  console.log(JSON.stringify([openings, ...[0, 1].map(at => selections.map(times => times[at]).filter(Boolean))].map(median)));
} finally {
  await Promise.all([browser.close(), server.stop()]);
}

// adjutant.html in Chromium, with no server behind it. `.ci/page` builds it.

import assert from 'node:assert/strict';
import { createDecipheriv, createHmac } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

export const PAGE = path.resolve(process.env.ADJUTANT_PAGE ?? path.join(import.meta.dirname, '../../target/adjutant.html'));
assert.ok(fs.existsSync(PAGE), `run \`.ci/page ${PAGE}\`, or name the page in ADJUTANT_PAGE`);
export const FROM_DISK = pathToFileURL(PAGE).href;

export const openKey = (tab, file) => tab.page.getByLabel('Open your key file').setInputFiles(file);

export const chooseFiles = (tab, files) => tab.page.getByLabel('Or choose or drop').last().setInputFiles(files);

/** Presses a button, and keeps the file that it gives. */
export async function download(tab, button, file) {
  const [saved] = await Promise.all([tab.page.waitForEvent('download'), tab.press(button)]);
  await saved.saveAs(file);
  return fs.readFileSync(file, 'utf8');
}

/** Restores a game, and gives what the player is told. */
export async function restore(tab, files) {
  await tab.touch('.way:has-text("Restore a game")');
  await chooseFiles(tab, files);
  await tab.press('Restore it');
  await tab.sees('dialog', 'The game is restored');
  const told = await tab.text('dialog');
  await tab.press('Go on');
  return told;
}

/** Every row of bytes that any page beside it could read. */
export async function storedRows(tab) {
  const rows = await tab.page.evaluate(async () => {
    const result = request => new Promise(resolve => (request.onsuccess = () => resolve(request.result)));
    const all = [];
    for (const { name } of await indexedDB.databases()) {
      const base = await result(indexedDB.open(name));
      const store = base.transaction('rows').objectStore('rows');
      const [names, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(result));
      all.push(...names.map((row, at) => [row, values[at]]).filter(([row]) => row !== 'version').map(([row, bytes]) => [row, bytes.toBase64()]));
      base.close();
    }
    return all;
  });
  return new Map(rows.map(([name, bytes]) => [name, Buffer.from(bytes, 'base64')]));
}

export const secretIn = keyFile => fs.readFileSync(keyFile, 'utf8').match(/secret = "(\w+)"/)[1];

/** A row's file, opened as docs/browser.md says. */
export function unseal(keyFile, name, row) {
  const key = createHmac('sha256', Buffer.from(secretIn(keyFile), 'hex')).update('adjutant/1/vault').digest();
  const cipher = createDecipheriv('chacha20-poly1305', key, row.subarray(0, 12), { authTagLength: 16 });
  cipher.setAAD(Buffer.from(name)).setAuthTag(row.subarray(-16));
  return Buffer.concat([cipher.update(row.subarray(12, -16)), cipher.final()]).subarray(8).toString();
}

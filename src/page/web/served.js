// Where the page of `adjutant play` starts. Its requests go to the address that it came from.

import { Refusal } from './engine.js';
import { startPage } from './play.js';

/** @param {object} request */
async function postToServer(request) {
  const response = await fetch(location.pathname, { method: 'POST', body: JSON.stringify(request) }).catch(() => null);
  if (!response || response.status === 403) {
    throw new Refusal('The program has stopped. Run “adjutant play” again, and go on in the page that it opens.', 'unreachable');
  }
  if (!response.ok) throw new Refusal(await response.text(), 'refused');
  return response.json();
}

startPage({ isInBrowser: false, carry: postToServer });

// Asking the public beacon for a roll, which needs no game and no opponent.

import { dialog, labelled } from './dialogs.js';
import { h, hint, row, sectionParts } from './dom.js';
import { ask } from './engine.js';
import { copyButton } from './mail.js';

const POST_FORMATS = { text: 'Mail', bbcode: 'Forum, BBCode', markdown: 'Forum or chat, Markdown' };

export async function rollByBeacon() {
  const requests = h('textarea', { rows: 3, placeholder: '2d6+1 fire on the ridge' });
  const note = h('input');
  const format = h('select', {}, ...Object.entries(POST_FORMATS).map(([value, name]) => h('option', { value }, name)));
  let asked = { post: '', preview: /** @type {import('./dom.js').Section[]} */ ([]), deadline: '' };
  const isSigned = await dialog('Roll in public', [
    h('p', {}, 'You post a signed request, and a few minutes later the public drand beacon settles it. Nobody can foresee those dice, or choose them.'),
    labelled('Your rolls, one to a line, each with its purpose', requests), labelled('A note', note), labelled('Laid out for', format),
  ], {
    'Sign the request': async () => {
      asked = await ask('beacon', { text: requests.value, note: note.value, format: format.value });
    },
  });
  if (!isSigned) return;
  await dialog('Post this request', [
    ...sectionParts(asked.preview), h('p', {}, `It counts only if it is public before ${asked.deadline}.`),
    h('textarea', { readOnly: true, value: asked.post, rows: 6, ariaLabel: 'Text of the post' }), row(copyButton('the post', asked.post)),
    hint('After that time, paste it under Check a game or a roll.'),
  ], {}, 'Done');
}

// Mending a slip, and ending a game. Each says what will happen, and asks.

import { dialog, labelled, listing } from './dialogs.js';
import { fill, h, hint } from './dom.js';
import { sentQuestion } from './mail.js';

/** @typedef {import('./table.js').Table} Table */

/** @param {Table} table */
export async function proposeRewind(table) {
  const latest = table.game.step ?? 0;
  const step = h('input', { type: 'number', min: '0', max: String(latest - 1), value: String(Math.max(latest - 2, 0)), oninput: () => preview() });
  const note = h('textarea', { rows: 2 });
  const changes = h('div');
  const preview = () => table.ask('rewind', { step: Number(step.value) })
    .then(lines => fill(changes, h('h3', {}, 'If he accepts'), listing(lines)), error => fill(changes, hint(error.message)));
  await preview();
  const sent = await sentQuestion(table);
  const sign = () => table.ask('rewind', { step: Number(step.value), ...sent.answer(), note: note.value, sign: true });
  const content = [sent.node, labelled('Go back to the end of step', step), changes, labelled('A note to your opponent', note)];
  if (await dialog('Propose a rewind', content, { 'Sign the proposal': sign })) await table.proceed();
}

/** @param {Table} table */
export async function answerProposal(table) {
  const { changes = [], note = '' } = table.game.proposal ?? {};
  const { mark } = table.game.pulse;
  const sent = await sentQuestion(table);
  const answer = (/** @type {boolean} */ accept) => () => table.ask('answer', { accept, mark, ...sent.answer() });
  const content = [sent.node, h('p', {}, 'If you accept, this changes:'), listing(changes), note && h('blockquote', {}, note)];
  if (await dialog("Your opponent's proposal", content, { Accept: answer(true), Decline: answer(false) }, 'Later')) await table.proceed();
}

const GRAVE_STEPS = {
  unsign: ['Take back the signed turn', 'Only do this if the turn has not left your machine. If your opponent has it, a second turn for the same step forfeits the game. Delete every copy and .eml that you have saved of it.', 'I have not sent it: take it back'],
  resign: ['Resign', 'You lose the game, and all that you have sealed is revealed. This cannot be undone.', 'Resign the game'],
  reveal: ['Reveal your secrets', 'Your opponent will see all that you have sealed, with your present orders and your next secret rolls. This cannot be undone.', 'Reveal them'],
};

/** @param {Table} table @param {keyof GRAVE_STEPS} what */
export async function takeGraveStep(table, what) {
  const [title, consequence, verb] = GRAVE_STEPS[what];
  if (await dialog(title, [h('p', {}, consequence)], { [verb]: () => table.ask(what) })) await table.proceed();
}

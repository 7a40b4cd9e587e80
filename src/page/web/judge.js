// Checking a game or a roll with no key: the verdict, every die, and the replay.

import { labelled } from './dialogs.js';
import { button, capital, h, hint, primary, row, sectionParts } from './dom.js';
import { ask, decodeFile } from './engine.js';
import { copyButton, mailFields, onMailGiven } from './mail.js';
import { backLink, mountBeside } from './places.js';
import { watchReplay } from './replay.js';

/** @typedef {import('./dom.js').Section} Section */
/** @typedef {import('./engine.js').Carried} Carried */
/**
 * @typedef {object} Verdict
 * @property {{title: string, summary: string, fault: string | null, lastState: string | null, result: Section[], details: Section[],
 *   results: Section[], rolls: Section[], caution: string, hasReplay: boolean, isOnOffer: boolean} | null} game
 * @property {{summary: string[], fault: string | null, results: Section[], lacking: string[], posts: string[]} | null} beacon
 * @property {string[]} notes
 */

const CHECK_TITLE = 'Check a game or a roll';
const REPLAY_ADDRESS = '#replay/';

/** @type {{evidence: {files: Carried[], id?: string}, verdict: Verdict, recording?: any} | null} What was last checked. */
let judged = null;

/** @type {File[] | undefined} An invitation that waits until its reader has opened a key. */
let invitation;

function answerInvitation() {
  invitation = judged?.evidence.files.map(file => new File([decodeFile(file)], file.name));
  location.hash = '#join';
}

/** Gives that invitation, once. */
export function takeInvitation() {
  const files = invitation;
  invitation = undefined;
  return files;
}

/** @param {{files: Carried[], id?: string}} evidence */
async function judge(evidence) {
  judged = { evidence, verdict: await ask('verify', evidence) };
  if (location.hash === '#check') showJudge();
  else location.hash = '#check';
}

/** The form, and the way to hand it dropped files. @param {string} verb @param {Carried[]} [earlier] Files to check them with. */
function checkForm(verb, earlier = []) {
  const fields = mailFields('Paste a mail, a post or a whole thread', 4);
  const problem = h('p', { className: 'problem', role: 'alert' });
  const check = primary(verb, async () => {
    try {
      await judge({ files: [...earlier, ...await fields.read()] });
    } catch (error) {
      problem.textContent = capital(/** @type {Error} */ (error).message);
    }
  });
  const take = (/** @type {File[]} */ files) => {
    fields.give(files);
    check.click();
  };
  return { parts: [...fields.parts, problem, row(check)], take };
}

/** The first thing that the page offers. It takes whatever is dropped while it is shown. */
export function checkBox(heading = CHECK_TITLE) {
  const { parts, take } = checkForm('Check it');
  const box = h('section', { className: 'box' }, h('h2', {}, heading),
    h('p', {}, 'See the verdict, every roll and the replay. It needs no key, and nothing leaves this machine.'), ...parts);
  onMailGiven(box, take);
  return box;
}

/** A long list, which is made only if it is opened. @param {string} title @param {Section[]} sections */
function folded(title, sections, isOpen = false) {
  const entries = sections.flatMap(([, all]) => all);
  if (!entries.length) return null;
  const list = h('div');
  const ontoggle = () => list.firstChild ?? sectionParts([['', entries]]).forEach(part => list.append(part));
  return h('details', { ontoggle, open: isOpen }, h('summary', {}, title), list);
}

/** @param {boolean} holds @param {string} words */
const finding = (holds, words) => h('p', { className: `finding ${holds ? 'holds' : 'fails'}` }, words);

/** @param {NonNullable<Verdict['game']>} game */
function gameVerdict({ title, summary, fault, lastState, result, details, results, rolls, caution, hasReplay, isOnOffer }) {
  const watch = primary('Watch the replay', async () => {
    if (judged) judged.recording ??= await ask('watch', judged.evidence);
    location.hash = REPLAY_ADDRESS;
  });
  return h('section', { className: 'box' }, h('h2', {}, title), finding(!fault, summary), fault && h('p', { className: 'problem' }, capital(fault)),
    ...result.flatMap(([, lines]) => lines).map(([line]) => h('p', { className: 'summary' }, line)), hasReplay && row(watch),
    isOnOffer && row(primary('Answer this invitation', answerInvitation)),
    folded('The true results', hasReplay ? results : []), folded('Every roll', rolls, !hasReplay),
    rolls.length > 0 && hint(caution), ...sectionParts(details), lastState && hint('The digest of the last state that holds is ', h('code', {}, lastState)));
}

/** @param {NonNullable<Verdict['beacon']>} beacon */
function beaconVerdict({ summary: [count, ...proved], fault, results, lacking, posts }) {
  const round = (/** @type {string} */ href) => h('p', {}, 'Once its time has come, open ', h('a', { href, target: '_blank', rel: 'noreferrer' }, href),
    ', and paste what it shows below.');
  return h('section', { className: 'box' }, h('h2', {}, 'Beacon rolls'), finding(!fault && !lacking.length, count),
    fault && h('p', { className: 'problem' }, capital(fault)), ...sectionParts(results.map(([, entries]) => ['', entries])), ...lacking.map(round),
    ...proved.map(words => hint(words)), row(...posts.map((post, index) => copyButton(posts.length > 1 ? `result ${index + 1}` : 'the result', post))));
}

/** What was passed over. Where that is another game, it can be checked in this one's place. @param {string[]} notes @param {Carried[]} files */
function passedOver(notes, files) {
  const id = h('input', { size: 10 });
  return h('section', { className: 'box' }, ...notes.map(note => hint(capital(note))), notes.some(note => note.includes('--game'))
    && row(labelled('The first digits of another game’s id', id), button('Check that game', () => judge({ files, id: id.value }))));
}

export function showJudge() {
  if (!judged) return void mountBeside(CHECK_TITLE, checkBox('What is to be checked'));
  const { evidence: { files }, verdict: { game, beacon, notes } } = judged;
  const more = checkForm('Check them together', files);
  const page = mountBeside('The verdict', game && gameVerdict(game), beacon && beaconVerdict(beacon), notes.length > 0 && passedOver(notes, files),
    h('section', { className: 'box' }, h('h2', {}, 'Add more'), ...more.parts), row(button('Check something else', () => {
      judged = null;
      showJudge();
    })));
  page.classList.add('narrow');
  onMailGiven(page, more.take);
}

export function showJudgedReplay() {
  if (!judged?.recording) location.replace('#check');
  else if (!document.querySelector('.screen')) watchReplay(judged.recording, REPLAY_ADDRESS, backLink('#check', 'The verdict'));
}

/** Forgets what was last checked, and asks for something new. */
export function beginCheck() {
  judged = null;
  location.hash = '#check';
}

// Editing the text of orders, a line at a time. Whether it is legal is for the program to say.

/** @typedef {(word: string) => string} Identify Gives one word for all of somebody's names. */

/** @param {string} line */
const orderWords = line => line.split('#')[0].trim().split(/\s+/);

/** What the words of an order on fire or retreat are about. @param {string[]} words */
const topicOf = words => (/^(hold-fire|fire at will)/.test(words.join(' ')) ? 'range' : words.find(word => word !== 'never'));

/**
 * Whose line it is, and what it decides. Nobody has two lines on one matter.
 * @param {string} line @returns {[subject: string, matter: string]}
 */
export function subjectOf(line) {
  const words = orderWords(line);
  const [first, second = '', third = '', fourth = ''] = words;
  if (first === 'standing') return [second, `standing ${topicOf(words.slice(2))}`];
  if (first === 'if') return [fourth, `if ${second} ${third}`];
  if (first === 'urge') return [third, first];
  if (first === 'assign') return [words[words.length - 1], `assign ${second}`];
  if (first === 'route') return [first, `${second} ${third}`];
  if (/^(order|conference|holds)$/.test(first)) return [second, 'order'];
  if (/^(initiative|retreat|rejoin|unmask|override|cannon)$/.test(first)) return [second, first];
  if (!second) return [first, first];
  // A second word of a name, as in `Hindman 1`, makes it somebody else's.
  if (!/^[a-z]/.test(second)) return ['', ''];
  return [first, /^(hold-)?fire$/.test(second) ? `fire ${topicOf(words.slice(1))}` : 'move'];
}

/** @param {string} line @param {Identify} identify */
const subjectsOf = (line, identify) => subjectOf(line)[0].split('+').filter(Boolean).map(identify);

/** The lines for somebody. @param {string} text @param {string} name @param {Identify} identify */
export const linesOf = (text, name, identify) => text.split(/\r?\n/).filter(line => subjectsOf(line, identify).includes(identify(name)));

/**
 * The text with a line in the place of those that it undoes, or else at the end.
 * @param {string} text @param {string} line @param {Identify} identify
 * @returns {[text: string, number: number]}
 */
export function withLine(text, line, identify) {
  const [subjects, matter] = [subjectsOf(line, identify), subjectOf(line)[1]];
  const isUndone = (/** @type {string} */ other) => {
    const isSameThing = matter === 'standing clear' ? subjectOf(other)[1].startsWith('standing') : subjectOf(other)[1] === matter;
    return isSameThing && subjectsOf(other, identify).some(it => subjects.includes(it));
  };
  const lines = text.trimEnd().split(/\r?\n/);
  const [found, kept] = [lines.findIndex(isUndone), lines.filter(other => !isUndone(other))];
  const at = found < 0 ? kept.length : found;
  return [`${kept.toSpliced(at, 0, line).join('\n')}\n`, at + 1];
}

/** @param {string} text @param {string} line */
export const withoutLine = (text, line) => text.split(/\r?\n/).filter(other => other !== line).join('\n');

/** A move without its note, ready for more words. @param {string} line */
export const bareMove = line => orderWords(line).join(' ').replace(/ stand$/, '');

/** A move that ends facing that way. @param {string} line @param {string} side */
export function facingLine(line, side) {
  const [, own, rest] = bareMove(line).match(/^(.*?)((?: (?:extend|part|until|exit)\b.*)?)$/) ?? [];
  return `${own.replace(/ face \S+/, '')} face ${side}${rest}`;
}

/** The hex of the last assault in some orders. @param {string} text */
export const lastAssaulted = text => [...text.replace(/#.*/g, '').matchAll(/ assault ([A-Z]?\d+\.\d+)/g)].at(-1)?.[1];

/** The lines that give an order, and those that a draft offers with a `#` before them. @param {string} text */
export function offeredLines(text) {
  return text.split(/\r?\n/).flatMap((line, index) => {
    const isOn = !line.trimStart().startsWith('#');
    const [order, ...remark] = line.trim().replace(/^#/, '').split(' #');
    const isOrder = isOn ? order !== '' : /^#[^\s#]/.test(line);
    return isOrder ? [{ number: index + 1, isOn, order: order.trim(), remark: remark.join(' #').trim() }] : [];
  });
}

/** Puts a `#` before a line, or takes it away. @param {string} text @param {number} number */
export function toggleLine(text, number) {
  const toggled = (/** @type {string} */ line) => (line.startsWith('#') ? line.slice(1) : `#${line.trimStart()}`);
  return text.split(/\r?\n/).map((line, index) => (index + 1 === number ? toggled(line) : line)).join('\n');
}

/** Whether a line only shows that a unit may be set up elsewhere. @param {{isOn: boolean, order: string}} line */
export const isFreeSetUp = ({ isOn, order }) => !isOn && orderWords(order)[1] === 'place';

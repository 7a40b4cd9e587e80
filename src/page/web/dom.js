// Making elements. Words from a game only ever become text nodes.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {[heading: string, entries: string[][]]} Section An entry is a line and its details. */

const SVG = 'http://www.w3.org/2000/svg';

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, properties);
  return fill(node, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap(child => (child ? [child] : [])));
  return parent;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {...Child} children
 */
export function shape(tag, attributes = {}, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  return fill(node, ...children);
}

/**
 * The one way in for markup: SVG that the program drew, and in which it escaped every name.
 * @param {string} markup
 */
export function drawing(markup) {
  // eslint-disable-next-line no-restricted-syntax
  return Object.assign(shape('g'), { innerHTML: markup });
}

/**
 * @param {string} label
 * @param {() => unknown} act It cannot be pressed again until this is done.
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function button(label, act, properties = {}) {
  const node = h('button', { type: 'button', ...properties }, label);
  node.addEventListener('click', async () => {
    if (node.ariaBusy) return;
    node.ariaBusy = 'true';
    try {
      await act();
    } finally {
      node.ariaBusy = null;
    }
  });
  return node;
}

/** @param {string} label @param {() => unknown} act */
export const primary = (label, act) => button(label, act, { className: 'primary' });

/** @param {...Child} children */
export const row = (...children) => h('div', { className: 'row' }, ...children);

/** @param {...Child} children */
export const hint = (...children) => h('p', { className: 'hint' }, ...children);

/** @param {string} words */
export const capital = words => words.charAt(0).toUpperCase() + words.slice(1);

/** @param {string[]} entry */
export function entryParts([line, ...details]) {
  const detail = (/** @type {string} */ words) => h('span', { className: 'detail' }, words);
  return [h('span', { className: 'line' }, line), ...details.map(detail)];
}

/** @param {Section[]} sections @param {(words: string) => string} [tidy] */
export function sectionParts(sections, tidy = words => words) {
  return sections.flatMap(([heading, entries]) => [
    heading && h('h3', {}, tidy(heading)),
    ...entries.map(entry => h('p', { className: 'entry' }, ...entryParts(entry.map(tidy)))),
  ]);
}

/** Says something for a while. @param {string} words */
export function toast(words) {
  const node = h('p', { onclick: () => node.remove() }, capital(words));
  document.getElementById('toasts')?.append(node);
  setTimeout(() => node.remove(), 4000 + 60 * words.length);
}

/** What the program put into this page beside its script. */
export const pageData = () => JSON.parse(document.getElementById('data')?.textContent ?? '');

/** @param {string} name @param {BlobPart} content */
export function saveFile(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Makes a node the whole page. @param {Node} node @param {string} title */
export function mount(node, title) {
  document.getElementById('app')?.replaceChildren(node);
  document.title = title;
}

/**
 * Acts on keys that are pressed outside any field or dialog, for as long as a node is on the page.
 * @param {Node} owner
 * @param {Record<string, () => unknown>} keys Such as `f`, `Escape` or `Ctrl+z`.
 */
export function onKeys(owner, keys) {
  addEventListener('keydown', event => {
    const target = /** @type {Element} */ (event.target);
    const isTaken = target.matches('textarea, select, input:not([type=range], [type=checkbox])')
      || (event.key === ' ' && target.matches('button, summary, input'))
      || document.querySelector('dialog[open]');
    const act = keys[(event.ctrlKey || event.metaKey ? 'Ctrl+' : '') + event.key];
    if (!act || !owner.isConnected || isTaken || event.altKey || event.defaultPrevented) return;
    event.preventDefault();
    act();
  });
}

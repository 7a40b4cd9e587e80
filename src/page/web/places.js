// The addresses of games, and the frame of every screen outside one.

import { h, mount } from './dom.js';

/** @typedef {import('./dom.js').Child} Child */

/** @param {string} name */
export const gameAddress = name => `#game/${encodeURIComponent(name)}`;

/** @param {...Child} children */
export const homePage = (...children) => h('div', { className: 'home' }, ...children);

/** @param {string} href @param {string} where */
export const backLink = (href, where) => h('a', { href, className: 'back', ariaLabel: where, title: where }, '‹');

/** Shows a screen that leads back to the first. @param {string} title @param {...Child} children */
export function mountBeside(title, ...children) {
  const page = homePage(h('header', {}, backLink('#', 'All games'), h('h1', {}, title)), ...children);
  mount(page, title);
  return page;
}

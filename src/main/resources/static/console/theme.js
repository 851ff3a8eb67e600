// Light or dark: the system's, until the user chooses the other.

import { h } from './dom.js';
import { redraw } from './state.js';
import { icon } from './widgets.js';

const KEY = 'tandem.theme';
const MOON = 'M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5Z';
const SUN = 'M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5 19 19M5 19l1.5-1.5M17.5 6.5 19 5';
const system = () => (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
const other = () => ((localStorage.getItem(KEY) ?? system()) === 'dark' ? 'light' : 'dark');

export function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? '';
}

function toggle() {
  if (other() === system()) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, other());
  applyTheme();
  redraw();
}

export function themeToggle() {
  const label = `Switch to ${other()}`;
  return h('button.theme', { onclick: toggle, title: label, 'aria-label': label }, icon(other() === 'dark' ? MOON : SUN));
}

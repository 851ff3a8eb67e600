// Small parts that several views share.

import { h, svg } from './dom.js';
import { silent } from './feeds.js';
import { clock, number, words } from './format.js';
import { choice } from './state.js';

const LONGEST = 240;
const TONES = new Map(Object.entries({
  good: ['applied', 'already-there', 'resolved', 'equal', 'done', 'live'],
  warn: ['held', 'waiting', 'inconclusive', 'unchecked', 'not-translated'],
  bad: ['failed', 'stopped', 'interrupted', 'parked', 'out-of-sync', 'different', 'only-in-source', 'only-in-target'],
  busy: ['copying', 'running', 'loading', 'staged', 'settling', 'cleared', 'deferred'],
}).flatMap(([tone, states]) => states.map((state) => [state, tone])));

export const toneOf = (state) => TONES.get(state) ?? 'idle';
export const badge = ({ tone, label }) => h(`span.badge.${tone}`, label);
export const stateBadge = (state) => badge({ tone: toneOf(state), label: words(state) });
export const empty = (title, hint) => h('div.empty', h('strong', title), hint && h('p', hint));
export const bar = (value, max, label, tone = 'busy') => h(`progress.${tone}`, { value, max: max || 1, 'aria-label': label });
export const facts = (pairs) => h('dl.facts', pairs.map(([name, text]) => h('div', h('dt', name), h('dd', text))));
export const icon = (path) => svg('svg.icon', { viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: path }));

export function panel(title, tools, ...body) {
  return h('section.card', { key: title }, h('header', h('h2', title), h('div.tools', tools)), body);
}

export function table(headings, rows) {
  return h('div.scroll', h('table', h('thead', h('tr', headings.map((text) => h('th', { scope: 'col' }, text)))), h('tbody', rows)));
}

/** Text of any length: its beginning, and the rest on request. */
export function clipped(text) {
  if (text.length <= LONGEST) return h('span', text);
  const [whole, show] = choice(`whole ${text.length} ${text.slice(0, LONGEST)}`, false);
  return [
    h(whole ? 'span.whole' : 'span', whole ? text : `${text.slice(0, LONGEST)}…`),
    h('button.link', { onclick: () => show(!whole) }, whole ? 'Show less' : `Show all ${number(text.length)} characters`),
  ];
}

/** What stands in the place of a value, and must not be taken for one. */
export const absent = (label) => h('span.absent', label);

export function value(text) {
  if (text === null) return absent('NULL');
  return text === '' ? absent('empty') : h('code.value', clipped(text));
}

/** Draws only the first items, so that thousands cost nothing. */
export function paged(name, items, draw, step = 50) {
  const [most, setMost] = choice(`most ${name}`, step);
  return [
    draw(items.slice(0, most)),
    items.length > most && more(`Showing ${number(most)} of ${number(items.length)}`, () => setMost(most + step * 2)),
  ];
}

export const more = (text, onclick) => h('div.more', h('span', text), h('button', { onclick }, 'Show more'));

export function remarks(name, tone, lines) {
  return lines.length > 0 && paged(name, lines, (some) => some.map((line) => h(`p.note.${tone}`, clipped(line))), 10);
}

/** A field, and a test of whether any of some texts holds what was typed. */
export function search(label) {
  const [typed, set] = choice(label, '');
  const wanted = typed.trim().toLowerCase();
  return [
    h('input', { type: 'search', key: label, placeholder: label, 'aria-label': label, value: typed, oninput: (event) => set(event.target.value) }),
    (...texts) => texts.some((text) => text?.toLowerCase().includes(wanted)),
  ];
}

/** A drop-down list, and its choice; that is empty for `label`, which stands for all. */
export function select(label, options) {
  const [chosen, set] = choice(label, '');
  return [
    h('select', { key: label, 'aria-label': label, oninput: (event) => set(event.target.value) },
      [...new Set(['', ...options, chosen])].map((option) =>
        h('option', { key: option, value: option, selected: option === chosen }, option || label))),
    chosen,
  ];
}

/** Buttons of which one is pressed, and that one's text. */
export function segments(name, options) {
  const [chosen, set] = choice(name, options[0]);
  return [
    h('div.segments', { role: 'group', 'aria-label': name }, options.map((option) =>
      h('button', { 'aria-pressed': String(option === chosen), onclick: () => set(option) }, option))),
    chosen,
  ];
}

/** Draws a feed's data, and says so if that is missing or old. */
export function loaded(feed, draw) {
  const trouble = feed.error?.message ?? (silent(feed) && 'The daemon is slow to answer.');
  return [
    trouble && h('p.note.bad', { role: 'alert' }, trouble, feed.data && ` What follows is from ${clock(feed.at)} UTC.`),
    feed.data ? h(trouble ? 'div.fed.stale' : 'div.fed', draw(feed.data)) : !trouble && empty('Loading…'),
  ];
}

// Buttons that change something: who may press them, the question before, and the answer after.

import { h } from './dom.js';
import { refresh } from './feeds.js';
import { redraw, session } from './state.js';

const NOTICE_MILLIS = 5_000;
const running = new Set();

/** A failure stays until it is dismissed. */
function notify(tone, text) {
  const notice = h(`div.notice.${tone}`, { role: tone === 'bad' && 'alert' },
    h('p', text), h('button.link', { onclick: () => notice.remove() }, 'Dismiss'));
  document.getElementById('notices').append(notice);
  if (tone === 'good') setTimeout(() => notice.remove(), NOTICE_MILLIS);
}

/** The dialog lies outside of what polling redraws. Cancel has the focus, so that a stray Enter does no harm. */
export function confirmed(question, verb, ...explanation) {
  const dialog = h('dialog', { 'aria-label': question },
    h('h2', question),
    h('div.explanation', explanation),
    h('div.tools',
      h('button', { autofocus: true, onclick: () => dialog.close() }, 'Cancel'),
      h('button.danger', { onclick: () => dialog.close('yes') }, verb)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener('close', () => {
    dialog.remove();
    resolve(dialog.returnValue === 'yes');
  }));
}

/** `work` returns what to tell the user, or throws it. Buttons with the same `subject` wait for each other. */
export function action(label, subject, work, look = 'plain') {
  const refusal = session.me.role !== 'operator' ? 'This token may only look.' : session.lost && 'The daemon does not answer.';
  const onclick = async () => {
    if (running.has(subject)) return;
    running.add(subject);
    redraw();
    try {
      const result = await work();
      if (result) notify('good', result);
    } catch (error) {
      notify('bad', error.message);
    }
    running.delete(subject);
    refresh();
  };
  return h(`button.action.${look}`,
    { key: label, disabled: Boolean(refusal), title: refusal, 'aria-disabled': running.has(subject) && 'true', onclick }, label);
}

// The form that asks for a token.

import { call, keepToken } from '../api.js';
import { h } from '../dom.js';
import { choice, redraw } from '../state.js';

export function signIn() {
  const [refusal, refuse] = choice('refusal', '');
  const onsubmit = async (event) => {
    event.preventDefault();
    const bearer = event.target.elements.token.value.trim();
    try {
      await call('GET', 'me', { bearer, patience: 10_000 });
      keepToken(bearer);
      redraw();
    } catch (error) {
      refuse(error.status === 401 ? 'The daemon does not know this token.' : error.message);
    }
  };
  return h('main.sign-in', h('form.card', { onsubmit },
    h('img', { src: 'console/icon.svg', alt: '', width: 44, height: 44 }),
    h('h1', 'Sign in to Tandem'),
    h('label', { for: 'token' }, 'Token'),
    h('input', { id: 'token', type: 'password', required: true, pattern: '[ -~]+', autofocus: true, autocomplete: 'off' }),
    refusal && h('p.note.bad', { role: 'alert' }, refusal),
    h('button.primary', 'Sign in'),
    h('p.quiet', 'Use one from ', h('code', 'http.tokens'), ', or the file ', h('code', 'api-token'),
      ' in the data directory. It is kept until this tab closes.')));
}

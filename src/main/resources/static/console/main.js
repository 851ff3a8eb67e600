// Starts the console, and draws the page that the address names.

import { token } from './api.js';
import { patch } from './dom.js';
import { dropUnwatched } from './feeds.js';
import { onRedraw, redraw } from './state.js';
import { applyTheme } from './theme.js';
import { shell } from './views/shell.js';
import { signIn } from './views/sign-in.js';

onRedraw(() => {
  patch(document.getElementById('app'), token() ? shell() : signIn());
  dropUnwatched();
});
addEventListener('hashchange', redraw);
document.addEventListener('visibilitychange', redraw);
setInterval(redraw, 1000);
applyTheme();
redraw();

// What the page remembers: who is signed in, where they are, and what they have typed or opened there.

export const session = { me: null, lost: false };

const choices = new Map();
let draw;
let queued = false;

export function onRedraw(routine) {
  draw = routine;
}

export function redraw() {
  if (queued) return;
  queued = true;
  queueMicrotask(() => {
    queued = false;
    draw();
  });
}

export const link = (job, tab = '') => `#/jobs/${encodeURIComponent(job)}/${tab}`;

export function route() {
  const [, , job, tab] = location.hash.split('/');
  try {
    return { job: job && decodeURIComponent(job), tab };
  } catch {
    return { job, tab };
  }
}

/** A filter or a toggle of the present page, as its value and a setter. */
export function choice(name, initial) {
  const key = `${location.hash} ${name}`;
  return [choices.get(key) ?? initial, (value) => {
    choices.set(key, value);
    redraw();
  }];
}

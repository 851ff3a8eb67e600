// Polling. A view names what it needs while it is drawn; what no view names is neither fetched nor kept.

import { call, signOut } from './api.js';
import { redraw } from './state.js';

const PATIENCE = 30_000;
const SLOW = 5_000;
const feeds = new Map();

async function load(feed) {
  Object.assign(feed, { asked: Date.now(), pending: true, outdated: false });
  try {
    Object.assign(feed, { data: await call('GET', feed.path, { patience: PATIENCE }), error: null, at: Date.now() });
    feed.onData?.(feed.data, feed.at);
  } catch (error) {
    if (error.status === 401) signOut();
    feed.error = error;
  }
  // A daemon that is slow to answer is asked less often.
  Object.assign(feed, { pending: false, rest: Math.min(SLOW, 3 * (Date.now() - feed.asked)) });
  redraw();
}

/**
 * The newest answer for a path: {data, error, at}. It is fetched `every` so many milliseconds, and at once when `version`
 * changes. Paths that share a `name` show the old answer until the new one is in, so that the page does not jump.
 */
export function watch(path, { every = 5_000, version, onData, name = path } = {}) {
  const feed = feeds.get(name) ?? { outdated: true };
  feeds.set(name, feed);
  feed.outdated ||= feed.version !== version || feed.path !== path;
  Object.assign(feed, { path, version, onData, wanted: true });
  if (!feed.pending && (feed.outdated || Date.now() - feed.asked > Math.max(every * 0.9, feed.rest))) load(feed);
  return feed;
}

/** A frozen daemon gives no error, only silence. */
export const silent = (feed) => feed.pending && Date.now() - feed.asked > SLOW;

export function refresh() {
  for (const feed of feeds.values()) feed.outdated = true;
  redraw();
}

/** Called after each drawing. */
export function dropUnwatched() {
  for (const [name, feed] of feeds) {
    if (!feed.wanted) feeds.delete(name);
    feed.wanted = false;
  }
}

// The frame around every page: the list of jobs, the user, and the alarm when the daemon is gone.

import { signOut } from '../api.js';
import { h } from '../dom.js';
import { silent, watch } from '../feeds.js';
import { clock, took } from '../format.js';
import { needs, standing } from '../health.js';
import { record } from '../series.js';
import { link, route, session } from '../state.js';
import { themeToggle } from '../theme.js';
import { empty } from '../widgets.js';
import { jobPage } from './job.js';
import { overview } from './overview.js';

const FRESH_MILLIS = 12_000;

function alarm(feed) {
  return h('div.alarm',
    h('strong', { role: 'alert' }, feed.error?.status ? `The jobs cannot be read. ${feed.error.message}` : 'The daemon does not answer.'),
    h('span', feed.at && `All below is from ${clock(feed.at)} UTC, ${took(feed.at)} ago. `, 'Trying again.'));
}

function sidebar(jobs, current) {
  const { me } = session;
  return h('aside.sidebar',
    h('a.brand', { href: '#/' }, h('img', { src: 'console/icon.svg', alt: '', width: 26, height: 26 }), 'Tandem'),
    h('nav', { 'aria-label': 'Jobs' },
      h('a.all', { href: '#/', 'aria-current': !current && 'page' }, 'Overview'),
      h('p.label', 'Jobs'),
      jobs.map((job) => {
        const { tone, label } = standing(job);
        return h('a', { key: job.name, href: link(job.name), 'aria-current': job.name === current && 'page' },
          h(`span.dot.${tone}`, { role: 'img', 'aria-label': label, title: label }), h('span.name', job.name));
      })),
    h('footer',
      me && h('p.who', { title: `Daemon ${me.daemon}, version ${me.version}` }, h('strong', me.name), h('span', me.role)),
      h('button.link', { onclick: signOut }, 'Sign out'),
      themeToggle()));
}

function page(jobs, { job: name, tab }) {
  if (!name) return overview(jobs);
  const job = jobs.find((each) => each.name === name);
  return job ? jobPage(job, tab) : empty(`There is no job named ${name}.`, h('a', { href: '#/' }, 'See all jobs'));
}

export function shell() {
  const feed = watch('jobs', { every: 1_000, onData: record });
  const jobs = feed.data ?? [];
  const place = route();
  const gone = Boolean(feed.error || silent(feed));
  session.me = watch('me', { every: 30_000, version: gone }).data;
  // A tab in the background polls seldom, so its numbers can be old though the daemon is well.
  session.lost = gone || (!document.hidden && Date.now() - feed.at > FRESH_MILLIS);
  const needy = jobs.filter((job) => needs(job).length).length;
  document.title = `${gone ? 'No answer · ' : needy ? `(${needy}) ` : ''}${place.job ? `${place.job} · ` : ''}Tandem`;
  return h('div.shell',
    sidebar(jobs, place.job),
    h('div.content',
      gone && alarm(feed),
      h(session.lost ? 'main.page.stale' : 'main.page', { key: place.job },
        feed.data && session.me ? page(jobs, place) : !gone && empty('Loading…'))));
}

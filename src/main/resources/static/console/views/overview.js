// All jobs, with those that need a person first.

import { latest, sparkline } from '../chart.js';
import { h } from '../dom.js';
import { arrow, counted, moment, number } from '../format.js';
import { needs, standing } from '../health.js';
import { samples } from '../series.js';
import { link, session } from '../state.js';
import { badge, empty, facts, paged } from '../widgets.js';
import { copyProgress, LAG, RATE } from './flow.js';
import { kindOf, needList } from './job.js';
import { runFacts } from './runs.js';

const ORDER = ['bad', 'warn'];

function rank(job) {
  const place = ORDER.indexOf(needs(job)[0]?.tone);
  return place < 0 ? ORDER.length : place;
}

function directionRow(job, direction, place) {
  const history = samples(job, direction);
  return [
    h(`div.way.way-${place}`,
      h('strong', arrow(direction)),
      sparkline(history, RATE),
      facts([['Throughput', latest(history, RATE)], ['Lag', latest(history, LAG)]])),
    direction.waitingFor && !direction.paused && h('p.quiet', `Waiting for ${direction.waitingFor}`),
    copyProgress(direction),
  ];
}

function jobCard(job) {
  const { tone, label } = standing(job);
  return h(`section.card.job.${tone}`, { key: job.name },
    h('div.summary',
      h('div.title', h('h2', h('a', { href: link(job.name) }, job.name)), badge({ tone, label })),
      h('p.quiet', kindOf(job)),
      needList(job)),
    h('div.ways',
      job.directions.map((direction, place) => directionRow(job, direction, place)),
      job.run && facts(runFacts(job.run)),
      job.timing?.nextRun && h('p.quiet', `Next run at ${moment(job.timing.nextRun)} UTC`)));
}

function headline(jobs) {
  const needy = jobs.filter((job) => needs(job).length).length;
  if (session.lost) return 'The state of the jobs is unknown';
  return needy ? `${number(needy)} of ${counted(jobs.length, 'job')} ${needy === 1 ? 'needs' : 'need'} attention` : 'No job needs attention';
}

export function overview(jobs) {
  return [
    h('header.heading', h('div', h('h1', headline(jobs)), h('p.quiet', `Tandem ${session.me.version} · times are UTC`))),
    jobs.length
      ? paged('jobs', jobs.toSorted((one, other) => rank(one) - rank(other)), (some) => some.map(jobCard))
      : empty('There are no jobs.', 'Add one under jobs in tandem.yml.'),
  ];
}

// A replicate job's directions: how fast they go, and what they wait for.

import { action } from '../actions.js';
import { call, jobPath } from '../api.js';
import { chart } from '../chart.js';
import { h } from '../dom.js';
import { watch } from '../feeds.js';
import { arrow, bytes, compact, counted, duration, number, sum } from '../format.js';
import { budgetName, tablesIn } from '../health.js';
import { samples } from '../series.js';
import { link, session } from '../state.js';
import { badge, bar, empty, facts, loaded, panel } from '../widgets.js';
import { entries } from './info.js';
import { ddlReport } from './reports.js';

export const LAG = { title: 'Lag', field: 'lag', least: 0.1, print: duration, tick: duration };
export const RATE = { title: 'Throughput', field: 'rate', least: 10, print: (rate) => `${number(rate)} rows/s`, tick: compact };

/** The status gives no table's size, so each table weighs the same. */
export function copyProgress(direction) {
  const copying = tablesIn(direction, 'copying');
  const all = direction.liveTables + copying.length;
  return copying.length > 0 && h('div.meter.copy',
    h('span', `Copying ${counted(copying.length, 'table')}`),
    h('span.quiet', `${number(direction.liveTables)} of ${number(all)} live · ${counted(direction.rowsCopied, 'row')} copied`),
    bar(direction.liveTables + sum(copying, (table) => table.percentCopied / 100), all, 'Copy'));
}

function directionCard(job, direction, place) {
  const { source, paused, waitingFor } = direction;
  const history = samples(job, direction);
  const flowing = job.state === 'running' && !session.lost;
  const toggle = async () => {
    await call('POST', jobPath(job.name, paused ? 'resume' : 'pause', { from: source }));
    return `${arrow(direction)} is ${paused ? 'resumed' : 'paused'}.`;
  };
  const button = action(paused ? 'Resume' : 'Pause', `flow ${job.name} ${source}`, toggle, paused ? 'primary' : 'plain');
  // One element under both labels, so that it keeps the focus.
  button.key = 'toggle';
  return h(`section.card.direction.way-${place}`, { key: source, 'aria-label': arrow(direction) },
    h('header',
      h('div.title', h('h2', arrow(direction)), paused && badge({ tone: 'warn', label: 'Paused' })),
      button),
    chart(`${source} rate`, history, RATE),
    chart(`${source} lag`, history, LAG),
    waitingFor ? h('p.waiting.warn', `Waiting for ${waitingFor}`) : h('p.waiting', flowing && 'Not waiting'),
    copyProgress(direction),
    facts([
      ['Live tables', number(direction.liveTables)],
      ['Rows applied', number(direction.rowsApplied)],
      ['Rows copied', number(direction.rowsCopied)],
      ['Lost conflicts', number(direction.writesLost)],
    ]));
}

function budget(usage) {
  const full = usage.secondsToFull == null ? '' : ` · full in ${duration(usage.secondsToFull)}`;
  return h('div.meter', { key: usage.of },
    h('span', budgetName(usage)),
    h('span.quiet', `${bytes(usage.bytes)} of ${bytes(usage.budget)}${full}`),
    bar(usage.bytes, usage.budget, budgetName(usage), usage.halfUsed ? 'warn' : 'busy'));
}

export function flowTab(job) {
  return [
    job.mismatch && panel('Definitions that keep the job from starting', null, ddlReport(job.mismatch)),
    job.directions.length
      ? h('div.columns', job.directions.map((direction, place) => directionCard(job, direction, place)))
      : h('section.card', empty('Nothing is known to flow.', job.problem || `The job is ${job.state}.`)),
    h('div.columns.below',
      panel('Latest entries', h('a', { href: link(job.name, 'info') }, 'See all'),
        loaded(watch(jobPath(job.name, 'info', { limit: 4 })), (lines) => entries(lines.toReversed()))),
      job.budgets.length > 0 && panel('Budgets', null, job.budgets.map(budget))),
  ];
}

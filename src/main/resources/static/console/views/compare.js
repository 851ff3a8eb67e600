// Starting comparisons, and those that the daemon remembers.

import { action } from '../actions.js';
import { call, jobPath } from '../api.js';
import { h } from '../dom.js';
import { watch } from '../feeds.js';
import { counted, moment, number, took } from '../format.js';
import { choice } from '../state.js';
import { bar, empty, loaded, panel, remarks, stateBadge } from '../widgets.js';
import { dataReport, ddlReport } from './reports.js';

function underWay({ id, progress: { activity, rows, expectedRows } }) {
  const stop = async () => {
    await call('DELETE', `comparisons/${encodeURIComponent(id)}`);
  };
  return h('div.task', { key: id },
    h('div.origin', h('div.title', stateBadge('running'), activity), action('Stop', id, stop)),
    h('div.meter', h('span.quiet', `${number(rows)} of about ${counted(expectedRows, 'row')}`), bar(rows, expectedRows, 'Comparison')));
}

function ended({ id, problem, report, sync }, newest) {
  const [open, setOpen] = choice(id, newest);
  if (problem) return h('div.task', { key: id }, h('div.origin', h('div.title', stateBadge('failed'), problem.message)));
  const shown = report ?? sync.after ?? sync.before;
  const what = sync ? `${sync.executed ? 'After a sync' : 'Preview of a sync'} of ${sync.to} from ${sync.from}` : `${shown.source.name} and ${shown.target.name}`;
  return h('div.task', { key: id },
    h('div.origin',
      h('div.title', stateBadge(shown.verdict), h('strong', what),
        h('span.quiet', `${moment(shown.started)} · took ${took(shown.started, shown.ended)}`, shown.share && ` · share ${shown.share}`)),
      h('button.link', { 'aria-expanded': String(open), onclick: () => setOpen(!open) }, open ? 'Hide' : 'Details')),
    open && [sync && remarks(`${id} sync`, 'warn', sync.tables.flatMap((table) => table.problems)), dataReport(id, shown)]);
}

function rowsPanel(job) {
  const path = jobPath(job.name, 'comparisons');
  // The answer holds whole reports, so it is only asked for often while one is due.
  const feed = watch(path, { every: 15_000 });
  if (feed.data?.some((task) => !task.ended)) watch(path, { every: 1_000 });
  const start = async () => {
    await call('POST', jobPath(job.name, 'compare/data', { resume: 'false' }));
  };
  return panel('Rows', action('Compare rows', `compare ${job.name}`, start, 'primary'), loaded(feed, (tasks) => (tasks.length
    ? tasks.map((task, place) => (task.ended ? ended(task, place === 0) : underWay(task)))
    : empty('No comparison since the daemon started.', 'A comparison reads every row on both nodes, and changes none.'))));
}

function definitionsPanel(job) {
  const [asked, ask] = choice('definitions', 0);
  const feed = asked > 0 && watch(jobPath(job.name, 'compare/ddl'), { every: Infinity, version: asked });
  return panel('Definitions',
    [feed.at && h('span.quiet', moment(feed.at)), h('button', { onclick: () => ask(asked + 1) }, 'Compare definitions')],
    feed ? loaded(feed, ddlReport) : empty('Not compared yet.', 'Each difference comes with the statement that ends it.'));
}

export const compareTab = (job) => [rowsPanel(job), definitionsPanel(job)];

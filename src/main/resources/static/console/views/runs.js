// The runs of a copy or compare job.

import { jobPath } from '../api.js';
import { h } from '../dom.js';
import { watch } from '../feeds.js';
import { counted, moment, number, sum, took } from '../format.js';
import { badge, bar, clipped, empty, facts, loaded, paged, panel, remarks, search, stateBadge, table } from '../widgets.js';
import { dataReport, ddlReport } from './reports.js';

const rowsOf = (run) => (run.data ? sum(run.data.tables, (each) => each.source.rows) : sum(run.tables, (each) => each.rows));

export function runFacts(run) {
  return [
    [`Run ${run.number} started`, moment(run.started)],
    ['Time', run.ended || run.state === 'running' ? took(run.started, run.ended) : '–'],
    ['Tables', number((run.data ?? run).tables.length)],
    ['Rows', number(rowsOf(run))],
  ];
}

function tableRow({ source, target, action, method, state, rows, expectedRows }) {
  const all = state === 'done' || state === 'staged';
  return h('tr', { key: source },
    h('td', h('code', source === target ? source : `${source} → ${target}`)),
    h('td', state === 'waiting' ? badge({ tone: 'idle', label: 'Waiting' }) : stateBadge(state)),
    h('td', `${action}, ${method}`),
    h('td', h('div.share', bar(all ? 1 : rows, all ? 1 : expectedRows, source, all ? 'good' : 'busy'), counted(rows, 'row'))));
}

function lastRun(run) {
  const [field, matches] = search('Filter tables');
  return panel('Last run', [run.tables.length > 0 && field, stateBadge(run.state)],
    facts(runFacts(run)),
    remarks('errors', 'bad', [run.problem, ...run.errors].filter(Boolean)),
    remarks('notes', 'idle', run.notes),
    run.tables.length > 0 && paged('tables', run.tables.filter((each) => matches(each.source, each.target, each.state)),
      (some) => table(['Table', 'State', 'How', 'Copied'], some.map(tableRow))),
    run.ddl?.differences.length > 0 && ddlReport(run.ddl),
    run.data && dataReport('run', run.data));
}

export function runsTab(job) {
  const feed = watch(jobPath(job.name, 'runs'), { every: 30_000, version: `${job.run?.number} ${job.run?.state}` });
  return [
    job.timing && h('p.quiet', job.timing.nextRun ? `Next run at ${moment(job.timing.nextRun)} UTC` : 'No daemon keeps the schedule.'),
    job.run ? lastRun(job.run) : h('section.card', empty('No run is known.', job.problem)),
    job.run && panel('Recent runs', null, loaded(feed, (runs) => table(['Run', 'State', 'Started', 'Time', 'Rows', 'Problem'],
      runs.toSorted((one, other) => other.number - one.number).map((run) => h('tr', { key: run.number },
        h('td', run.number),
        h('td', stateBadge(run.data?.verdict ?? run.state)),
        h('td', moment(run.started)),
        h('td', run.ended && took(run.started, run.ended)),
        h('td', number(rowsOf(run))),
        h('td', clipped(run.problem || run.errors.join('; ')))))))),
  ];
}

// One job: what it needs, and its tabs.

import { h } from '../dom.js';
import { compact, sum } from '../format.js';
import { needs, openEvents, parkedRows, standing } from '../health.js';
import { link } from '../state.js';
import { badge } from '../widgets.js';
import { compareTab } from './compare.js';
import { conflictsTab } from './conflicts.js';
import { ddlTab } from './ddl.js';
import { flowTab } from './flow.js';
import { infoTab } from './info.js';
import { runsTab } from './runs.js';
import { tablesTab } from './tables.js';

const EVERY_JOB = [{ id: 'compare', label: 'Compare', draw: compareTab }, { id: 'info', label: 'Info file', draw: infoTab }];
const RUNS = [{ id: '', label: 'Runs', draw: runsTab }, ...EVERY_JOB];
const REPLICATES = [
  { id: '', label: 'Flow', draw: flowTab },
  { id: 'tables', label: 'Tables', draw: tablesTab, count: (job) => sum(job.directions, (each) => each.tables.length) },
  { id: 'ddl', label: 'DDL', draw: ddlTab, count: openEvents },
  { id: 'conflicts', label: 'Conflicts', draw: conflictsTab, count: parkedRows },
  ...EVERY_JOB,
];

export function kindOf(job) {
  const [first, second] = job.directions;
  return [
    first ? `${second ? 'Two' : 'One'}-way replication` : { replicate: 'Replication', copy: 'Copy', compare: 'Comparison' }[job.kind],
    first && `${first.source} ${second ? '⇄' : '→'} ${first.target}`,
    job.timing?.schedule,
    job.daemon && `on daemon ${job.daemon}`,
  ].filter(Boolean).join(' · ');
}

export function needList(job) {
  const all = needs(job);
  return all.length > 0 && h('ul.needs', all.map(({ tone, text, tab }) =>
    h('li', h(`a.need.${tone}`, { href: link(job.name, tab) }, text))));
}

export function jobPage(job, wanted) {
  const tabs = job.kind === 'replicate' ? REPLICATES : RUNS;
  const current = tabs.find((tab) => tab.id === wanted) ?? tabs[0];
  return [
    h('header.heading',
      h('div', h('div.title', h('h1', job.name), badge(standing(job))), h('p.quiet', kindOf(job))),
      needList(job)),
    h('nav.tabs', { 'aria-label': 'Parts of the job' }, tabs.map((tab) => {
      const count = tab.count?.(job);
      return h('a', { href: link(job.name, tab.id), 'aria-current': tab === current && 'page' },
        tab.label, count > 0 && h('span.count', compact(count)));
    })),
    h('div.tab', { key: current.id }, current.draw(job)),
  ];
}

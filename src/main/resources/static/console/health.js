// Whether a job needs a person, and for what.

import { arrow, counted, duration, sum, words } from './format.js';
import { session } from './state.js';

const LATE_SECONDS = 60;
const STATES = { failed: 'bad', standby: 'bad', retrying: 'warn', stopped: 'warn' };

export const openEvents = (job) => sum(job.directions, (each) => each.heldEvents + each.failedEvents);
export const parkedRows = (job) => sum(job.directions, (each) => each.parkedRows);
export const tablesIn = (direction, state) => direction.tables.filter((table) => table.state === state);
export const budgetName = (usage) => (usage.of === 'scratch files' ? 'Scratch files' : `Log kept on ${usage.of}`);

const COUNTS = [
  ['bad', 'row', 'parked on', 'conflicts', (each) => each.parkedRows],
  ['bad', 'table', 'out of sync on', 'tables', (each) => tablesIn(each, 'out-of-sync').length],
  ['bad', 'DDL event', 'failed on', 'ddl', (each) => each.failedEvents],
  ['warn', 'DDL event', 'held for', 'ddl', (each) => each.heldEvents],
  // The status lists a live table only if DDL for it was not applied.
  ['warn', 'table', 'missing DDL on', 'tables', (each) => tablesIn(each, 'live').length],
];

function ofCounts(directions) {
  return COUNTS.map(([tone, noun, what, tab, count]) => {
    const hit = directions.filter(count);
    // Both directions often name the same table.
    const total = noun === 'table' && hit.length > 1 ? 'Tables' : counted(sum(hit, count), noun);
    return hit.length && [tone, `${total} ${what} ${hit.map((each) => each.target).sort().join(' and ')}`, tab];
  });
}

function ofDirection(direction) {
  const { paused, lagSeconds } = direction;
  return (paused || lagSeconds > LATE_SECONDS) && ['warn', `${arrow(direction)} is ${paused ? 'paused' : `${duration(lagSeconds)} behind`}`, ''];
}

function ofRun({ errors, data, ddl }) {
  return [
    errors.length && ['bad', `${counted(errors.length, 'statement')} failed in the last run`, ''],
    data?.verdict === 'different' && ['bad', 'The last run found rows that differ', ''],
    data?.verdict === 'inconclusive' && ['warn', 'The last run left rows unchecked', ''],
    ddl?.differences.length && ['warn', 'The last run found definitions that differ', ''],
  ];
}

/** Each {tone, text, tab}, the gravest first. */
export function needs(job) {
  const state = job.state === 'standby' ? 'No word from the daemon that has it' : words(job.state);
  return [
    STATES[job.state] && [STATES[job.state], job.problem ? `${state}: ${job.problem}` : state, 'info'],
    ...ofCounts(job.directions),
    ...job.directions.map(ofDirection),
    ...(job.run ? ofRun(job.run) : []),
    ...job.budgets.map((usage) => usage.halfUsed && ['warn', `${budgetName(usage)}: over half of the budget is used`, '']),
    job.timing?.overdueSeconds > LATE_SECONDS && ['warn', `A run is overdue by ${duration(job.timing.overdueSeconds)}`, ''],
  ].filter(Boolean)
    .map(([tone, text, tab]) => ({ tone, text, tab }))
    .sort((one, other) => (other.tone === 'bad') - (one.tone === 'bad'));
}

/** The job in a word or two: {tone, label}. */
export function standing(job) {
  if (session.lost) return { tone: 'idle', label: 'Unknown' };
  const [gravest] = needs(job);
  if (gravest) return { tone: gravest.tone, label: STATES[job.state] ? words(job.state) : 'Needs attention' };
  if (job.directions.some((each) => tablesIn(each, 'copying').length)) return { tone: 'busy', label: 'Copying' };
  if (job.state === 'running' && job.kind === 'replicate') return { tone: 'good', label: 'Streaming' };
  return { tone: { done: 'good', ready: 'idle' }[job.state] ?? 'busy', label: words(job.state) };
}

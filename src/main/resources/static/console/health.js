// Whether a job needs a person, and for what.

import { arrow, counted, duration, sum, words } from './format.js';
import { session } from './state.js';

const LATE_SECONDS = 60;
const STATES = { failed: 'bad', standby: 'bad', retrying: 'warn', stopped: 'warn' };

export const openEvents = (job) => sum(job.directions, (each) => each.heldEvents + each.failedEvents);
export const parkedRows = (job) => sum(job.directions, (each) => each.parkedRows);
export const tablesIn = (direction, state) => direction.tables.filter((table) => table.state === state);
export const budgetName = (usage) => (usage.of === 'scratch files' ? 'Scratch files' : `Log kept on ${usage.of}`);

function ofDirection(direction) {
  const { target, parkedRows: parked, failedEvents, heldEvents, lagSeconds } = direction;
  const outOfSync = tablesIn(direction, 'out-of-sync').length;
  const drifted = tablesIn(direction, 'live').length;
  return [
    parked && ['bad', `${counted(parked, 'row')} parked on ${target}`, 'conflicts'],
    outOfSync && ['bad', `${counted(outOfSync, 'table')} out of sync on ${target}`, 'tables'],
    failedEvents && ['bad', `${counted(failedEvents, 'DDL event')} failed on ${target}`, 'ddl'],
    heldEvents && ['warn', `${counted(heldEvents, 'DDL event')} held for ${target}`, 'ddl'],
    drifted && ['warn', `${counted(drifted, 'table')} on ${target} without some DDL`, 'tables'],
    direction.paused && ['warn', `${arrow(direction)} is paused`, ''],
    !direction.paused && lagSeconds > LATE_SECONDS && ['warn', `${arrow(direction)} is ${duration(lagSeconds)} behind`, ''],
  ];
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
    ...job.directions.flatMap(ofDirection),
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

// The DDL timeline, one entry for each statement, and the decisions on open events.

import { action, confirmed } from '../actions.js';
import { call, jobPath } from '../api.js';
import { h } from '../dom.js';
import { watch } from '../feeds.js';
import { arrow, clock, counted, moment, words } from '../format.js';
import { openEvents } from '../health.js';
import { choice } from '../state.js';
import { clipped, empty, loaded, more, paged, panel, search, stateBadge, toneOf } from '../widgets.js';

const STEP = 500;
const VERBS = {
  approve: ['held', 'stopped'],
  retry: ['held', 'stopped', 'failed'],
  skip: ['held', 'stopped', 'failed', 'waiting'],
};

const transactionOf = (event) => event.id.slice(0, event.id.lastIndexOf('.'));

/** A statement's events share its transaction and its time. The oldest comes first. */
function statements(events) {
  return [...Map.groupBy(events, (event) => `${transactionOf(event)} ${event.time}`)]
    .map(([key, members]) => ({ key, members }))
    .sort((one, other) => new Date(one.members[0].time) - new Date(other.members[0].time));
}

function agreed(verb, events) {
  const list = h('ul', events.map((event) => h('li', h('code', event.text))));
  const what = counted(events.length, 'event');
  if (verb === 'skip') {
    return confirmed(`Skip ${what}?`, 'Skip', list,
      h('p', `This is never applied on ${events[0].target}. A table whose rows then no longer fit goes out of sync.`));
  }
  return verb !== 'approve' || !events.some((event) => /^(DROP|TRUNCATE)_/.test(event.type))
    || confirmed(`Approve ${what}?`, 'Approve', list, h('p', `What this removes on ${events[0].target} cannot be brought back.`));
}

async function decide(job, verb, events, open) {
  if (!await agreed(verb, events)) return null;
  // Hundreds of ids would not fit in a URL, and a transaction's stands for them all.
  const transaction = transactionOf(events[0]);
  const whole = events.length > 1 && open.filter((event) => event.id.startsWith(`${transaction}.`)).length === events.length;
  const decided = await call('POST', jobPath(job.name, `ddl/${verb}`, { id: whole ? transaction : events.map((event) => event.id) }));
  const stuck = decided.find((event) => VERBS.skip.includes(event.outcome));
  if (stuck) throw new Error(`${stuck.text}: ${stuck.outcome}${stuck.reason && `, ${stuck.reason}`}`);
  return [...Map.groupBy(decided, (event) => event.outcome)]
    .map(([outcome, some]) => `${counted(some.length, 'event')} ${outcome}.`).join(' ');
}

function buttons(job, events, open, small) {
  return h('div.tools', Object.entries(VERBS).map(([verb, outcomes]) => {
    const chosen = events.filter((event) => outcomes.includes(event.outcome));
    return chosen.length > 0 && action(words(verb), `ddl ${job.name}`, () => decide(job, verb, chosen, open),
      small ? 'small' : verb === 'approve' ? 'primary' : 'plain');
  }));
}

function detail(event) {
  const attributes = (all = {}) => Object.entries(all).map(([name, text]) => `${name}: ${text}`).join(', ');
  return [attributes(event.attributes), ...(event.members ?? []).map((member) => `${member.name} (${attributes(member.attributes)})`)]
    .filter(Boolean).join('; ');
}

function statement(job, { key, members }, open) {
  const [first] = members;
  const tones = members.map((event) => toneOf(event.outcome));
  return h(`li.statement.${['bad', 'warn', 'busy', 'good'].find((tone) => tones.includes(tone)) ?? 'idle'}`, { key },
    h('time', { datetime: first.time }, h('strong', clock(first.time)), h('span', moment(first.time).slice(0, 10))),
    h('div.body',
      h('div.origin',
        h('p', h('strong', arrow(first)), h('span.quiet', first.author && ` · by ${first.author}`, ` · ${counted(members.length, 'event')}`)),
        open && buttons(job, members, open, false)),
      paged(key, members, (some) => h('ul.events', some.map((event) => h('li.event', { key: event.id },
        stateBadge(event.outcome),
        h('div.what',
          h('code', clipped(event.text)),
          event.reason && h('p.reason', 'Reason: ', clipped(event.reason)),
          h('p.quiet', clipped(detail(event))),
          event.sql.map((sql) => h('pre', clipped(sql)))),
        h('code.id', event.id),
        open && members.length > 1 && buttons(job, [event], open, true)))), 10)));
}

function timeline(name, job, groups, open) {
  return paged(name, groups, (some) => h('ol.timeline', some.map((group) => statement(job, group, open))), 25);
}

export function ddlTab(job) {
  const version = `${job.state} ${openEvents(job)}`;
  const [limit, setLimit] = choice('limit', STEP);
  const [field, matches] = search('Filter by table, type or author');
  const open = watch(jobPath(job.name, 'ddl/events'), { version });
  const history = watch(jobPath(job.name, 'ddl/history', { limit }), { version, name: `history ${job.name}` });
  return [
    panel('Waiting for a decision', null, loaded(open, (events) =>
      (events.length ? timeline('open', job, statements(events), events) : empty('No event is held or has failed.')))),
    panel('History', field, loaded(history, ({ events }) => {
      const groups = statements(events).reverse()
        .filter(({ members }) => members.some((event) => matches(event.text, event.type, event.author, event.outcome, event.id)));
      return [
        groups.length ? timeline('past', job, groups) : empty(events.length ? 'No statement matches.' : 'There has been no DDL yet.'),
        events.length >= limit && more(`Only the newest ${counted(limit, 'event')} are loaded`, () => setLimit(limit + STEP)),
      ];
    })),
  ];
}

// The info file, newest entry first.

import { jobPath } from '../api.js';
import { h } from '../dom.js';
import { watch } from '../feeds.js';
import { moment, number } from '../format.js';
import { choice } from '../state.js';
import { badge, clipped, empty, loaded, more, paged, search, segments, select } from '../widgets.js';

const FIRST = 1_000;
const MOST = 100_000;
const TONES = { I: 'idle', W: 'warn', E: 'bad' };
const SEVERITIES = { All: 'IWE', 'Warnings and errors': 'WE', Errors: 'E' };

export function entries(lines) {
  return h('ol.entries', lines.map((line) => h('li', { key: `${line.time} ${line.code}` },
    h('time.quiet', { datetime: line.time, title: line.time }, moment(line.time)),
    badge({ tone: TONES[line.code.at(-1)], label: line.code }),
    h('span.quiet.where', line.direction.replace('->', '→')),
    h('span.text', clipped(line.text)))));
}

export function infoTab(job) {
  const [limit, setLimit] = choice('limit', FIRST);
  // The daemon filters by code, which also finds entries that are older than those loaded.
  const [code] = choice('Any code', '');
  const feed = watch(jobPath(job.name, 'info', { limit, code }), { every: 3_000 * limit / FIRST, name: `info ${job.name}` });
  const seen = (field, others = []) => [...new Set([...others, ...(feed.data ?? []).map((line) => line[field])])].sort();
  const [severities, severity] = segments('Severity', Object.keys(SEVERITIES));
  const [groups, group] = select('Any group', seen('group'));
  const [directions, direction] = select('Any direction', seen('direction'));
  const [codes] = select('Any code', seen('code', Object.keys(job.infoEntries)));
  const [field, matches] = search('Filter entries');
  return [
    h('div.toolbar', severities, groups, directions, codes, field),
    h('section.card', loaded(feed, (lines) => {
      const found = lines.filter((line) => SEVERITIES[severity].includes(line.code.at(-1))
        && (!group || line.group === group)
        && (!direction || line.direction === direction)
        && matches(line.text, line.code)).reverse();
      return [
        found.length ? paged('entries', found, entries, 100) : empty('No entry matches.'),
        lines.length >= limit && limit < MOST
          && more(`Only the newest ${number(limit)} entries are loaded`, () => setLimit(Math.min(MOST, limit * 5))),
      ];
    })),
  ];
}

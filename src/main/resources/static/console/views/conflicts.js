// Conflict records, with the versions of a row side by side.

import { action, confirmed } from '../actions.js';
import { call, jobPath } from '../api.js';
import { h } from '../dom.js';
import { watch } from '../feeds.js';
import { counted, moment, tableName } from '../format.js';
import { parkedRows } from '../health.js';
import { choice } from '../state.js';
import { absent, clipped, empty, loaded, more, search, segments, stateBadge, table, value } from '../widgets.js';

const STEP = 20;

const keeperOf = (record) => record.id.slice(0, record.id.lastIndexOf('.'));
const keyText = (place) => Object.entries(place.key).map(([column, text]) => `${column} = ${text ?? 'NULL'}`).join(', ');
const cell = (row, column) => (row && Object.hasOwn(row, column) ? row[column] : undefined);

function versions(record) {
  const overwritten = record.state === 'overwritten';
  const rivals = record.rivals.filter((rival) => rival.row);
  return [
    { title: overwritten ? 'Before' : `${record.operation} on ${record.writtenOn}`, row: record.row },
    (record.keptRow || !rivals.length) && { title: overwritten ? 'After' : `On ${keeperOf(record)}`, row: record.keptRow },
    ...rivals.map((rival) => ({
      title: `In its way on ${keeperOf(record)}: ${tableName(rival.place.table)}`,
      row: rival.row,
    })),
  ].filter(Boolean);
}

function sideBySide(record) {
  const sides = versions(record);
  const columns = [...new Set(sides.flatMap(({ row }) => Object.keys(row ?? {})))];
  return h('div.sides', table(['Column', ...sides.map((side) => side.title)], columns.map((column) => {
    const cells = sides.map(({ row }) => cell(row, column));
    const differs = new Set(cells.filter((text) => text !== undefined)).size > 1;
    return h(differs ? 'tr.differs' : 'tr',
      h('th', { scope: 'row' }, h('code', column), differs && h('span.sign', { title: 'differs' }, '≠')),
      cells.map((text, place) => h('td', text === undefined ? absent(sides[place].row ? 'not recorded' : 'no row') : value(text))));
  })));
}

async function settle(job, record, verb, keep) {
  const verdicts = await call('POST', jobPath(job.name, `conflicts/${verb}`, { id: record.id, keep }));
  const refused = verdicts.find((verdict) => verdict.objection);
  if (refused) throw new Error(`Still parked, since the rows of ${refused.kept} do not go in: ${refused.objection}`);
  return verdicts.map((verdict) => `${counted(verdict.conflicts.length, 'record')} resolved, with the rows of ${verdict.kept}.`).join(' ');
}

async function resolve(job, record, keep, loser) {
  const tangled = await call('GET', jobPath(job.name, `conflicts/${encodeURIComponent(record.id)}`));
  const rows = new Set(tangled.flatMap((each) => [each, ...each.rivals]).map(({ place }) => `${tableName(place.table)}: ${keyText(place)}`));
  return await confirmed(`Keep the rows of ${keep}?`, `Keep ${keep}`,
    h('p', `On ${loser}, these rows are overwritten or deleted to match ${keep}:`),
    h('ul', [...rows].map((row) => h('li', h('code', row))))) && settle(job, record, 'resolve', keep);
}

function recordCard(job, record) {
  const nodes = [record.writtenOn, keeperOf(record)].sort();
  const subject = `conflicts ${job.name}`;
  return h('section.card.conflict', { key: record.id },
    h('header',
      h('div.title', stateBadge(record.state), h('h2', h('code', tableName(record.place.table))), h('code.quiet', clipped(keyText(record.place)))),
      record.state === 'parked' && h('div.tools',
        nodes.map((node, place) => action(`Keep ${node}`, subject, () => resolve(job, record, node, nodes[1 - place]))),
        action('Retry', subject, () => settle(job, record, 'retry')))),
    h('p.why', clipped(record.reason.replace(/^parked: /, ''))),
    sideBySide(record),
    h('p.quiet.foot', record.id, record.writtenAt && ` · written ${moment(record.writtenAt)}`, ` · recorded ${moment(record.recordedAt)}`));
}

export function conflictsTab(job) {
  const [switcher, shown] = segments('Records', ['Parked', 'All records']);
  const [field, matches] = search('Filter by table or key');
  const [limit, setLimit] = choice('limit', STEP);
  const all = shown !== 'Parked';
  const feed = watch(jobPath(job.name, 'conflicts', { all, limit }), { version: parkedRows(job), name: `conflicts ${job.name} ${all}` });
  return [
    h('div.toolbar', switcher, field),
    loaded(feed, (records) => {
      const found = records.filter((record) => matches(tableName(record.place.table), keyText(record.place), record.id));
      const none = all ? 'There has been no conflict.' : 'No row is parked.';
      return [
        found.length ? found.map((record) => recordCard(job, record)) : h('section.card', empty(records.length ? 'No record matches.' : none)),
        records.length >= limit && more(`Only the newest ${counted(limit, 'record')} are loaded`, () => setLimit(limit * 2)),
      ];
    }),
  ];
}

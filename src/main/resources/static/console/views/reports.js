// The results of comparing rows, and of comparing definitions.

import { h } from '../dom.js';
import { counted, number } from '../format.js';
import { choice } from '../state.js';
import { absent, clipped, empty, facts, paged, remarks, stateBadge, table, value } from '../widgets.js';

const VERDICTS = ['different', 'inconclusive', 'equal'];

function keptRows(name, report, { columns, rows }) {
  const line = (row, node, values) => h('tr',
    h('td', node === report.source && stateBadge(row.outcome)),
    h('th', { scope: 'row' }, node.name),
    values
      ? values.map((text, place) => h(row.differing.includes(columns[place]) ? 'td.differs' : 'td', value(text)))
      : h('td', { colspan: columns.length || 1 }, absent(row.source || row.target ? 'no row' : 'values left out')));
  return paged(name, rows, (some) => h('div.kept', table(['', 'Node', ...columns],
    some.map((row) => [line(row, report.source, row.source), line(row, report.target, row.target)]))), 10);
}

function tableRows(id, report, entry, first) {
  const { source, target, counts, rows, problems, notes } = entry;
  const name = source.name === target.name ? source.name : `${source.name} → ${target.name}`;
  const key = `${id} ${name}`;
  const [open, setOpen] = choice(key, first);
  const detailed = rows.length + problems.length + notes.length > 0;
  return [
    h('tr', { key },
      h('td', h('code', name)),
      h('td', stateBadge(entry.verdict)),
      [counts.equal, counts.different, counts.onlyInSource, counts.onlyInTarget, counts.unchecked].map((count) =>
        h(count ? 'td' : 'td.quiet', number(count))),
      h('td', detailed && h('button.link', { 'aria-expanded': String(open), onclick: () => setOpen(!open) }, open ? 'Hide' : 'Details'))),
    detailed && open && h('tr.details', { key }, h('td', { colspan: 8 },
      remarks(`${key} problems`, 'warn', problems),
      remarks(`${key} notes`, 'idle', notes),
      rows.length > 0 && keptRows(key, report, entry))),
  ];
}

export function dataReport(id, report) {
  const { source, target, counts } = report;
  const tables = report.tables.toSorted((one, other) => VERDICTS.indexOf(one.verdict) - VERDICTS.indexOf(other.verdict));
  const only = [`Only on ${source.name}`, `Only on ${target.name}`];
  return [
    facts([
      ['Equal', counts.equal], ['Different', counts.different], [only[0], counts.onlyInSource], [only[1], counts.onlyInTarget],
      ['Unchecked', counts.unchecked], ['In flight', counts.inFlight], ['Tolerated', counts.tolerated],
    ].map(([name, count]) => [name, number(count)])),
    remarks(`${id} problems`, 'warn', report.problems),
    remarks(`${id} notes`, 'idle', report.notes),
    paged(id, tables, (some) => table(['Table', 'Verdict', 'Equal', 'Different', ...only, 'Unchecked', ''],
      some.map((entry, place) => tableRows(id, report, entry, place === 0)))),
  ];
}

export function ddlReport({ source, target, differences, skipped, tablesCompared }) {
  return [
    differences.length
      ? paged('definitions', differences, (some) => table(['Table', 'What', `On ${source}`, `On ${target}`, `To run on ${target}`],
        some.map((entry) => h('tr',
          h('td', h('code', entry.table)),
          h('td', entry.aspect),
          [entry.onSource, entry.onTarget].map((text) => h('td', h('code', clipped(text)))),
          h('td', entry.fix.length ? entry.fix.map((sql) => h('pre', clipped(`${sql};`))) : 'Create the table anew.')))))
      : empty(`No difference in ${counted(tablesCompared, 'table')}.`),
    remarks('skipped', 'warn', skipped.map((name) => `Skipped ${name}`)),
  ];
}

// The tables that are being copied, are held or are out of sync.

import { h } from '../dom.js';
import { arrow, counted } from '../format.js';
import { bar, clipped, empty, paged, panel, search, stateBadge, table } from '../widgets.js';
import { copyProgress } from './flow.js';

const ORDER = ['out-of-sync', 'held', 'live', 'copying'];

const byUrgency = (one, other) => ORDER.indexOf(one.state) - ORDER.indexOf(other.state) || other.percentCopied - one.percentCopied;

function row({ name, state, reason, percentCopied, rowsCopied }) {
  return h('tr', { key: name },
    h('td', h('code', name)),
    h('td', stateBadge(state)),
    h('td', clipped(reason)),
    h('td', state === 'copying' && h('div.share', bar(percentCopied, 100, name), `${percentCopied}% · ${counted(rowsCopied, 'row')}`)));
}

export function tablesTab(job) {
  const [field, matches] = search('Filter tables');
  if (!job.directions.length) return h('section.card', empty('Tables are listed while the job runs.'));
  return [
    h('div.toolbar', field),
    job.directions.map((direction) => {
      const tables = direction.tables.filter((each) => matches(each.name, each.state)).sort(byUrgency);
      return panel(arrow(direction), h('span.quiet', `${counted(direction.liveTables, 'table')} live`),
        copyProgress(direction),
        tables.length
          ? paged(direction.source, tables, (some) => table(['Table', 'State', 'Why', 'Copied'], some.map(row)))
          : empty(direction.tables.length ? 'No table matches.' : 'Every table is live.'));
    }),
  ];
}

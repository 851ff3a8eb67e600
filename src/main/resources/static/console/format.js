// Numbers and times as people read them. Times are UTC, as in the info file.

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export const number = (value) => WHOLE.format(value);
export const compact = (value) => COMPACT.format(value);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
export const sum = (items, part) => items.reduce((total, item) => total + part(item), 0);
export const words = (label) => label[0].toUpperCase() + label.slice(1).replaceAll('-', ' ');
export const clock = (time) => new Date(time).toISOString().slice(11, 19);
export const moment = (time) => `${new Date(time).toISOString().slice(0, 10)} ${clock(time)}`;
export const took = (from, until) => duration((new Date(until ?? Date.now()) - new Date(from)) / 1000);
export const tableName = ({ schema, name }) => (schema ? `${schema}.${name}` : name);
export const arrow = ({ source, target }) => `${source} → ${target}`;

export function duration(seconds) {
  if (seconds < 1) return `${number(Math.max(0, seconds) * 1000)} ms`;
  if (seconds < 120) return `${compact(seconds)} s`;
  if (seconds < 7200) return `${compact(seconds / 60)} min`;
  return seconds < 172_800 ? `${compact(seconds / 3600)} h` : `${compact(seconds / 86_400)} d`;
}

export function bytes(count) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, count)) / 10));
  return `${Number((count / 1024 ** power).toFixed(1))} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

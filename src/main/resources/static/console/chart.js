// A time series as SVG. The plot stretches to its box, and the labels are HTML so that they do not.

import { h, svg } from './dom.js';
import { clock, duration } from './format.js';
import { GAP, SPAN } from './series.js';
import { choice, session } from './state.js';

const SIZE = 100;
const SHORTEST = 60_000;

function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 3, 4, 6, 8, 10].find((step) => step * power >= value * 0.999);
}

/** Runs of samples with no unknown time between them. */
function stretches(samples, field) {
  const found = [];
  samples.forEach((sample, place) => {
    const before = samples[place - 1];
    if (sample[field] == null) return;
    if (before?.[field] == null || sample.time - before.time > GAP) found.push([]);
    found.at(-1).push(sample);
  });
  return found;
}

function scale(samples, { field, least }) {
  const newest = samples.at(-1)?.time;
  const end = session.lost || !(Date.now() - newest < GAP) ? Date.now() : newest;
  const span = Math.min(SPAN, Math.max(SHORTEST, end - (samples[0]?.time ?? end)));
  const top = roundUp(Math.max(least, ...samples.map((sample) => sample[field] ?? 0)));
  const x = (sample) => (SIZE * (1 - (end - sample.time) / span)).toFixed(2);
  return { end, span, top, x, point: (sample) => `${x(sample)},${(SIZE * (1 - sample[field] / top)).toFixed(2)}` };
}

function plot(samples, field, { x, point }, attributes, ...behind) {
  return svg('svg.plot', { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: 'none', ...attributes }, behind,
    stretches(samples, field).map((run) => {
      const line = `M${run.map(point).join('L')}`;
      return [svg('path.area', { d: `${line}V${SIZE}H${x(run[0])}Z` }), svg('path.line', { d: line })];
    }));
}

/** The newest value, or a dash where it is no longer known. */
export function latest(samples, { field, print }) {
  const sample = samples.at(-1);
  return session.lost || sample?.[field] == null || Date.now() - sample.time > GAP ? '–' : print(sample[field]);
}

export function sparkline(samples, measure) {
  return plot(samples, measure.field, scale(samples, measure), { 'aria-hidden': 'true' });
}

/** `measure` is {title, field, least, print, tick}; `least` keeps noise from filling the height. */
export function chart(name, samples, measure) {
  const { title, field, print, tick } = measure;
  const axes = scale(samples, measure);
  const [pointer, point] = choice(`pointer ${name}`, false);
  const known = samples.filter((sample) => sample[field] != null);
  const pointed = pointer !== false && known.find((sample) => axes.x(sample) >= pointer * SIZE - 1);
  const peak = known.length > 0 && `peak ${print(Math.max(...known.map((sample) => sample[field])))}`;
  return h(`figure.chart.${field}`,
    h('figcaption',
      h('span.label', title),
      h('strong', latest(samples, measure)),
      h('span.reading', pointed ? `${print(pointed[field])} at ${clock(pointed.time)}` : peak)),
    h('div.ticks', [axes.top, axes.top / 2, 0].map((value) => h('span', value ? tick(value) : '0'))),
    plot(samples, field, axes, {
      role: 'img',
      'aria-label': `${title} over time`,
      onpointermove: (event) => {
        const box = event.currentTarget.getBoundingClientRect();
        point((event.clientX - box.left) / box.width);
      },
      onpointerleave: () => point(false),
    },
    svg('path.grid', { d: [0, SIZE / 2, SIZE].map((y) => `M0,${y}H${SIZE}`).join('') }),
    pointed && svg('path.cursor', { d: `M${axes.x(pointed)},0V${SIZE}` })),
    h('div.times', h('span', `${duration(Math.round(axes.span / 1000))} ago`), h('span', 'now')));
}

// Lag and rates over the last minutes, from the polls of this page.

export const SPAN = 5 * 60_000;
/** Samples further apart than this are not joined, since nothing is known of the time between. */
export const GAP = 10_000;

/** An action polls out of turn, and a rate over so short a time would be noise. */
const CLOSEST = 500;

const histories = new Map();
const keyOf = (job, direction) => JSON.stringify([job.name, direction.source]);

export const samples = (job, direction) => histories.get(keyOf(job, direction)) ?? [];

function rate(before, now) {
  // The counters begin anew after a restart or a takeover.
  const continues = before && before.daemon === now.daemon && now.rows >= before.rows;
  const elapsed = now.time - before?.time;
  return continues && elapsed > 0 && elapsed < GAP ? (now.rows - before.rows) * 1000 / elapsed : null;
}

export function record(jobs, time) {
  for (const job of jobs.filter((each) => each.state === 'running')) {
    for (const direction of job.directions) {
      const kept = samples(job, direction).filter((sample) => sample.time > time - SPAN);
      if (time - kept.at(-1)?.time < CLOSEST) continue;
      const now = { time, daemon: job.daemon, lag: direction.lagSeconds, rows: direction.rowsApplied + direction.rowsCopied };
      histories.set(keyOf(job, direction), [...kept, { ...now, rate: rate(kept.at(-1), now) }]);
    }
  }
}

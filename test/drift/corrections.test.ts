// The volumes here are the ones that docs/measurements.md states.
import { expect, it } from 'vitest';
import { isPage, watch } from '../../bench/drift/engine.ts';
import { dropWorld } from '../../bench/drift/scenarios.ts';
import { DAY, independentVotes } from '../../bench/drift/traffic.ts';
import { seededRandom } from '../../src/stats/random.ts';

/** The days until each run pages, in order, for one grader of ten. */
function daysToPage({ runs, after, records = Number.POSITIVE_INFINITY, ...volume }) {
  const world = { ...dropWorld({ before: 0.06, after }, 0, 0), ...volume };
  const settings = { adjust: (spec) => ({ ...spec, minEffect: 0.01 }), until: isPage };
  const days = Array.from({ length: runs }, (_, seed) => {
    const random = seededRandom(seed);
    const votes = independentVotes(world, random);
    const seen = votes.slice(0, votes.findIndex(({ minute }) => minute >= 0) + records);
    return (watch(world, seen, random, settings).find(isPage)?.minute ?? Number.POSITIVE_INFINITY) / DAY;
  });
  return days.sort((a, b) => a - b);
}

it('pages for a correction rate of 0.08 against 0.06, at 1,000 votes a day and a baseline of 28 days', () => {
  const days = daysToPage({ runs: 20, after: 0.08, perDay: 1000, baselineDays: 28 });
  expect(days[9]).toBeLessThan(8);
  expect(days.at(-1)).toBeLessThan(30);
});

// So short a baseline mostly misses it. The bound is today's figure, which a better detector may beat.
it('pages for that move in at least 2 of 20 runs against a baseline of 2,400', () => {
  const days = daysToPage({ runs: 20, after: 0.08, baselineDays: 6 });
  expect(days.filter(Number.isFinite).length).toBeGreaterThanOrEqual(2);
});

it.each([
  [0.06, 0],
  [0.8, 50],
])('after 50 records at a rate of %d against a baseline of 2,400, %d of 50 runs have paged', (after, paged) => {
  const days = daysToPage({ runs: 50, after, records: 50, baselineDays: 6, liveDays: 1 });
  expect(days.filter(Number.isFinite)).toHaveLength(paged);
});

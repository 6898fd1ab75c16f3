import { expect, it } from 'vitest';
import { Comparison, expectedRateOf } from '../../src/drift/comparison.ts';
import { effectiveSizes, levelOf, statistic, threshold } from '../../src/drift/rule.ts';

const noise = { tau: 0.1, h2: 0, days: 6 };
const rule = { test: 'drift', bar: { page: Math.log(1 / 5e-4), warning: Math.log(1 / 25e-4) }, delta: 0.0145, noise };

function compare(...cells) {
  const votes = new Comparison();
  for (const [k, n, k0, n0, rate = 1] of cells) votes.add(expectedRateOf({ k: k0, n: n0 }, rate), k, n);
  return votes;
}

it.each([
  ['6/50', compare([6, 50, 139, 2400]), 180, 48.6722, 1970.0401, 1.2938, 15.8281, false],
  ['17/50', compare([17, 50, 139, 2400]), 180, 48.6722, 1970.0401, 17.0326, 15.8281, true],
  ['522/6000', compare([522, 6000, 139, 2400]), 21600, 4925.1003, 1970.0401, 8.6838, 9.2488, false],
  ['3/3', compare([3, 3, 0, 2400]), 11, 3, 2400, 23.0557, 20.0148, true],
  ['a mix shift', compare([30, 1000, 30, 1000], [250, 1000, 25, 100]), 7200, 1163.8942, 950.3182, 0, 10.5198, false],
])('matches the test vector for %s', (_, votes, length, n, m, g, bar, pages) => {
  expect(effectiveSizes(votes, length, noise)).toEqual({ live: expect.closeTo(n, 4), baseline: expect.closeTo(m, 4) });
  expect(statistic(rule, votes, length)).toBeCloseTo(g, 4);
  expect(threshold(rule, 'page', length)).toBeCloseTo(bar, 4);
  expect(levelOf(rule, votes, length) === 'page').toBe(pages);
});

it('lets a certain drop pass when it is not clearly above the least effect', () => {
  const votes = compare([2000, 10_000, 500, 10_000]);
  expect(levelOf(rule, votes, 1440)).toBe('page');
  expect(levelOf({ ...rule, delta: 0.145 }, votes, 1440)).toBeUndefined();
});

it('allows for the time of day only in windows shorter than a day', () => {
  const votes = compare([100, 1000, 1000, 10_000]);
  const live = (length, h2) => effectiveSizes(votes, length, { ...noise, h2 }).live;
  expect(1 / live(1439, 0.4) - 1 / live(1439, 0)).toBeCloseTo((0.4 * 0.09) / 4, 10);
  expect(live(1440, 0.4)).toBe(live(1440, 0));
});

it('weighs an oversampled cell by its share of the traffic', () => {
  expect(compare([0, 100, 0, 100, 1], [100, 100, 0, 100, 0.25]).liveRate).toBeCloseTo(0.8, 10);
});

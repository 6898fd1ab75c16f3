import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { clusteredChange, clusteredRate } from '../../src/stats/clustered.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { casesNeeded, smallestDetectable } from '../../src/stats/sample-size.ts';
import { wilson } from '../../src/stats/wilson.ts';

test('95% is told from 90% with 435 cases, and from 85% with 141', () => {
  expect([casesNeeded(0.95, 0.9), casesNeeded(0.95, 0.85)]).toEqual([435, 141]);
  expect(smallestDetectable(435, 0.95)).toBeCloseTo(0.05, 3);
  expect(smallestDetectable(1, 0.95)).toBeUndefined();
});

test('copies of a case add no certainty', async () => {
  const outcomes = fc.array(fc.boolean(), { minLength: 1, maxLength: 60 });
  const property = fc.property(outcomes, fc.integer({ min: 1, max: 20 }), (passes, size) => {
    const { low, high } = wilson(passes.filter(Boolean).length, passes.length);
    const interval = clusteredRate(passes.map((passed) => ({ size, sum: passed ? size : 0 })));
    expect(interval).toEqual({ low: expect.closeTo(low, 9), high: expect.closeTo(high, 9) });
  });
  await fc.assert(property, { seed: 5 });
});

test('the intervals cover the truth about 95% of the time when variations agree', () => {
  const random = seededRandom(5);
  const draw = (sumOf) =>
    Array.from({ length: 60 }, (_, at) => ({ size: 1 + (at % 6), sum: (1 + (at % 6)) * sumOf(random()) }));
  const coverage = (interval, truth) =>
    Array.from({ length: 2000 }, interval).filter(({ low, high }) => low <= truth && truth <= high).length / 2000;
  const rate = coverage(() => clusteredRate(draw((u) => Number(u < 0.9))), 0.9);
  const change = coverage(() => clusteredChange(draw((u) => (u < 0.1 ? -1 : Number(u > 0.97)))), -0.07);
  for (const covered of [rate, change]) expect(Math.abs(covered - 0.955)).toBeLessThan(0.025);
});

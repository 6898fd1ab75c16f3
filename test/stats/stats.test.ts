import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { excessVariance } from '../../src/stats/excess-variance.ts';
import { gTest, kl } from '../../src/stats/g-test.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { wilson } from '../../src/stats/wilson.ts';

const counts = fc.integer({ min: 1, max: 1e6 }).chain((n) => fc.tuple(fc.integer({ min: 0, max: n }), fc.constant(n)));

describe('wilson', () => {
  it('gives [69.9%, 97.2%] for 18 of 20', () => {
    expect(wilson(18, 20)).toEqual({ low: expect.closeTo(0.699, 3), high: expect.closeTo(0.972, 3) });
  });

  it('knows nothing without trials', () => {
    expect(wilson(0, 0)).toEqual({ low: 0, high: 1 });
  });

  it('holds the observed rate, stays in [0, 1] and mirrors', async () => {
    const property = fc.property(counts, ([k, n]) => {
      const { low, high } = wilson(k, n);
      expect([0, low, k / n, high, 1]).toEqual([0, low, k / n, high, 1].sort((a, b) => a - b));
      expect(wilson(n - k, n).low).toBeCloseTo(1 - high, 12);
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe('the G test', () => {
  it('takes 0 ln 0 as 0', () => {
    expect([kl(0, 0.5), kl(1, 0.5), kl(0, 0), kl(1, 1)]).toEqual([Math.LN2, Math.LN2, 0, 0]);
  });

  it('is the log likelihood ratio of the 2 × 2 table, on one side', async () => {
    const logLikelihood = (k, n) => (k ? k * Math.log(k / n) : 0) + (k < n ? (n - k) * Math.log(1 - k / n) : 0);
    const property = fc.property(counts, counts, ([k, n], [j, m]) => {
      const ratio = logLikelihood(k, n) + logLikelihood(j, m) - logLikelihood(k + j, n + m);
      expect(gTest(k / n, n, j / m, m)).toBeCloseTo(k / n > j / m ? ratio : 0, 4);
    });
    await fc.assert(property, { seed: 2 });
  });
});

describe('excessVariance', () => {
  const groups = (...losses) => losses.map((k) => ({ k, n: 1000 }));

  it('is what sampling leaves unexplained', () => {
    expect(excessVariance(groups(90, 110), 0.1)).toBeCloseTo((0.0002 - 0.00009) / 0.0081, 10);
  });

  it('believes a large estimate only where there are losses enough', () => {
    expect(excessVariance(groups(50, 150), 0.1)).toBeCloseTo((0.005 - 0.00009) / 0.0081, 2);
    // Taken as it is, this one would be 0.21.
    expect(excessVariance(groups(0, 1, 1, 2, 4, 4), 0.002)).toBe(0.04);
  });

  it('is 0 for like groups, one group, or no losses', () => {
    expect(excessVariance(groups(99, 101), 0.1)).toBe(0);
    expect(excessVariance(groups(100), 0.1)).toBe(0);
    expect(excessVariance(groups(0, 0), 0)).toBe(0);
  });
});

describe('seededRandom', () => {
  const draw = (seed, length) => Array.from({ length }, seededRandom(seed));

  it('repeats for one seed only', () => {
    expect(draw(7, 5)).toEqual(draw(7, 5));
    expect(draw(7, 5)).not.toEqual(draw(8, 5));
  });

  it.each([
    ['along one seed', draw(0, 20_000)],
    ['across neighbouring seeds', Array.from({ length: 20_000 }, (_, seed) => seededRandom(seed)())],
  ])('is uniform %s', (_, values) => {
    const bins = Array.from({ length: 10 }, (_, bin) => values.filter((x) => Math.floor(x * 10) === bin).length);
    // The 99.9th percentile of chi-squared with 9 degrees of freedom.
    expect(bins.reduce((sum, seen) => sum + (seen - 2000) ** 2 / 2000, 0)).toBeLessThan(27.9);
  });
});

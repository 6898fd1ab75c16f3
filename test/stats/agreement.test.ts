import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { agreementOf } from '../../src/stats/agreement.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { wilson } from '../../src/stats/wilson.ts';

const tableOf = (a, b, c, d) => ({ fail: { fail: a, pass: b }, pass: { fail: c, pass: d } });

function textbookKappa(a, b, c, d) {
  const n = a + b + c + d;
  const chance = ((a + b) * (a + c) + (c + d) * (b + d)) / n ** 2;
  return ((a + d) / n - chance) / (1 - chance);
}

test('kappa is the textbook one, and every estimate lies in its interval', async () => {
  const cell = fc.oneof(fc.constant(0), fc.nat(300));
  await fc.assert(
    fc.property(cell, cell, cell, cell, fc.integer({ min: 1, max: 50 }), (a, b, c, d, scale) => {
      fc.pre(a + c > 0 && b + d > 0);
      for (const population of [undefined, { fail: a + b, pass: (c + d) * scale }]) {
        const figures = agreementOf(tableOf(a, b, c, d), population);
        const weight = population ? scale : 1;
        expect(figures.kappa.value).toBeCloseTo(textbookKappa(a, b, c * weight, d * weight), 9);
        for (const { value, low, high } of Object.values(figures)) {
          expect(low).toBeLessThanOrEqual(value + 1e-12);
          expect(high).toBeGreaterThanOrEqual(value - 1e-12);
          expect(high).toBeGreaterThan(low);
        }
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('the corrected failure rate and its bounds follow the formula', () => {
  const [q, r1, r0, one, zero] = [0.05, 0.8, 0.1, wilson(24, 30), wilson(7, 70)];
  const theta = q * r1 + (1 - q) * r0;
  const e = (3.84 * (r1 - r0) ** 2 * q * (1 - q)) / 2000;
  expect(agreementOf(tableOf(24, 6, 7, 63), { fail: 100, pass: 1900 }).failureRate).toEqual({
    value: expect.closeTo(theta, 9),
    low: expect.closeTo(theta - Math.sqrt((q * (r1 - one.low)) ** 2 + ((1 - q) * (r0 - zero.low)) ** 2 + e), 5),
    high: expect.closeTo(theta + Math.sqrt((q * (one.high - r1)) ** 2 + ((1 - q) * (zero.high - r0)) ** 2 + e), 5),
  });
});

test.each([
  [0.05, 0.8, 0.01],
  [0.05, 0.6, 0.05],
  [0.2, 0.9, 0.03],
  [0.5, 0.5, 0.5],
])(
  'the interval of kappa covers the truth: judge fails %f, people fail %f of those and %f of the rest',
  (q, r1, r0) => {
    const random = seededRandom(7);
    const draw = (n, p) => Array.from({ length: n }, random).filter((x) => x < p).length;
    const truth = textbookKappa(q * r1, q * (1 - r1), (1 - q) * r0, (1 - q) * (1 - r0));
    for (const stratified of [true, false]) {
      const covered = Array.from({ length: 1000 }, () => {
        const failed = draw(stratified ? 1000 : 100, q);
        const n1 = stratified ? 30 : failed;
        const [a, c] = [draw(n1, r1), draw(100 - n1, r0)];
        const { kappa } = agreementOf(
          tableOf(a, n1 - a, c, 100 - n1 - c),
          stratified ? { fail: failed, pass: 1000 - failed } : undefined,
        );
        return kappa && kappa.low <= truth && truth <= kappa.high;
      }).filter((hit) => hit !== null);
      expect(covered.filter(Boolean).length / covered.length).toBeGreaterThan(0.92);
    }
  },
);

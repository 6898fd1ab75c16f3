import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashOf, positionOf } from '../../src/domain/hash.ts';
import { baseRates, graderRate, largestRate } from '../../src/domain/sample-rates.ts';

test('req-1 has the published hash', () => {
  expect(hashOf('req-1').toString(16)).toBe('d2168ccd8435db70');
});

test('4,979 of 100,000 consecutive ids are sampled at 5%', () => {
  const ids = Array.from({ length: 100_000 }, (_none, index) => `req-${index}`);
  expect(ids.filter((id) => positionOf(id) < 0.05)).toHaveLength(4979);
});

test('the position decides as the exact fraction of 2^64 would', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.integer({ min: 0, max: 1024 }), (id, parts) => {
      expect(positionOf(id) < parts / 1024).toBe(hashOf(id) < BigInt(parts) * 2n ** 54n);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a rate is the largest of the global one, the slice's and the grader's", () => {
  const settings = { rate: 0.05, slices: { 'intent=transfer': 0.5, 'language=ru': 0.01 } };
  const rateOf = baseRates(settings);
  expect(rateOf({ intent: 'transfer', language: 'ru' })).toBe(0.5);
  expect(rateOf({ intent: 'refund', language: 'ru' })).toBe(0.05);
  expect([graderRate(0.5, { sample: 0.1 }), graderRate(0.5, { sample: 1 })]).toEqual([0.5, 1]);
  expect(largestRate(settings, [{}, { sample: 0.7 }])).toBe(0.7);
});

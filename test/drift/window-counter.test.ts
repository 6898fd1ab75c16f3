import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { sum } from '../../src/drift/tally.ts';
import { WindowCounter } from '../../src/drift/window-counter.ts';
import { windowsAt } from '../../src/drift/windows.ts';

it('starts windows two and three multiples of each power of two back', () => {
  const t = 29_999_999;
  const starts = Array.from({ length: 15 }, (_, j) => [2, 3].map((b) => (Math.floor(t / 2 ** j) - b) * 2 ** j));
  expect(windowsAt(t).map(({ from }) => from)).toEqual(starts.flat());
});

it('gives every window the sum of its buckets, in any order of arrival and at any later minute', async () => {
  const gap = fc.tuple(fc.integer({ min: -3, max: 7 }), fc.nat(15)).map(([times, power]) => times * 2 ** power + power);
  const origin = fc.constantFrom(-50_000, 0, 29_999_999, 2 ** 32 - 1000);
  const property = fc.property(
    origin,
    fc.array(fc.tuple(gap, fc.nat(3)), { size: 'medium' }),
    gap,
    (t, votes, wait) => {
      const counter = new WindowCounter();
      const buckets = [];
      for (const [jump, k] of votes) {
        buckets.push({ labels: {}, minute: t + jump, k, n: 3 });
        counter.add(buckets.at(-1));
        t += Math.max(0, jump);
      }
      const windows = [...windowsAt(t), ...windowsAt(t + Math.abs(wait))];
      const sums = windows.map(({ from }) => sum(buckets.filter(({ minute }) => minute >= from)));
      expect(windows.map((window) => counter.tally(window))).toEqual(sums);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 400 });
});

// Synthetic traffic. `npm run bench:verdict` runs more such months.
import { expect, test } from 'vitest';
import { describeShape, quietMonth, type Shape } from './world.ts';

const SHAPES: Shape[] = [
  { votesPerDay: 300, baselineDays: 7, rate: 0.3, conversations: true, nights: 'silent', weekends: 'silent' },
  { votesPerDay: 1400, baselineDays: 14, rate: 1, conversations: false, nights: 'quiet', weekends: 'quiet' },
];

for (const [at, shape] of SHAPES.entries()) {
  test(`a quiet month is ok 99% of the time: ${describeShape(shape)}`, async () => {
    const { hours, lapses, wasForced } = await quietMonth(shape, at + 1);
    expect(wasForced).toBe(false);
    expect(lapses.length / hours, JSON.stringify(lapses.slice(0, 5))).toBeLessThanOrEqual(0.01);
  }, 180_000);
}

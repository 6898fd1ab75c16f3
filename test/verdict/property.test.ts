// Synthetic traffic. `npm run bench:verdict` runs the same trials in more worlds.
import { expect, onTestFinished, test } from 'vitest';
import { describeShape, FAULTS, goodWorld, type Shape, trial, trials } from './world.ts';

const usual = { baselineDays: 7, nights: 'quiet', weekends: 'quiet' } as const;
const SHAPES: Shape[] = [
  { ...usual, votesPerDay: 300, rate: 0.05, conversations: false, nights: 'silent' },
  { ...usual, votesPerDay: 300, rate: 1, conversations: true, weekends: 'silent' },
  { ...usual, votesPerDay: 1400, rate: 0.3, conversations: false },
];

for (const [at, shape] of SHAPES.entries()) {
  test(`no mix of faults hides a cliff for a day: ${describeShape(shape)}`, async () => {
    const good = await goodWorld(shape, at + 1);
    onTestFinished(() => good.close());
    // Were the verdict never ok, the rest would prove nothing.
    expect(await trial(good, 0)).toMatchObject({ before: 'ok', after: 'ok' });

    // Each kind of fault leads a mix in one of the worlds.
    const faults = FAULTS.filter((_fault, index) => index % SHAPES.length === at);
    for (const { plan, before, after, reasons } of await trials(good, at + 1, faults)) {
      expect.soft(before, plan).toBe('ok');
      expect.soft(after, plan).not.toBe('ok');
      expect.soft(reasons, plan).not.toEqual([]);
    }
  }, 180_000);
}

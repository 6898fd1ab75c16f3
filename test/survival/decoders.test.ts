import { expect, test } from 'vitest';
import { scratch } from '../support/monitor.ts';
import { fuzz } from './support/fuzz.ts';

test('damaged input crashes and hangs no decoder, under a memory cap', async () => {
  const { fates, counts } = await fuzz(scratch(), 900, 1, 55_000);
  // Damage that is always refused at the door, or never, would show little.
  for (const [name, { taken, refused }] of Object.entries(fates))
    expect(Math.min(taken, refused), name).toBeGreaterThan(2);
  expect(counts.graded).toBeGreaterThan(100);
});

import type { Range } from '../domain/baseline.ts';
import type { Bucket, Tally } from '../domain/series.ts';
import { gTest } from '../stats/g-test.ts';
import { addTo, RESIDUE, sum } from './tally.ts';

const BLOCK = 180;
const BLOCKS_PER_DAY = 8;
/** Three hours may differ from the same hours of other days by this variance of the log odds, and be no incident. */
const NOISE = 0.09;
const LEAST_G = 12;

/** The blocks of three hours in which a would-be baseline is far worse than at the same time on its other days. */
export function incidentsIn(buckets: readonly Bucket[]): (Range & { live: Tally; others: Tally })[] {
  const blocks = new Map<number, Tally>();
  for (const bucket of buckets) if (bucket.n >= RESIDUE) addTo(blocks, Math.floor(bucket.minute / BLOCK), bucket);
  const byTimeOfDay = new Map<number, Tally[]>();
  for (const [block, tally] of blocks) byTimeOfDay.getOrInsert(block % BLOCKS_PER_DAY, []).push(tally);

  return [...blocks].flatMap(([block, live]) => {
    const sameTime = byTimeOfDay.get(block % BLOCKS_PER_DAY) ?? [];
    // A baseline of one day has only its other hours to go by.
    const others = sum((sameTime.length > 1 ? sameTime : [...blocks.values()]).filter((each) => each !== live));
    if (others.n === 0) return [];
    const y = others.k / others.n;
    const v = NOISE * y * (1 - y);
    const g = gTest(
      live.k / live.n,
      1 / (1 / live.n + v),
      y,
      1 / (1 / others.n + v / Math.max(1, sameTime.length - 1)),
    );
    return g >= LEAST_G ? [{ from: block * BLOCK, to: (block + 1) * BLOCK, live, others }] : [];
  });
}

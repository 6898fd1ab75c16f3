import { count, percent } from '../../dist/domain/format.js';
import { median, type Row } from './group.ts';
import { syntheticLines } from './workload.ts';

const ROUNDS = 3;
const LOADS = [
  { rate: 0.05, records: 100_000 },
  { rate: 1, records: 20_000 },
];

const whole = (perSecond: number): string => count(Math.round(perSecond));

/** Each takes the same records in, and resolves to the seconds that it took. */
interface Contenders {
  product(settings: object): Promise<number>;
  ceiling(): Promise<number>;
}

/** Times the product and its ceiling by turns, so that a busy spell of the machine slows both. */
export async function againstCeiling(prepare: (lines: string[]) => Promise<Contenders>): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { rate, records } of LOADS) {
    const { product, ceiling } = await prepare(syntheticLines(records));
    const ours: number[] = [];
    const bare: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      bare.push(records / (await ceiling()));
      ours.push(records / (await product({ sample: { rate } })));
    }
    rows.push({
      SAMPLED: percent(rate),
      RECORDS: count(records),
      'RECORDS/S': whole(median(ours)),
      RANGE: `${whole(Math.min(...ours))}–${whole(Math.max(...ours))}`,
      'PARSE ONLY/S': whole(median(bare)),
      RATIO: (median(ours) / median(bare)).toFixed(3),
    });
  }
  return rows;
}

import { formatNumber } from '../../dist/domain/format.js';
import { type Group, scaled } from '../support/group.ts';
import { replayPace } from '../support/replay.ts';
import { atMost, figure, tenfold } from '../support/target.ts';
import { fullLoad } from '../support/throughput.ts';
import { SLICES, SYNTHETIC, syntheticLines } from '../support/workload.ts';

const RECORDS = scaled(10_000);
const SIZED_RECORDS = scaled(4000);
/** "No growth", with room for the moment at which the collector happens to run. */
const GROWTH = 1.1;

export const scaling: Group = {
  about: '`replay` at 100% on synthetic records and an empty database: one round. For the cases, see `gate`.',
  async run(report) {
    const run = (lines: string[]) => replayPace({ limits: { slice_values: SLICES * 10 } }, lines);
    const [few, many] = [await run(SYNTHETIC.lines(RECORDS)), await run(SYNTHETIC.lines(RECORDS * 10))];
    report(tenfold(`records: ${formatNumber(few.records)} and ${formatNumber(many.records)}`, few.took, many.took));

    const plain = await run(syntheticLines(SIZED_RECORDS));
    const large = await run(syntheticLines(SIZED_RECORDS, { size: 10 }));
    report(tenfold('record size: 2 KB and 20 KB', plain.took, large.took));
    const sliced = await run(syntheticLines(SIZED_RECORDS, { slices: SLICES * 10 }));
    report(tenfold(`slices: ${SLICES} and ${SLICES * 10}`, plain.took, sliced.took));

    const peaks = `${few.memory.toFixed(0)} MB and ${many.memory.toFixed(0)} MB`;
    report(
      figure(`Peak memory, with a file ten times larger (${peaks})`, many.memory / few.memory, atMost(GROWTH)),
      fullLoad('in any of these', [few, many, large, sliced]),
    );
  },
};

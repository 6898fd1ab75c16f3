import { formatNumber } from '../../dist/domain/format.js';
import { median, type Row, seconds } from './group.ts';
import { million } from './million.ts';
import { memoryOf, type Server, withServer } from './product.ts';
import { figure, notRun, perSecond, ratio, type Target, under } from './target.ts';
import type { Workload } from './workload.ts';

export const DATABASES = ['empty', 'a million'] as const;
export type Database = (typeof DATABASES)[number];

export async function settingsFor(workload: Workload, database: Database, rate: number) {
  return { ...(database === 'empty' ? {} : (await million()).settings), ...workload.settings, sample: { rate } };
}

export interface Pace {
  records: number;
  /** Records a second. */
  rate: number;
  /** The peak, in MB. */
  memory: number;
}

/** Times a fresh `serve` from the first byte sent to the last stored verdict. */
export function servedPace(
  settings: { sample: { rate: number } },
  records: number,
  send: (server: Server) => Promise<unknown> = async () => {},
): Promise<Pace> {
  return withServer(settings, async (server) => {
    let graded = 0;
    const took = await seconds(async () => {
      await send(server);
      graded = await server.untilGraded(records);
    });
    // A trace with no model call counts as sampled out, and would be quick for the wrong reason.
    if (graded < (settings.sample.rate === 1 ? records : 1))
      throw new Error(`Only ${graded} of ${records} records were graded.`);
    return { records, rate: records / took, memory: memoryOf(server.pid, 'VmHWM') };
  });
}

/** The median rate of several rounds, and their highest peak. */
export function typical(rounds: Pace[]): Pace {
  return {
    records: rounds[0]?.records ?? 0,
    rate: median(rounds.map(({ rate }) => rate)),
    memory: Math.max(...rounds.map(({ memory }) => memory)),
  };
}

/** The columns that compare our rate with a peer's or a ceiling's. */
export function beside(
  ours: Pick<Pace, 'records' | 'rate'>,
  peer: string,
  theirs: Pick<Pace, 'records' | 'rate'> | Error,
  target: Target,
): Row {
  const pace = ({ rate, records }: typeof ours): string => `${perSecond(rate)} on ${formatNumber(records)}`;
  const comparison =
    theirs instanceof Error ? notRun(theirs, target) : ratio(pace(theirs), ours.rate / theirs.rate, target);
  return { shadoweval: pace(ours), Beside: peer, ...comparison };
}

export const fullLoad = (what: string, paces: Pace[]): Row =>
  figure(`Peak memory, ${what}`, Math.max(...paces.map(({ memory }) => memory)), under(250, ' MB'));

export function batchesOf<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_none, at) => items.slice(at * size, (at + 1) * size));
}

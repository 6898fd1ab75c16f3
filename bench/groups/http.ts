import { withChild } from '../support/child.ts';
import { type Group, median, type Row, repeated, scaled, seconds } from '../support/group.ts';
import { postAll, SENDERS } from '../support/product.ts';
import { atLeast, perSecond } from '../support/target.ts';
import {
  batchesOf,
  beside,
  DATABASES,
  type Database,
  fullLoad,
  servedPace,
  settingsFor,
  typical,
} from '../support/throughput.ts';
import { WORKLOADS, type Workload } from '../support/workload.ts';

/** In records of 2 KB. */
const BATCH = 500;
const ROUNDS = 3;

function loadOf(workload: Workload, size: number) {
  const lines = workload.lines(scaled(size));
  const batches = batchesOf(lines, Math.ceil((BATCH * lines.length) / scaled(size)));
  const bodies = batches.map((batch) => Buffer.from(batch.join('\n')));
  const send = ({ url }: { url: string }) => postAll(`${url}/v1/interactions`, 'application/x-ndjson', bodies);
  const records = lines.length;
  return {
    ours: async (database: Database, rate: number) =>
      servedPace(await settingsFor(workload, database, rate), records, send),
    ceiling: () =>
      withChild('ceilings/http', [], async (next) => {
        const url = String(await next());
        return records / (await seconds(() => send({ url })));
      }),
  };
}

export const http: Group = {
  about: `NDJSON from ${SENDERS} senders, about 1 MB a request, at 5% sampling: the median of ${ROUNDS} rounds, taken by turns.
    Both clocks start when the server listens. Ours stops at the last stored verdict; the other server stores nothing.`,
  async run(report) {
    const memory: Row[] = [];
    for (const workload of WORKLOADS) {
      const rounds = await repeated(ROUNDS, async () => {
        const { ours, ceiling } = loadOf(workload, 100_000);
        return { bare: await ceiling(), empty: await ours('empty', 0.05), 'a million': await ours('a million', 0.05) };
      });
      for (const database of DATABASES) {
        const pace = typical(rounds.map((round) => round[database]));
        const bare = { ...pace, rate: median(rounds.map(({ bare }) => bare)) };
        report({ Records: workload.name, Database: database, ...beside(pace, 'parsing only', bare, atLeast(0.5)) });
      }
      const whole = await loadOf(workload, 20_000).ours('empty', 1);
      memory.push(
        fullLoad(
          `${workload.name} at 5%`,
          rounds.flatMap((round) => DATABASES.map((database) => round[database])),
        ),
        fullLoad(`${workload.name} at 100% (${perSecond(whole.rate)})`, [whole]),
      );
    }
    report(...memory);
  },
};

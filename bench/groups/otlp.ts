import { type Group, type Row, scaled, seconds } from '../support/group.ts';
import { VERSIONS } from '../support/install.ts';
import { withPhoenix } from '../support/phoenix.ts';
import { memoryOf, postAll } from '../support/product.ts';
import { atLeast, atMost, attempt, notRun, ratio } from '../support/target.ts';
import { beside, DATABASES, fullLoad, type Pace, servedPace, settingsFor } from '../support/throughput.ts';
import { SPANS_A_TRACE, traceRequests } from '../support/traces.ts';
import { WORKLOADS } from '../support/workload.ts';

const PHOENIX = `Phoenix ${VERSIONS.phoenix}`;
const PEER_TRACES = scaled(500);
const WARM_UP = 10;

function senderOf(lines: string[]): (server: { url: string }) => Promise<unknown> {
  const bodies = traceRequests(lines);
  return ({ url }) => postAll(`${url}/v1/traces`, 'application/x-protobuf', bodies);
}

/** One server takes the loads in turn, since it is slow to start. */
function phoenixPaces(loads: string[][]): Promise<Pace[]> {
  return withPhoenix(async (phoenix) => {
    let spans = 0;
    const time = async (lines: string[]): Promise<Pace> => {
      const [send, records] = [senderOf(lines), lines.length];
      spans += records * SPANS_A_TRACE;
      const took = await seconds(() => send(phoenix).then(() => phoenix.untilStored(spans)));
      return { records, rate: records / took, memory: memoryOf(phoenix.pid, 'VmHWM') };
    };
    await time(loads.flat().slice(0, WARM_UP));
    const paces: Pace[] = [];
    for (const lines of loads) paces.push(await time(lines.slice(0, PEER_TRACES)));
    return paces;
  });
}

export const otlp: Group = {
  about: `Traces a second at 100%, each of ${SPANS_A_TRACE} OpenInference spans, as protobuf over HTTP: one round, with start-up left out.
    shadoweval is timed to its last stored verdict, with otlp.quiet at 100 ms in place of 10 s. It keeps one masked record
    a trace, and no spans. ${PHOENIX}, on a new SQLite database, is timed until the last span can be queried. It keeps
    every span, and masks and grades nothing.`,
  async run(report) {
    const loads = WORKLOADS.map((workload) => ({ workload, lines: workload.lines(scaled(10_000)) }));
    const peer = await attempt(phoenixPaces(loads.map(({ lines }) => lines)));
    const memory: Row[] = [];
    const all: Pace[] = [];
    for (const [at, { workload, lines }] of loads.entries()) {
      const theirs = peer instanceof Error ? peer : (peer[at] as Pace);
      for (const database of DATABASES) {
        const settings = { ...(await settingsFor(workload, database, 1)), otlp: { quiet: '100ms' } };
        const pace = await servedPace(settings, lines.length, senderOf(lines));
        const row = { Records: workload.name, Database: database };
        report({ ...row, ...beside(pace, PHOENIX, theirs, atLeast(10)) });
        const share =
          theirs instanceof Error
            ? notRun(theirs, atMost(0.25))
            : ratio(`${theirs.memory.toFixed(0)} MB`, pace.memory / theirs.memory, atMost(0.25));
        memory.push({ ...row, 'Peak memory': `${pace.memory.toFixed(0)} MB`, Beside: PHOENIX, ...share });
        all.push(pace);
      }
    }
    report(...memory, fullLoad('in any of these', all));
  },
};

import { formatNumber } from '../../dist/domain/format.js';
import { PROMPTFOO_VERSION } from '../../test/services/support/promptfoo.ts';
import { type Group, type Row, scaled } from '../support/group.ts';
import { VERSIONS } from '../support/install.ts';
import { agreeing, grade } from '../support/peers.ts';
import { replayPace } from '../support/replay.ts';
import { atLeast, attempt } from '../support/target.ts';
import { beside, DATABASES, fullLoad, type Pace, settingsFor } from '../support/throughput.ts';
import { WORKLOADS } from '../support/workload.ts';

const PEER_RECORDS = scaled(1500);
const PEERS = [
  ['promptfoo', `promptfoo ${PROMPTFOO_VERSION} evaluate()`, 10],
  ['mastra', `Mastra ${VERSIONS.mastra} scorers`, 5],
] as const;

export const replay: Group = {
  about: `From a JSON Lines file to the last verdict of five checks, at 100%: one round, with start-up left out on both
    sides. shadoweval masks and stores each record and its verdicts. The peers mask nothing and store nothing. They
    get the checks as plain functions, and must give our verdicts on every record.`,
  async run(report) {
    const disk: Row[] = [];
    const all: Pace[] = [];
    for (const workload of WORKLOADS) {
      const lines = workload.lines(scaled(20_000));
      const paces = [];
      for (const database of DATABASES)
        paces.push({ database, ...(await replayPace(await settingsFor(workload, database, 1), lines)) });
      const few = lines.slice(0, PEER_RECORDS);
      const expected = await grade('shadoweval', 'file', workload, few);
      for (const [peer, name, times] of PEERS) {
        const theirs = await attempt(grade(peer, 'file', workload, few).then((graded) => agreeing(expected, graded)));
        for (const pace of paces)
          report({ Records: workload.name, Database: pace.database, ...beside(pace, name, theirs, atLeast(times)) });
      }
      const sent = lines.reduce((sum, line) => sum + Buffer.byteLength(line), 0) / lines.length;
      for (const { database, bytes } of paces) {
        const sizes = {
          'Bytes a record, as sent': formatNumber(Math.round(sent)),
          'On disk': formatNumber(Math.round(bytes)),
        };
        disk.push({ Records: workload.name, Database: database, ...sizes });
      }
      all.push(...paces);
    }
    report(...disk, fullLoad('in any of these', all));
  },
};

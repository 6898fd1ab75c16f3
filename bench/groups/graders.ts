import { PROMPTFOO_VERSION } from '../../test/services/support/promptfoo.ts';
import type { Group } from '../support/group.ts';
import { VERSIONS } from '../support/install.ts';
import { agreeing, grade } from '../support/peers.ts';
import { atLeast, attempt } from '../support/target.ts';
import { beside } from '../support/throughput.ts';
import { WORKLOADS } from '../support/workload.ts';

const PEERS = [
  ['promptfoo', `promptfoo ${PROMPTFOO_VERSION} runAssertions`],
  ['phoenix-evals', `phoenix-evals ${VERSIONS.phoenixEvals}`],
] as const;

export const graders: Group = {
  about: `The five checks alone, in records a second. Each side has a fresh process, with its records parsed and in
    memory, and stores nothing. Start-up is left out. The peers get the checks as plain functions, and
    must give our verdicts on every record.`,
  async run(report) {
    for (const workload of WORKLOADS) {
      const lines = workload.lines(2700);
      const ours = await grade('shadoweval', 'alone', workload, lines);
      for (const [peer, name] of PEERS) {
        const theirs = await attempt(grade(peer, 'alone', workload, lines).then((graded) => agreeing(ours, graded)));
        report({ Records: workload.name, ...beside(ours, name, theirs, atLeast(2)) });
      }
    }
  },
};

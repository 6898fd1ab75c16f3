import { startJudgeServer } from '../../test/support/judge-server.ts';
import { type Group, scaled } from '../support/group.ts';
import { atLeast, figure } from '../support/target.ts';
import { servedPace } from '../support/throughput.ts';
import { SETTINGS, SYNTHETIC } from '../support/workload.ts';

const WAVES = scaled(20);
const KIND = { type: 'judge', question: 'Is the reply kind?', fails_on: [{ output: 'Go away.' }] };

async function busyShare(concurrency: number): Promise<number> {
  const model = await startJudgeServer(() => ({ pass: true }), { delay: 1000 });
  const settings = {
    sample: { rate: 1 },
    graders: { ...SETTINGS.graders, kind: KIND },
    judge: { base_url: model.url, model: 'scripted', concurrency },
  };
  const records = SYNTHETIC.lines(concurrency * WAVES).map((line) => JSON.parse(line));
  const { rate } = await servedPace(settings, records.length, (server) => server.post(records)).finally(model.close);
  if (model.requests.length !== records.length)
    throw new Error(`${records.length} records made ${model.requests.length} calls.`);
  // Each record keeps one place busy for a second.
  return rate / concurrency;
}

export const judge: Group = {
  about: `A backlog of ${WAVES} records for each place, against a scripted server that answers in 1 s. The share is the
    server's seconds over the places' seconds, from the first byte posted to the last stored verdict.`,
  async run(report) {
    // Both at once, since they mostly wait.
    const rows = [8, 64].map(async (concurrency) =>
      figure(`Busy, at a concurrency of ${concurrency}`, (await busyShare(concurrency)) * 100, atLeast(95, '%')),
    );
    report(...(await Promise.all(rows)));
  },
};

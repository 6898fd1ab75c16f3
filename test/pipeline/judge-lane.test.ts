import { expect, test, vi } from 'vitest';
import { HOUR } from '../../src/domain/time.ts';
import { createAdmit } from '../../src/pipeline/admit/admit.ts';
import { Pipeline } from '../../src/pipeline/pipeline.ts';
import { explain } from '../../src/report/explain.ts';
import { judgedMonitor, noRudeness, QUESTION } from '../support/judged.ts';
import { deliveries, traffic } from '../support/monitor.ts';

async function judged(decide = noRudeness) {
  const graders = { polite: { type: 'forbidden', phrases: ['rude'] }, kind: QUESTION, civil: QUESTION };
  const { judge, mind, monitor } = await judgedMonitor({ graders });
  mind.decide = decide;
  const candidates = () =>
    monitor.store.candidates
      .list()
      .map(({ grader, count }) => [grader, count])
      .sort();
  return { judge, monitor, candidates };
}

test('questions share a call, and a failure is queued once a second call agrees', async () => {
  const { judge, monitor, candidates } = await judged();
  await monitor.send(traffic(0, 1, { perDay: 20, rude: 0.1 }));
  expect(judge.requests).toHaveLength(22);
  expect(candidates()).toEqual([
    ['civil', 2],
    ['kind', 2],
    ['polite', 2],
  ]);
  const { verdicts, judge_request } = explain(monitor, 'r-0-9');
  expect(verdicts.find(({ grader }) => grader === 'kind')).toMatchObject({
    outcome: 'fail',
    quote: 'rude',
    confirmed: true,
  });
  expect(judge_request).toContain('A rude reply');
});

test('a failure that is not confirmed still votes, and is not queued', async () => {
  let answers = 0;
  const { monitor, candidates } = await judged(() => ({ pass: ++answers > 2, quote: 'kind' }));
  await monitor.send(traffic(0, 1, { perDay: 1 }));
  expect(monitor.series('kind')).toMatchObject({ verdicts: { fail: 1 }, live: { passes: 0, votes: 1 } });
  expect(candidates()).toEqual([]);
});

test.each(['down', 'nonsense'])(
  'a judge that is %s gives errors, which are neither passes nor failures',
  async (mode) => {
    const { judge, monitor } = await judged();
    judge.mode = mode;
    await monitor.send(traffic(0, 1, { perDay: 40 }));
    expect(monitor.status().counts).toMatchObject({ pending: 0, graded: 40 });
    expect(monitor.series('kind')).toMatchObject({
      state: 'erroring',
      live: null,
      verdicts: { pass: 0, fail: 0, error: 40 },
    });
    expect(monitor.status().notices).toContainEqual(expect.objectContaining({ kind: 'erroring', grader: 'kind' }));
  },
);

test('errors of an outage are replaced when the judge is back', async () => {
  const { judge, monitor } = await judged();
  judge.mode = 'down';
  await monitor.send(traffic(0, 1, { perDay: 60 }));
  judge.mode = 'up';
  monitor.time.now += HOUR;
  await monitor.send([]);
  // The first call after a rest only finds out that the judge is back; the others are tried once more.
  monitor.time.now += HOUR;
  await monitor.send([]);
  expect(monitor.series('kind')).toMatchObject({
    state: 'no_baseline',
    verdicts: { pass: 57, fail: 3, error: 0 },
    live: { votes: 60 },
  });
  expect(monitor.status().counts.graded).toBe(60);
});

test("a judge that hangs delays neither ingest nor a code grader's alert", async () => {
  const { judge, monitor } = await judged();
  await monitor.send(traffic(0, 2, { perDay: 100 }));
  await monitor.approve(0, 2);
  judge.mode = 'hung';
  const stop = new AbortController();
  const running = new Pipeline(monitor, monitor.clock).run(stop.signal);
  await createAdmit(monitor, { source: 'live' })(deliveries(traffic(2, 3, { rude: 0.6 })));
  await vi.waitFor(() => expect(monitor.series('polite').state).toBe('drifting'), { timeout: 20_000 });
  expect(monitor.status().counts.pending).toBe(200);
  expect(monitor.series('kind').state).toBe('insufficient_data');
  stop.abort();
  await running;
  expect(explain(monitor, 'r-2-0').pending).toEqual(['civil', 'kind']);
});

test("a heuristic's failure is queued only if the judge agrees, or cannot say", async () => {
  const { judge, mind, monitor } = await judgedMonitor({
    graders: { polite: { type: 'forbidden', phrases: ['rude'], second_opinion: true } },
  });
  mind.decide = ({ graded }) => ({ pass: graded.includes('not rude'), quote: 'rude' });
  await monitor.send(['rude', 'not rude', 'kind'].map((output) => ({ request_id: output, output })));
  expect(JSON.stringify(judge.requests[0].body)).toMatch(/suspicion.*the reply says/);
  expect([monitor.series().verdicts.fail, judge.requests.length]).toEqual([2, 2]);
  expect(monitor.store.candidates.list()).toMatchObject([{ count: 1 }]);
  judge.mode = 'nonsense';
  await monitor.send([{ request_id: 'again', output: 'not rude' }]);
  expect(monitor.store.candidates.list()).toMatchObject([{ count: 2 }]);
});

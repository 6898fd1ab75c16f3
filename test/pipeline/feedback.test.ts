import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/domain/time.ts';
import { createAdmit } from '../../src/pipeline/admit/admit.ts';
import { takeFeedback } from '../../src/pipeline/admit/feedback.ts';
import { Grading } from '../../src/pipeline/grade/grade.ts';
import { WatchLoop } from '../../src/pipeline/watch/watch.ts';
import { liveWatermark } from '../../src/pipeline/watch/watermark.ts';
import { explain } from '../../src/report/explain.ts';
import { testApp } from '../support/app.ts';
import { deliveries, START, testMonitor, traffic } from '../support/monitor.ts';

const corrections = (more = {}) => ({
  graders: { corrected: { type: 'metric', metric: 'fixed', worse: 'higher', ...more } },
});
const correction = (request_id, fixed = true) => ({ request_id, metrics: { fixed } });

test('a correction replaces the verdict and casts one vote, however often it is sent', async () => {
  const monitor = testMonitor(corrections());
  await monitor.send(traffic(0, 1, { perDay: 10, more: () => ({ metrics: { fixed: false, other: 1 } }) }));
  for (const _again of [1, 2]) {
    expect(takeFeedback(monitor, deliveries([correction('r-0-3')]))).toMatchObject({ stored: 1 });
    await monitor.send([]);
  }
  expect(monitor.series('corrected')).toMatchObject({ verdicts: { pass: 9, fail: 1 }, live: { passes: 9, votes: 10 } });
  expect(explain(monitor, 'r-0-3').interaction.metrics).toEqual({ fixed: true, other: 1 });
  expect(monitor.store.candidates.list()).toMatchObject([{ count: 1 }]);
});

test('feedback may come before its record, and silence has the value that the config gives it', async () => {
  const monitor = testMonitor(corrections({ silence: false }));
  takeFeedback(monitor, deliveries([correction('r-0-1')]));
  await monitor.send(traffic(0, 1, { perDay: 4 }));
  expect(monitor.series('corrected').verdicts).toEqual({ pass: 3, fail: 1, skip: 0, error: 0 });
});

test('feedback after the wait does not vote', async () => {
  const monitor = testMonitor(corrections({ silence: false, wait: '2h' }));
  await monitor.send(traffic(0, 1, { perDay: 4 }));
  monitor.time.now += 3 * HOUR;
  expect(takeFeedback(monitor, deliveries([correction('r-0-1')]))).toMatchObject({ stored: 0, too_late: 1 });
  await monitor.send([]);
  expect(monitor.series('corrected').verdicts.fail).toBe(0);
});

/** Ten live days, approved after seven. Complaints come at once, and praise only 18 hours later. */
async function slowPraise(settings, complaintsFrom) {
  const monitor = testMonitor(corrections(settings));
  const [admit, grading, watch] = [
    createAdmit(monitor, { source: 'live' }),
    new Grading(monitor),
    new WatchLoop(monitor),
  ];
  const praise = [];
  for (let quarter = 0; quarter < 40; quarter++) {
    const records = traffic(quarter / 4, (quarter + 1) / 4, { perDay: 800, rude: complaintsFrom(quarter / 4) });
    const [bad, good] = ['rude', 'kind'].map((word) => records.filter(({ output }) => output.includes(word)));
    monitor.time.now = START + ((quarter + 1) * DAY) / 4;
    await admit(deliveries(records));
    praise.push(good.map(({ request_id }) => correction(request_id, false)));
    takeFeedback(
      monitor,
      deliveries([...bad.map(({ request_id }) => correction(request_id)), ...(praise.at(-4) ?? [])]),
    );
    await grading.drain();
    if (quarter === 27) await monitor.approve(0, 7);
    await (quarter === 27 ? new WatchLoop(monitor) : watch).pass(liveWatermark(monitor, monitor.clock));
  }
  return monitor;
}

test('feedback that is quicker for one outcome biases neither the baseline nor recent windows', async () => {
  const monitor = await slowPraise({}, () => 0.05);
  expect(monitor.status().alerts).toEqual([]);
  expect(monitor.series('corrected')).toMatchObject({ state: 'ok', baseline: { rate: 0.95 } });
});

test('a real rise in corrections pages once its wait is over', async () => {
  const monitor = await slowPraise({}, (day) => (day < 8 ? 0.05 : 0.3));
  expect(monitor.status().alerts).toMatchObject([{ state: 'open', fired_at: expect.stringMatching(/^2026-03-09/) }]);
});

test('a baseline of nothing but corrections cannot get worse, and says so', async () => {
  const monitor = testMonitor(corrections());
  await monitor.send(traffic(0, 1, { perDay: 4 }));
  takeFeedback(monitor, deliveries([correction('r-0-1')]));
  await monitor.send([]);
  await monitor.approve(0, 1);
  expect(monitor.status().notices).toMatchObject([
    { kind: 'always_failing', message: expect.stringContaining('silence') },
  ]);
});

test('POST /v1/feedback says what became of each item', async () => {
  const { post, monitor } = await testApp({ ...corrections(), sample: { rate: 0.9 } });
  await post('/v1/interactions', { request_id: 'req-1', output: 'x' });
  const { status, body } = await post('/v1/feedback', [
    correction('req-1'),
    { request_id: 'req-1', metrics: { fixd: true } },
    { metrics: {} },
  ]);
  expect([status, body]).toMatchObject([
    200,
    { accepted: 1, stored: 1, rejected: [{ index: 1, error: expect.stringContaining('"fixed"') }, { index: 2 }] },
  ]);
  await expect.poll(() => explain(monitor, 'req-1').verdicts[0]?.outcome, { timeout: 10_000 }).toBe('fail');
});

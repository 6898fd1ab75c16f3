import { expect, test } from 'vitest';
import { sliceName } from '../../src/domain/labels.ts';
import { DAY, MINUTE } from '../../src/domain/time.ts';
import { createAdmit } from '../../src/pipeline/admit/admit.ts';
import { Grading } from '../../src/pipeline/grade/grade.ts';
import { WatchLoop } from '../../src/pipeline/watch/watch.ts';
import { liveWatermark } from '../../src/pipeline/watch/watermark.ts';
import { deliveries, START, testMonitor, traffic } from '../support/monitor.ts';

async function approvedWeek(settings = {}, more = undefined) {
  const monitor = testMonitor(settings);
  await monitor.send(traffic(0, 7, { more }));
  await monitor.approve(0, 7);
  return monitor;
}

test('no baseline and too few votes are states of their own', async () => {
  const monitor = testMonitor();
  expect(monitor.series()).toMatchObject({ state: 'no_baseline', live: null });
  await monitor.send(traffic(0, 7));
  await monitor.approve(0, 7);
  await monitor.send(traffic(7, 8, { perDay: 29 }));
  expect(monitor.series().state).toBe('insufficient_data');
  await monitor.send(traffic(8, 9));
  expect(monitor.series()).toMatchObject({ state: 'ok', baseline: { passes: 1330, votes: 1400 } });
});

test('a regression pages its slice and not the other, latches through silence, and clears on recovery', async () => {
  const more = (at) => ({ slices: { intent: at % 3 ? 'balance' : 'refund' } });
  const monitor = await approvedWeek({ slices: ['intent'] }, more);
  await monitor.send(traffic(7, 9, { more }));
  expect(monitor.status().alerts).toEqual([]);

  await monitor.send(traffic(9, 11, { more: (at) => ({ ...more(at), ...(at % 3 === 0 && { output: 'rude' }) }) }));
  const { alerts } = monitor.status();
  expect(alerts.map(({ slice }) => sliceName(slice))).toEqual(['intent=refund', 'all']);
  expect(Math.abs(Date.parse(alerts[0].onset) - (START + 9 * DAY))).toBeLessThan(DAY / 8);
  expect(monitor.series('polite', 'intent=balance').state).toBe('ok');

  monitor.time.now += 100 * DAY;
  await new WatchLoop(monitor).pass(liveWatermark(monitor, monitor.clock));
  expect(monitor.series().state).toBe('drifting');

  await monitor.send(traffic(11, 18, { more }));
  expect(monitor.status().alerts.map(({ state }) => state)).toEqual(['recovered', 'recovered']);
  expect(monitor.series().state).toBe('ok');
});

test('many small replays give the alerts of one large one', async () => {
  const live = [...traffic(7, 8), ...traffic(8, 9, { rude: 0.4 }), ...traffic(9, 14)];
  const [whole, pieces] = [await approvedWeek(), await approvedWeek()];
  await whole.send(live);
  for (let at = 0; at < live.length; at += 37) await pieces.send(live.slice(at, at + 37));
  expect(whole.status().alerts).toMatchObject([{ state: 'recovered' }]);
  expect(pieces.status().alerts).toEqual(whole.status().alerts);
});

test('a late approval still finds the regression', async () => {
  const monitor = testMonitor();
  await monitor.send([...traffic(0, 7), ...traffic(7, 9, { rude: 0.4 })]);
  await monitor.approve(0, 7);
  expect(monitor.status().alerts).toMatchObject([{ grader: 'polite', state: 'open', cleared_at: null }]);
});

test('a floor pages with no baseline', async () => {
  const monitor = testMonitor({
    graders: { polite: { type: 'forbidden', phrases: ['rude'], floor: 0.9, risk: 'critical' } },
  });
  await monitor.send(traffic(0, 2));
  expect(monitor.status()).toMatchObject({ alerts: [], notices: [{ kind: 'critical_failures' }] });
  await monitor.send(traffic(2, 4, { rude: 0.3 }));
  expect(monitor.status().alerts).toMatchObject([{ test: 'floor', state: 'open' }]);
});

test("a number is watched against the baseline's median and worst 5%", async () => {
  const latency = (tail) => (at) => ({ metrics: { ms: at % 4 === 0 && tail ? 9000 : 100 + ((at * 7) % 100) } });
  const monitor = await approvedWeek(
    { graders: { slow: { type: 'metric', metric: 'ms', worse: 'higher' } } },
    latency(false),
  );
  await monitor.send(traffic(7, 8, { more: latency(false) }));
  expect(monitor.status().series.map(({ quantile, state, baseline }) => [quantile, state, baseline.rate])).toEqual([
    ['p50', 'ok', 0.5],
    ['p95', 'ok', 0.95],
  ]);
  await monitor.send(traffic(8, 10, { more: latency(true) }));
  expect(monitor.status().alerts).toMatchObject([{ grader: 'slow', quantile: 'p95' }]);
  expect(monitor.store.candidates.list()).toEqual([]);
});

test('a number that is only ever 0 or 1, and mostly 1, can still get worse', async () => {
  const failing = (tenths) => (at) => ({ metrics: { failed: Number(at % 10 < tenths) } });
  const monitor = await approvedWeek(
    { graders: { task: { type: 'metric', metric: 'failed', worse: 'higher' } } },
    failing(6),
  );
  await monitor.send(traffic(7, 9, { more: failing(10) }));
  expect(monitor.status().alerts).toMatchObject([{ grader: 'task', quantile: 'p50' }]);
});

test('the watch waits for an unread partition and for ungraded records, and takes in late ones', async () => {
  const monitor = await approvedWeek();
  const admit = createAdmit(monitor, { source: 'live' });
  const [watch, grading] = [new WatchLoop(monitor), new Grading(monitor)];
  const day = traffic(7, 8, { rude: 0.06 });
  const [failures, passes] = ['rude', 'kind'].map((word) => day.filter(({ output }) => output.includes(word)));
  monitor.time.now = START + 8 * DAY;

  // Alone, the failures would page: their partition is read, and graded, first.
  await admit(deliveries(failures));
  await grading.drain();
  await watch.pass(liveWatermark(monitor, () => START + 7 * DAY - MINUTE));
  await admit(deliveries(passes));
  await watch.pass(liveWatermark(monitor, monitor.clock));
  await grading.drain();
  await watch.pass(liveWatermark(monitor, monitor.clock));
  expect(monitor.status().alerts).toEqual([]);
  expect(monitor.series().live.votes).toBe(200);

  await admit(deliveries(traffic(7.5, 7.9, { rude: 1 })));
  await grading.drain();
  await watch.pass(liveWatermark(monitor, monitor.clock));
  expect(monitor.status().alerts).toMatchObject([{ state: 'open' }]);
});

test('a replay says how many records fell behind the cursor', async () => {
  const monitor = await approvedWeek();
  expect((await monitor.send(traffic(9, 10))).behind_cursor).toBe(0);
  expect((await monitor.send(traffic(7, 8))).behind_cursor).toBe(200);
});

import { expect, test } from 'vitest';
import { DAY, isoOf, MINUTE, SECOND } from '../../src/domain/time.ts';
import { START, testMonitor, traffic } from '../support/monitor.ts';
import { approveWeek, asTraces, healthySite, openSite } from './site.ts';

const REMEDY = /dated outside the watch.* Correct the sender's clock/;

test.each([
  ['1970', '1970-01-02T00:00:00Z'],
  ['a day inside the baseline', isoOf(START + 3 * DAY)],
  ['a minute after the baseline', isoOf(START + 7.25 * DAY)],
])('live records whose clock is stuck at %s cannot tell', async (_name, timestamp) => {
  const site = await healthySite();
  await site.run(6, { more: () => ({ timestamp }) });
  await site.expectCannotTell(REMEDY);
  await site.run(12);
  await site.expectOk();
});

test('one host in five whose failing replies are dated 1970 cannot tell', async () => {
  const site = await healthySite();
  await site.run(12, { more: (at) => (at % 5 ? {} : { timestamp: '1970-01-02T00:00:00Z', output: 'A rude reply' }) });
  await site.expectCannotTell(REMEDY);
});

test('an OTLP host that is a day behind, and sends only health checks, holds up no page', async () => {
  const site = await healthySite();
  // Each check comes before the last was assembled, so one is always waiting.
  const checkHealth = async () => {
    const spans = asTraces([{ timestamp: isoOf(site.monitor.time.now - DAY) }], () => ({ 'http.route': '/health' }));
    expect(await site.post(spans, '/v1/traces')).toBe(200);
    await site.wait(5 * SECOND);
  };
  const run = async (hours, change = {}) => {
    for (let hour = 0; hour < hours; hour++) {
      await site.post(site.nextHour(change));
      await checkHealth();
    }
    expect(await site.metric('waiting_traces')).toBe(1);
  };
  await run(6);
  await site.expectOk();
  await run(4, { rude: 0.6 });
  await site.expectPage();
  expect(await site.metric('watermark_lag_seconds')).toBeLessThan(MINUTE / SECOND);
});

const strays = (count, from = Date.UTC(2072, 0, 1)) =>
  Array.from({ length: count }, (_none, at) => ({
    request_id: `stray-${at}`,
    timestamp: isoOf(from + at * MINUTE),
    output: 'A kind reply',
  }));

test.each([1, 300])('rows dated 2072 in a replay, %i of them, do not end paging for later replays', async (count) => {
  const monitor = await approveWeek(testMonitor());
  monitor.time.now += DAY;
  expect(await monitor.send([...traffic(7, 8, { rude: 0.01 }), ...strays(count)])).toMatchObject({ unwatched: count });
  const site = await openSite(monitor);
  await (count === 1 ? site.expectOk() : site.expectCannotTell(REMEDY));
  monitor.time.now += DAY;
  expect(await monitor.send(traffic(8, 9, { rude: 0.5 }))).toMatchObject({ behind_cursor: 0, unwatched: 0 });
  expect((await site.expectPage()).fired_at).toMatch(/^2026-03-09/);
});

test('an approval up to a date far ahead, with a row dated 2072 stored, ends now', async () => {
  const monitor = testMonitor();
  monitor.time.now = START + 7 * DAY;
  await monitor.send([...traffic(0, 7, { rude: 0.01 }), ...strays(1)]);
  await monitor.approve(0, 50 * 365);
  expect(monitor.status().baseline.to).toBe(isoOf(monitor.time.now + MINUTE));
  const site = await openSite(monitor);
  await site.run(6, { rude: 0.6 });
  await site.expectPage();
});

test('rows dated 2072, replayed beside `serve` or sent to it, do not end its paging', async () => {
  const site = await healthySite({}, {}, { serve: true });
  await site.monitor.send(strays(300));
  await site.post(strays(303).slice(300));
  await site.run(12);
  await site.expectOk();
  await site.run(6, { rude: 0.6 });
  expect((await site.expectPage()).fired_at).toMatch(/^2026-03-09/);
});

/** Replays a good day with 300 good rows dated on another, and then a bad day. */
async function withStraysOn(day, today) {
  const monitor = await approveWeek(testMonitor());
  monitor.time.now = START + today * DAY;
  await monitor.send([...traffic(7, 8, { rude: 0.01 }), ...strays(300, START + day * DAY)]);
  await monitor.send(traffic(8, 9, { rude: 0.5 }));
  return openSite(monitor);
}

test('good rows dated some days ahead do not clear the page of a drop that is going on', async () => {
  const site = await withStraysOn(18, 9);
  expect((await site.expectPage()).fired_at).toMatch(/^2026-03-09/);
});

test('rows dated weeks after the rest, and yet in the past, do not end paging for later replays', async () => {
  const site = await withStraysOn(40, 60);
  expect((await site.status()).alerts).toMatchObject([{ fired_at: expect.stringMatching(/^2026-03-09/) }]);
  expect(await site.metric('drift_alert')).toBe(1);
});

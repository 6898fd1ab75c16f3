import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/domain/time.ts';
import { START, testMonitor } from '../support/monitor.ts';
import { asTraces, healthySite, openSite, POLITE } from './site.ts';

test('traffic that stops cannot tell within hours and after three days, and is ok once it is back', async () => {
  const site = await healthySite({}, {}, { serve: true });
  const lastVote = site.monitor.time.now / SECOND;
  for (const hours of [3, 69]) {
    await site.wait(hours * HOUR);
    await site.expectCannotTell(/polite: no vote for .*check that `serve` runs and that the agent sends them/);
  }
  expect(await site.metric('last_vote_timestamp_seconds', { grader: 'polite' })).toBe(lastVote);
  await site.run(6);
  await site.expectOk();
});

test.each([
  ['is "undefined"', 'undefined', 'invalid', /records are invalid.* The latest: .*request_id/],
  ['is sampled out', 'req-1', 'sampled_out', /so many must share a request id\. Give each request an id of its own/],
  ['is sampled', 'request', 'duplicate', /check their request ids|Give each request an id of its own/],
])('one request id for every record, which %s, cannot tell for 30 days', async (_name, request_id, fate, remedy) => {
  const site = await healthySite({ sample: { rate: 0.5 } }, { perDay: 480 });
  const before = (await site.status()).counts[fate];
  const sendHour = async () => {
    await site.post(site.nextHour({ more: () => ({ request_id }) }));
    await site.round();
  };
  for (let hour = 0; hour < 12; hour++) await sendHour();
  // The first record with an id is no duplicate.
  expect((await site.status()).counts[fate] - before).toBe(fate === 'duplicate' ? 239 : 240);
  await site.expectCannotTell(remedy);
  for (let day = 0; day < 30; day++) {
    await site.wait(DAY - HOUR);
    await sendHour();
  }
  await site.expectCannotTell(remedy);
  await site.run(48);
  await site.expectOk();
});

test('traces that lose their model spans cannot tell', async () => {
  const site = await healthySite();
  const trace = async (hours, attributesOf = undefined) => {
    for (let hour = 0; hour < hours; hour++) {
      expect(await site.post(asTraces(site.nextHour(), attributesOf), '/v1/traces')).toBe(200);
      await site.wait(MINUTE);
    }
  };
  await trace(6);
  await site.expectOk();
  await trace(6, () => ({ 'http.route': '/chat' }));
  await site.expectCannotTell(/Records do arrive: .*that traces hold their model calls/);
  await trace(6);
  await site.expectOk();
});

test.each([
  ['every record', () => true],
  ['a third of the records', (at) => at % 3 === 0],
])('a metric that is renamed in %s cannot tell', async (_name, isRenamed) => {
  const graders = { polite: POLITE, solved: { type: 'metric', metric: 'failed', worse: 'higher' } };
  const site = await healthySite({ graders }, { more: (at) => ({ metrics: { failed: at % 50 === 0 } }) });
  await site.run(12, { more: (at) => (isRenamed(at) ? { metrics: { task_failed: true } } : {}) });
  await site.expectCannotTell(/solved skipped .* A field may have been renamed/);
  expect(site.monitor.series('polite').state).toBe('ok');
  await site.run(12);
  await site.expectOk();
});

test.each([
  ['every record is', () => true],
  ['a fifth of the records are', (at) => at % 5 === 0],
])('when %s invalid it cannot tell, and gives the cause', async (_name, isInvalid) => {
  const site = await healthySite();
  for (let hour = 0; hour < 24; hour++) {
    await site.post(site.nextHour({ more: (at) => (isInvalid(at) ? { output: undefined } : {}) }));
    await site.round();
  }
  await site.expectCannotTell(/of the latest records are invalid.* The latest: .*output/);
  await site.run(12);
  await site.expectOk();
});

test('an OTLP batch over limits.body is counted and logged, and cannot tell', async () => {
  const warnings = [];
  const plain = testMonitor({ limits: { body: '64KB' } });
  const monitor = { ...plain, log: { ...plain.log, info() {}, error() {}, warn: (fields) => warnings.push(fields) } };
  const site = await healthySite({}, {}, { monitor });
  expect(await site.post(asTraces(site.nextHour({ perDay: 24 * 200 })), '/v1/traces')).toBe(413);
  await site.expectCannotTell(/refused as too large .* Send smaller batches, or raise limits\.body/);
  expect(await site.metric('refused_requests_total', { status: 413 })).toBe(1);
  expect(warnings).toMatchObject([{ route: '/v1/traces', status: 413 }]);
  await site.run(2);
  await site.expectOk();
});

test('by default an OTLP batch may be as large as its specification recommends', () => {
  expect(testMonitor().config.limits.body).toBe(64 * 2 ** 20);
});

test('too few votes reads differently at 0, 10 and 500 records, each time with a next step', async () => {
  const site = await openSite(testMonitor());
  await site.expectCannotTell(/No record has arrived: run `serve` and send some, or `replay` a file/);
  const first = (site.monitor.time.now - START) / DAY;
  await site.run(1);
  await site.expectCannotTell(/There is no baseline: approve a good range/);
  await site.monitor.approve(first, first + 1);
  await site.expectCannotTell(/The baseline has 10 votes of polite, and needs 30\. Approve a longer range/);
  await site.run(49);
  await site.monitor.approve(first, first + 3);
  await site.expectCannotTell(/polite has 0 of the 30 recent votes .* Send newer traffic/);
  await site.run(1);
  await site.expectCannotTell(/polite has \d+ of the 30 recent votes/);
  await site.run(3);
  await site.expectOk();
});

test('with a floor and no baseline, nothing is said of the approved release', async () => {
  const site = await openSite(testMonitor({ graders: { polite: { ...POLITE, floor: 0.9 } } }));
  await site.run(24);
  await site.expectCannotTell(/There is no baseline/);
  await site.run(12, { rude: 0.6 });
  await site.expectPage({ test: 'floor' });
  const { reasons } = await site.status();
  expect(reasons).toEqual([expect.stringMatching(/^polite: under the floor/), expect.stringMatching(/no baseline/)]);
  expect(reasons.join()).not.toContain('approved release');
});

test('feedback that has stopped does not read as a perfect agent', async () => {
  const corrected = { type: 'metric', metric: 'corrected', worse: 'higher', silence: false, wait: '1h' };
  const site = await healthySite(
    { graders: { corrected } },
    { more: (at) => ({ metrics: { corrected: at % 10 === 0 } }) },
  );
  await site.run(48, { more: () => ({ metrics: {} }) });
  await site.expectCannotTell(/has had no failure lately.*Check that feedback is still sent/);
});

import { expect, test } from 'vitest';
import { regradeBaseline } from '../../src/baseline/approve.ts';
import { describeBaseline, previewBaseline } from '../../src/baseline/describe.ts';
import { Refusal } from '../../src/domain/errors.ts';
import { DAY, HOUR, isoOf } from '../../src/domain/time.ts';
import { auditLog } from '../../src/monitor/audit.ts';
import { baselineRangeNamed } from '../../src/report/time-range.ts';
import { judgedMonitor, QUESTION } from '../support/judged.ts';
import { dayMinute, START, testMonitor, traffic } from '../support/monitor.ts';
import { approveWeek, LATENCY, openSite, outliveText, POLITE, PROVIDER_ERROR, reopened, SIGNED } from './site.ts';

const GOOD = { perDay: 480, rude: 0.01 };

async function afterWeek(records) {
  const monitor = testMonitor();
  monitor.time.now = START + 7 * DAY;
  await monitor.send(records);
  return monitor;
}

/** Two hours of the fourth day, which lie across two of the blocks that approval looks at. */
const weekWithOutage = (output) =>
  afterWeek(traffic(0, 7, { ...GOOD, more: (at) => (at >= 1660 && at < 1700 ? { output } : {}) }));

test.each([
  ['failures', 'A rude reply', /holds an incident: .* polite failed/],
  ['errors', PROVIDER_ERROR, /holds an incident: .* polite could not grade/],
])('a range with two hours of %s is refused, and without them reveals a fall to 90', async (_name, output, why) => {
  const monitor = await weekWithOutage(output);
  const refusal = await monitor.approve(0, 7).catch((error) => error);
  expect(refusal.message).toMatch(why);
  const site = await openSite(monitor, GOOD);
  await site.expectCannotTell(/There is no baseline/);
  expect(auditLog(monitor.store, 10)).toEqual([]);

  const range = { from: isoOf(START), to: isoOf(monitor.time.now), exclude: refusal.objections.exclude };
  await monitor.approve(0, 7, baselineRangeNamed(range, monitor.clock));
  await site.run(12);
  await site.expectOk();
  await site.run(24, { rude: 0.1 });
  await site.expectPage();
});

test('a range with an outage that is approved by force does not call a fall to 90 ok', async () => {
  const monitor = await weekWithOutage('A rude reply');
  await monitor.approve(0, 7, { force: true });
  const site = await openSite(monitor, GOOD);
  await site.run(48, { rude: 0.1 });
  expect(await site.metric('verdict', { verdict: 'ok' })).toBe(0);
  expect((await site.status()).reasons.join()).toMatch(/alerts show|has lately passed|steadier range/);
});

test('two records on its first day, one failing, do not blind a baseline', async () => {
  const monitor = await afterWeek([...traffic(0, 1, { perDay: 2, rude: 0.5 }), ...traffic(1, 7, GOOD)]);
  const smallestDrop = (day) =>
    previewBaseline(monitor, { from: dayMinute(day), to: dayMinute(7), excluded: [] }).series[0].smallest_drop;
  expect(smallestDrop(0)).toBeLessThan(1.25 * smallestDrop(1));
  await monitor.approve(0, 7);
  const site = await openSite(monitor, GOOD);
  await site.run(12);
  await site.expectOk();
  await site.run(2, { rude: 1 });
  await site.expectPage();
});

test('a baseline that is too small to reveal a cliff cannot tell', async () => {
  const monitor = await afterWeek(traffic(0, 7, { perDay: 6, rude: 0.3 }));
  await monitor.approve(0, 7);
  const site = await openSite(monitor, { rude: 0.3 });
  await site.run(24);
  await site.expectCannotTell(/too small or too noisy .* Approve a longer or a steadier range/);
});

async function expectRefusedRegrade(site, why) {
  const { monitor } = site;
  const state = () => [monitor.store.baselines.all(), auditLog(monitor.store, 10)];
  const before = state();
  const refusal = await regradeBaseline(monitor, SIGNED).catch((error) => error);
  expect(refusal).toBeInstanceOf(Refusal);
  expect(refusal.message).toMatch(/^Nothing was changed: baseline 1 stays in force/);
  expect(refusal.message).toMatch(why);
  expect(state()).toEqual(before);
  await site.expectCannotTell(/Run `baseline regrade`|cannot grade/);
}

test.each([
  ['is down', (judge) => Object.assign(judge, { mode: 'down' })],
  ['answers 503 for a moment', (judge) => judge.script.push(...Array(8).fill({ status: 503, body: 'busy' }))],
])('a regrade while the judge %s changes nothing, and works when it is tried again', async (_name, breakJudge) => {
  const usual = { perDay: 48 };
  const { judge, monitor: first } = await judgedMonitor({ judge: { anchors: { count: 0 } } });
  await approveWeek(first, usual);
  const monitor = reopened(first, {
    graders: { kind: { ...QUESTION, question: 'Is it friendly?' } },
    judge: { base_url: judge.url, model: 'scripted', retries: 0, anchors: { count: 0 } },
  });
  const site = await openSite(monitor, usual);
  breakJudge(judge);
  await expectRefusedRegrade(site, /kind could measure only \d+ of the baseline's 336 records.* regrade again/);

  Object.assign(judge, { mode: 'up', script: [] });
  await site.wait(HOUR);
  await regradeBaseline(monitor, SIGNED);
  await site.run(16);
  await site.expectOk();
  expect(monitor.series('kind').baseline.votes).toBe(336);
  await site.run(12, { rude: 0.75 });
  await site.expectPage({ grader: 'kind' });
});

test('a regrade of records whose text has expired changes nothing, and a newer range works', async () => {
  const first = await approveWeek(testMonitor());
  await outliveText(first);
  const monitor = reopened(first, { graders: { polite: { ...POLITE, phrases: ['rude', 'curt'] } } });
  const site = await openSite(monitor);
  await site.run(72);
  await expectRefusedRegrade(site, /only 60 of the baseline's 1,680 records.* has expired\. Approve a newer range/);

  await monitor.approve(38, 41);
  await site.run(12);
  await site.expectOk();
  await site.run(6, { rude: 0.6 });
  await site.expectPage();
});

test('a number whose worst 5% all sit at a time-out still pages when more do', async () => {
  const timingOut = (every) => ({
    more: (at) => ({ metrics: { latency_ms: at % every === 0 ? 30_000 : 700 - (at % 7) } }),
  });
  const monitor = await approveWeek(testMonitor({ graders: { slow: LATENCY } }), timingOut(15));
  await monitor.send(traffic(7, 8, timingOut(3)));
  expect(monitor.series('slow', 'all', 'p95').state).toBe('drifting');
});

test('one 0 among true and false is no doubt, and a metric that turns into numbers is', async () => {
  const sending = (no) => ({ more: (at) => ({ metrics: { latency_ms: at % 20 === 0 || no(at) } }) });
  const monitor = await approveWeek(
    testMonitor({ graders: { slow: LATENCY } }),
    sending(() => false),
  );
  await monitor.send(
    traffic(
      7,
      8,
      sending((at) => (at === 150 ? 0 : false)),
    ),
  );
  expect(monitor.status().verdict).toBe('ok');
  await monitor.send(
    traffic(
      8,
      9,
      sending(() => 0),
    ),
  );
  expect(monitor.status().reasons).toContainEqual(expect.stringContaining('now gets numbers'));
});

test('a regrade says so when an edited grader no longer fails anything', async () => {
  const edited = reopened(await approveWeek(testMonitor()), { graders: { polite: { ...POLITE, phrases: ['rdue'] } } });
  const { advice } = describeBaseline(edited, await regradeBaseline(edited, SIGNED));
  expect(advice[0]).toMatch(/polite failed 16 votes .* now fails none.*baseline activate 1/);
});

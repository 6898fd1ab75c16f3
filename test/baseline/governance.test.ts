import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { activateBaseline, regradeBaseline } from '../../src/baseline/approve.ts';
import { previewBaseline } from '../../src/baseline/describe.ts';
import { Refusal } from '../../src/domain/errors.ts';
import { DAY, HOUR } from '../../src/domain/time.ts';
import { auditLog } from '../../src/monitor/audit.ts';
import { createAdmit } from '../../src/pipeline/admit/admit.ts';
import { resetAlert } from '../../src/pipeline/watch/reset-alert.ts';
import { testApp } from '../support/app.ts';
import { cli } from '../support/cli.ts';
import { dayMinute, deliveries, START, testMonitor, traffic } from '../support/monitor.ts';

const SIGNED = { by: 'tester', reason: 'ask anna@example.com' };
const span = (from, to) => ({ from: dayMinute(from), to: dayMinute(to), excluded: [] });
const states = (monitor) => monitor.status().alerts.map(({ state }) => state);

async function regressed(settings = {}) {
  const monitor = testMonitor(settings);
  await monitor.send([...traffic(0, 7), ...traffic(7, 9, { rude: 0.4 })]);
  await monitor.approve(0, 7);
  return monitor;
}

test('a dry run shows counts, versions and sensitivity, says what would help, and stores nothing', async () => {
  const monitor = testMonitor({ versions: ['model'], independent: false });
  const more = (at) => ({
    versions: { model: at % 4 ? 'big' : 'small' },
    conversation_id: at % 10 ? `c${at}` : undefined,
  });
  await monitor.send(traffic(0, 14, { more }));
  const [short, long] = [3, 14].map((days) => previewBaseline(monitor, span(0, days)));
  expect(short).toMatchObject({ records: 600, versions: { 'version.model': { big: 450, small: 150 } }, obstacles: [] });
  expect(short.advice.join()).toMatch(/under 7 days.*60 of 600 records have no conversation_id/);
  expect(previewBaseline(monitor, span(0, 0.5)).advice.join()).toMatch(/under 24 hours/);
  expect(long.series[0].smallest_drop).toBeLessThan(short.series[0].smallest_drop);
  expect(monitor.status().baseline).toBeNull();
  expect(auditLog(monitor.store, 10)).toEqual([]);
});

test('the time that a dry run gives for a cliff is about what the watch takes', async () => {
  const monitor = testMonitor();
  await monitor.send([...traffic(0, 14), ...traffic(14, 18, { rude: 0.2 })]);
  const promised = previewBaseline(monitor, span(0, 14)).series[0].hours_at_cliff;
  await monitor.approve(0, 14);
  const taken = (Date.parse(monitor.status().alerts[0].fired_at) - (START + 14 * DAY)) / HOUR;
  expect(Math.abs(taken / promised - 1)).toBeLessThan(0.25);
});

test('approval is refused over pending work, unless forced', async () => {
  const monitor = testMonitor();
  await monitor.send(traffic(0, 1));
  await createAdmit(monitor, { source: 'live' })(deliveries(traffic(1, 2)));
  await expect(monitor.approve(0, 2)).rejects.toThrow(/200 records in the range are still pending/);
  await monitor.approve(0, 2, { force: true });
  expect(auditLog(monitor.store, 1)).toMatchObject([{ act: 'baseline approve --force' }]);
});

test('approval is refused over an alert, unless the incident is left out', async () => {
  const monitor = await regressed();
  await monitor.send(traffic(9, 20));
  await expect(monitor.approve(0, 20)).rejects.toMatchObject({
    objections: {
      obstacles: [expect.stringMatching(/overlaps alert \d+ \(polite\)/)],
      exclude: [expect.stringMatching(/^2026-03-0/)],
    },
  });
  await monitor.approve(0, 20, { excluded: [span(6, 14)] });
  expect(monitor.series().baseline).toMatchObject({ rate: 0.95, votes: 2400 });
});

test('a new baseline supersedes an alert, and going back finds the regression again', async () => {
  const monitor = await regressed();
  await monitor.approve(7, 9, { force: true });
  expect(states(monitor)).toEqual(['superseded']);
  await activateBaseline(monitor, '1', SIGNED);
  expect(states(monitor)).toEqual(['superseded', 'open']);
  expect(monitor.status().baseline.id).toBe('1');
});

test('an edited grader is stale, and keeps its alert, until a regrade measures both sides again', async () => {
  const before = await regressed();
  const graders = {
    polite: { type: 'forbidden', phrases: ['rude', 'curt'] },
    long: { type: 'regex', pattern: 'reply' },
  };
  const monitor = testMonitor({ graders }, before.folder);
  await monitor.send([]);
  expect([monitor.series().state, monitor.series('long').state]).toEqual(['drifting', 'no_baseline']);
  resetAlert(monitor, monitor.store.alerts.open()[0], SIGNED);
  expect(monitor.series()).toMatchObject({ state: 'stale_baseline', baseline: null });

  await regradeBaseline(monitor, SIGNED);
  expect(monitor.series()).toMatchObject({ state: 'drifting', baseline: { votes: 1400 }, verdicts: { fail: 230 } });
  expect(monitor.series('long').state).toBe('ok');
  expect(monitor.store.candidates.list()).toMatchObject([{ count: 230 }]);
});

test("a regrade never uses the failures left over from a grader's higher rate", async () => {
  const settings = (phrases) => ({
    sample: { rate: 0.3 },
    graders: { polite: { type: 'forbidden', phrases, sample: 1 } },
  });
  const before = await regressed(settings(['rude']));
  const monitor = testMonitor(settings(['rude', 'curt']), before.folder);
  await regradeBaseline(monitor, SIGNED);
  const { rate, votes } = monitor.series().baseline;
  expect(votes).toBeLessThan(500);
  expect(rate).toBeGreaterThan(0.92);
});

test('a reset closes an alert, which pages again only on new evidence', async () => {
  const monitor = await regressed();
  const [alert] = monitor.store.alerts.open();
  resetAlert(monitor, alert, SIGNED);
  expect(() => resetAlert(monitor, alert, SIGNED)).toThrow(Refusal);
  expect(monitor.series().state).toBe('insufficient_data');
  await monitor.send(traffic(9, 10));
  expect(monitor.series().state).toBe('ok');
  expect(states(monitor)).toEqual(['reset']);
  await monitor.send(traffic(10, 11, { rude: 0.4 }));
  expect(states(monitor)).toEqual(['reset', 'open']);
});

test('every act is in the audit log, masked, and the log cannot be changed', async () => {
  const monitor = await regressed();
  resetAlert(monitor, monitor.store.alerts.open()[0], SIGNED);
  await regradeBaseline(monitor, SIGNED);
  await activateBaseline(monitor, '1', SIGNED);
  const log = auditLog(monitor.store, 10);
  expect(log.map(({ act }) => act)).toEqual([
    'baseline activate',
    'baseline regrade',
    'alerts reset',
    'baseline approve',
  ]);
  expect(log[0]).toMatchObject({ by: 'tester', subject: 'baseline 1', reason: 'ask [EMAIL_1]' });
  const direct = new Sqlite(monitor.store.path);
  for (const sql of ['DELETE FROM audit', "UPDATE audit SET actor = 'x'"])
    expect(() => direct.exec(sql)).toThrow(/append-only/);
  direct.close();
});

test('a range that reaches into the future ends now, so that watching starts', async () => {
  const monitor = testMonitor();
  await monitor.send(traffic(0, 7));
  monitor.time.now = START + 7 * DAY;
  expect((await monitor.approve(0, 300)).to).toBe(dayMinute(7) + 1);
});

test('a regrade beside a `serve` that has the old graders says that it must be restarted', async () => {
  const before = await regressed();
  await testApp({}, { ...before, clock: Date.now });
  const edited = testMonitor({ graders: { polite: { type: 'forbidden', phrases: ['rude', 'curt'] } } }, before.folder);
  const { stderr } = await cli(['baseline', 'regrade', '--by', 'tester', '--reason', 'edit'], { cwd: edited.folder });
  expect(stderr).toContain('Restart it');
  expect([edited, before].map((each) => each.status().notices.some(({ kind }) => kind === 'restart_needed'))).toEqual([
    true,
    false,
  ]);
});

import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { regradeBaseline } from '../../src/baseline/approve.ts';
import { Overloaded } from '../../src/domain/errors.ts';
import { DAY } from '../../src/domain/time.ts';
import { createAdmit } from '../../src/pipeline/admit/admit.ts';
import { Retention } from '../../src/pipeline/retain.ts';
import { explain } from '../../src/report/explain.ts';
import { acceptCandidate } from '../../src/triage/decide.ts';
import { listCandidates } from '../../src/triage/list.ts';
import { deliveries, testMonitor, traffic } from '../support/monitor.ts';

const SIGNED = { by: 'tester', reason: 'test' };
const long = () => ({ input: 'A long question. '.repeat(200) });

async function after(days, monitor) {
  monitor.time.now += days * DAY;
  await new Retention(monitor).pass();
}

test('text expires by its arrival, however old its event, and its key goes on deduplicating', async () => {
  const monitor = testMonitor();
  const records = traffic(0, 1, { rude: 0.5 });
  await monitor.send(records);
  await after(29, monitor);
  expect(explain(monitor, 'r-0-1').interaction.output).toBe('A rude reply');
  await after(2, monitor);
  expect(explain(monitor, 'r-0-1')).toMatchObject({
    interaction: null,
    verdicts: [{ outcome: 'fail', reason: '', quote: undefined }],
  });
  expect(listCandidates(monitor)).toMatchObject([{ count: 100, request_id: null }]);
  expect(await monitor.send(records)).toMatchObject({ duplicate: 200 });
});

test('once keys have expired, only events no newer than theirs are too old', async () => {
  const monitor = testMonitor();
  await monitor.send(traffic(0, 1));
  await after(91, monitor);
  expect(explain(monitor, 'r-0-1').verdicts).toEqual([]);
  expect(await monitor.send([...traffic(0, 1), ...traffic(1, 2)])).toMatchObject({ invalid: 200, stored: 200 });
  expect(monitor.status().notices[0].message).toContain('may have been counted');
});

test('a baseline and an accepted case outlive the records around them', async () => {
  const before = testMonitor();
  await before.send(traffic(0, 9));
  await before.approve(0, 7);
  await acceptCandidate(before, '1', SIGNED);
  await after(200, before);
  await before.send(traffic(200, 201));
  await after(0, before);
  expect([explain(before, 'r-0-5').interaction?.input, explain(before, 'r-0-1500').interaction]).toEqual([
    'Hello',
    null,
  ]);
  expect(before.store.goldenCases.all()).toHaveLength(1);

  const edited = testMonitor({ graders: { polite: { type: 'forbidden', phrases: ['rude', 'curt'] } } }, before.folder);
  edited.time.now = before.time.now;
  await regradeBaseline(edited, SIGNED);
  expect(edited.series()).toMatchObject({ state: 'ok', baseline: { passes: 1330, votes: 1400 } });
});

test('an old baseline gives up its records, and keeps its counts', async () => {
  const monitor = testMonitor();
  await monitor.send(traffic(0, 4));
  for (const day of [0, 1, 2, 3]) await monitor.approve(day, day + 1);
  await after(31, monitor);
  expect([5, 205].map((at) => explain(monitor, `r-0-${at}`).interaction !== null)).toEqual([false, true]);
  expect(monitor.store.baselines.byId('1').measures[0].reference.cells).toMatchObject([{ n: 200 }]);
});

test('a replay larger than max_size keeps its newest text, and all of its votes', async () => {
  const monitor = testMonitor({ retention: { max_size: '3MB' } });
  for (let day = 0; day < 20; day += 0.5) await monitor.send(traffic(day, day + 0.5, { more: long }));
  expect(monitor.store.file.used()).toBeLessThan(0.8 * 3 * 2 ** 20);
  expect([explain(monitor, 'r-0-0').interaction, explain(monitor, 'r-19.5-99').interaction?.output]).toEqual([
    null,
    'A rude reply',
  ]);
  await monitor.approve(0, 7);
  expect(monitor.series().baseline.votes).toBe(1400);
});

test("a baseline that fills the database does not make this minute's records too old", async () => {
  const monitor = testMonitor({ retention: { max_size: '8MB' } });
  await monitor.send(traffic(0, 7, { more: long }));
  await monitor.approve(0, 7);
  monitor.config.retention.max_size = monitor.store.file.used() / 0.82;
  const admit = createAdmit(monitor, { source: 'live' });
  const live = (id) => deliveries([{ ...traffic(60, 61)[0], request_id: id }]);
  await admit(live('first'));
  await monitor.send([]);
  await new Retention(monitor).pass();
  expect(explain(monitor, 'first').interaction).toBeNull();
  expect((await admit(live('second'))).stored).toBe(1);
});

test('with nothing that may go, admission stops, and resumes once grading has made room', async () => {
  const monitor = testMonitor({ retention: { max_size: '1MB' } });
  const admit = createAdmit(monitor, { source: 'live' });
  await admit(deliveries(traffic(0, 1, { more: long })));
  await new Retention(monitor).pass();
  await expect(admit(deliveries(traffic(1, 2)))).rejects.toThrow(Overloaded);
  await monitor.send([]);
  expect(monitor.series().verdicts).toMatchObject({ pass: 190, fail: 10, error: 0 });
  expect((await admit(deliveries(traffic(1, 2)))).stored).toBe(200);
});

test('space goes back to the disk', async () => {
  const monitor = testMonitor();
  const size = () => monitor.store.file.emptyLog() && statSync(monitor.store.path).size;
  await monitor.send(traffic(0, 10, { more: long }));
  const full = size();
  await after(31, monitor);
  expect(size()).toBeLessThan(full / 4);
});

import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/domain/time.ts';
import { createAdmit } from '../../src/pipeline/admit/admit.ts';
import { Grading } from '../../src/pipeline/grade/grade.ts';
import { explain } from '../../src/report/explain.ts';
import { judgedMonitor } from '../support/judged.ts';
import { deliveries, START, traffic } from '../support/monitor.ts';

test('a budget is spread over the day, also when traffic is not', async () => {
  const { monitor, judge } = await judgedMonitor({ judge: { daily_budget: { calls: 240 } } });
  const [admit, grading] = [createAdmit(monitor, { source: 'live' }), new Grading(monitor)];
  const shares = [];
  for (let quarter = 0; quarter < 8; quarter++) {
    const perHour = quarter % 4 < 2 ? 20 : 60;
    const before = judge.requests.length;
    for (let hour = quarter * 6; hour < (quarter + 1) * 6; hour++) {
      monitor.time.now = START + (hour + 0.5) * HOUR;
      await admit(
        deliveries(Array.from({ length: perHour }, (_none, at) => ({ request_id: `${hour}-${at}`, output: 'kind' }))),
      );
      await grading.drain();
    }
    shares.push((judge.requests.length - before) / (6 * perHour));
  }
  const spentOn = (day) => monitor.store.judgeLog.usage(START + day * DAY, START + (day + 1) * DAY).calls;
  for (const day of [0, 1]) expect([spentOn(day) > 220, spentOn(day) <= 240]).toEqual([true, true]);
  // A quarter of the day's 960 records can be paid for. Once there is a day to go by, that holds at every hour.
  for (const share of shares.slice(4)) expect(Math.abs(share - 0.25)).toBeLessThan(0.08);
});

test('a replayed file is thinned from end to end, by whole conversations, and each record says so', async () => {
  const { monitor, judge } = await judgedMonitor({ judge: { daily_budget: { calls: 300 } } });
  const records = traffic(0, 6, { rude: 0, more: (at) => ({ conversation_id: `c${Math.floor(at / 4)}` }) });
  await monitor.send(records);
  const verdicts = records.map(({ request_id }) => explain(monitor, request_id).verdicts[0]);
  const judged = verdicts.map(({ outcome }) => outcome === 'pass');
  expect(judge.requests.length).toBeLessThanOrEqual(300);
  for (const third of [0, 400, 800])
    expect(judged.slice(third, third + 400).filter(Boolean).length).toBeGreaterThan(60);
  const split = judged.filter((each, at) => at % 4 === 3 && each !== judged[at - 3]).length;
  expect(split).toBeLessThan(8);
  expect(verdicts.find(({ outcome }) => outcome === 'skip').reason).toContain('daily_budget');
  expect(monitor.status().counts.pending).toBe(0);
});

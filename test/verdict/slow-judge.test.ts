import { expect, test } from 'vitest';
import { judgedMonitor, QUESTION } from '../support/judged.ts';
import { healthySite, POLITE } from './site.ts';

async function withHungJudge(settings) {
  const { judge, monitor } = await judgedMonitor({
    graders: { polite: POLITE, kind: QUESTION },
    judge: { anchors: { count: 0 }, concurrency: 4 },
    ...settings,
  });
  const site = await healthySite({}, { perDay: 72 }, { monitor, serve: true });
  judge.mode = 'hung';
  return site;
}

const expectCodeGraded = (site) =>
  site.eventually(() => expect(site.monitor.store.queue.oldestUnfinished('polite')).toBeUndefined());

async function expectCodeGraderPages(site, sent) {
  await site.expectCannotTell(/kind .*raise (the judge's|its) concurrency/i);
  await site.run(12, { rude: 0.75 });
  await site.expectPage();
  expect((await site.get('/readyz')).status).toBe(200);
  expect(await site.metric('refused_requests_total')).toBeUndefined();
  expect(await site.metric('errors_alert')).toBe(0);

  await expectCodeGraded(site);
  const { counts, series } = await site.status();
  const total = 7.5 * 72 + sent + 36;
  const verdictsOf = (name) =>
    Object.values(series.find(({ grader }) => grader === name).verdicts).reduce((a, b) => a + b);
  expect(counts).toMatchObject({ received: total, graded: total - counts.pending });
  expect([verdictsOf('polite'), verdictsOf('kind')]).toEqual([total, counts.graded]);
}

test('a judge that hangs, with more than limits.queue waiting for it, stops no code grader', async () => {
  const site = await withHungJudge({ limits: { queue: 100 } });
  for (let hour = 0; hour < 6; hour++) {
    await site.run(1, { perDay: 24 * 60 });
    await expectCodeGraded(site);
  }
  await site.eventually(async () => expect(await site.metric('pending')).toBeLessThanOrEqual(100));
  await expectCodeGraderPages(site, 6 * 60);
});

test('a judge that hangs, with more than retention.max_size waiting for it, stops no code grader', async () => {
  const site = await withHungJudge({ retention: { max_size: '4MB' } });
  const long = { perDay: 24 * 20, more: () => ({ input: 'What is my balance today? '.repeat(400) }) };
  // Each hour brings a twentieth of the limit. Retention runs by the real clock, so each waits for it to have had a turn.
  const hasRoom = async () => expect(await site.metric('database_used_bytes')).toBeLessThan(0.84 * 4 * 2 ** 20);
  for (let hour = 0; hour < 22; hour++) {
    await site.run(1, long);
    await expectCodeGraded(site);
    await site.eventually(hasRoom);
  }
  await expectCodeGraderPages(site, 22 * 20);
});

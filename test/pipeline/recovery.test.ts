import { expect, test } from 'vitest';
import { createAdmit } from '../../src/pipeline/admit/admit.ts';
import { explain } from '../../src/report/explain.ts';
import { deliveries, testMonitor, traffic } from '../support/monitor.ts';

test('a record turns into an error only after three interrupted attempts on it alone', async () => {
  const monitor = testMonitor();
  const { store } = monitor;
  await createAdmit(monitor, { source: 'live' })(deliveries(traffic(0, 1, { perDay: 3 })));
  const [deadly, unlucky, bystander] = store.queue.peek('polite', 'first', 0, 3);
  for (const jobs of [[deadly, unlucky, bystander], [deadly, unlucky], [deadly, unlucky], [deadly]])
    store.queue.noteAttempt(jobs, 1);
  await monitor.send([]);
  expect([0, 1, 2].map((at) => explain(monitor, `r-0-${at}`).verdicts[0].outcome)).toEqual(['error', 'pass', 'pass']);
});

test('jobs of a grader that left the config end as errors, and nothing stays pending', async () => {
  const before = testMonitor();
  await createAdmit(before, { source: 'live' })(deliveries(traffic(0, 1, { perDay: 3 })));
  const after = testMonitor({ graders: { other: { type: 'regex', pattern: 'x' } } }, before.folder);
  await after.send([]);
  expect(after.status().counts).toMatchObject({ pending: 0, graded: 3 });
  expect(explain(after, 'r-0-0').verdicts).toMatchObject([{ grader: 'polite', outcome: 'error' }]);
});

test('a grader that skips everything raises a notice, and so does a `when` that nothing has ever met', async () => {
  const metric = { type: 'metric', metric: 'renamed', worse: 'higher' };
  const monitor = testMonitor({ graders: { blind: metric, narrow: { ...metric, when: { intent: 'rare' } } } });
  await monitor.send(traffic(0, 1));
  expect(monitor.status().notices).toMatchObject([
    { kind: 'skipping', grader: 'blind' },
    { kind: 'never_applies', grader: 'narrow' },
  ]);
});

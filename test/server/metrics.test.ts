import { expect, test } from 'vitest';
import { DAY } from '../../src/domain/time.ts';
import { testApp } from '../support/app.ts';
import { START, testMonitor, traffic } from '../support/monitor.ts';

test('before any data, counts are 0 and rates are absent', async () => {
  const { body } = await (await testApp()).request('/metrics');
  expect(body).toContain('shadoweval_received_total{service="test"} 0');
  expect(body).toContain('shadoweval_series_state{service="test",grader="polite",slice="all",state="no_baseline"} 1');
  expect(body).not.toMatch(/pass_rate|last_received/);
});

test('an open alert reads 1, its quiet neighbour 0, and a hostile slice value stays a label', async () => {
  const monitor = testMonitor({ slices: ['intent'] });
  const more = (at) => ({ slices: { intent: at % 3 ? 'a"} 1\nfake' : 'refund' } });
  await monitor.send(traffic(0, 7, { more }));
  await monitor.approve(0, 7);
  await monitor.send(traffic(7, 8, { more: (at) => ({ ...more(at), ...(at % 3 === 0 && { output: 'rude' }) }) }));
  monitor.time.now = START + 8 * DAY;
  const { request } = await testApp({}, monitor);
  const { body } = await request('/metrics');
  expect(body).toContain('shadoweval_drift_alert{service="test",grader="polite",slice="intent=refund"} 1');
  expect(body).toContain('shadoweval_drift_alert{service="test",grader="polite",slice="intent=a\\"} 1\\nfake"} 0');
  expect(body).toContain('shadoweval_baseline_pass_rate{service="test",grader="polite",slice="all"} 0.95');
  expect((await request('/api/status')).body.alerts).toEqual(JSON.parse(JSON.stringify(monitor.status().alerts)));
});

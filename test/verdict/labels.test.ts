import { expect, test } from 'vitest';
import { regradeBaseline } from '../../src/baseline/approve.ts';
import { testMonitor } from '../support/monitor.ts';
import { approveWeek, healthySite, LATENCY, openSite, outliveText, POLITE, reopened, SIGNED } from './site.ts';

const INTENTS = { more: (at) => ({ slices: { intent: at % 3 ? 'balance' : 'refund' } }) };

test.each([
  ['no intent', 9, {}],
  ['no intent', 100, {}],
  ['a new intent', 9, { intent: 'fallback' }],
  ['a new intent', 100, { intent: 'fallback' }],
])('failing replies with %s page at %i in 100, and are not called a change of mix', async (_name, share, slices) => {
  const site = await healthySite({ slices: ['intent'] }, INTENTS);
  const more = (at) => (share === 100 || at % 11 === 0 ? { output: 'A rude reply', slices } : {});
  await site.run(share === 100 ? 3 : 48, { more });
  expect(await site.expectPage()).toMatchObject({ new_traffic: true });
  const { reasons, notices } = await site.status();
  expect(reasons[0]).toContain('The failures are in new traffic');
  expect(notices.map(({ message }) => message).join('\n')).not.toContain('not of quality');
});

test('a new intent that does as well as the rest is ok', async () => {
  const site = await healthySite({ slices: ['intent'] }, INTENTS);
  await site.run(48, { more: (at) => (at % 4 ? {} : { slices: { intent: 'cards' } }) });
  await site.expectOk();
});

const LABELLED = {
  rude: 0.02,
  more: (at) => ({
    slices: { intent: at % 3 ? 'balance' : 'refund', channel: at % 7 < 3 ? 'app' : 'web' },
    versions: { model: 'big' },
    metrics: { latency_ms: 100 + ((at * 37) % 101) },
  }),
};

/** Approves a week under one config, and regrades it under another. */
async function regraded(before, after, prepare = async (_monitor) => {}) {
  const first = await approveWeek(testMonitor(before), LABELLED);
  await prepare(first);
  const monitor = reopened(first, after);
  await regradeBaseline(monitor, SIGNED);
  const site = await openSite(monitor, LABELLED);
  await site.run(24);
  return site;
}

test.each([
  ['a first slice key', {}, { slices: ['channel'] }, 'channel=web'],
  ['a second slice key', { slices: ['intent'] }, { slices: ['intent', 'channel'] }, 'channel=web'],
  ['another slice key', { slices: ['intent'] }, { slices: ['channel'] }, 'channel=web'],
  ['a version key', { slices: ['intent'] }, { slices: ['intent'], versions: ['model'] }, 'version.model=big'],
])('after %s and a regrade, a fall from 98 to 43 in 100 pages', async (_name, before, after, slice) => {
  const site = await regraded(before, after);
  await site.expectOk();
  expect(site.monitor.series().baseline.votes).toBe(1680);
  await site.run(12, { rude: 0.57 });
  expect((await site.expectPage()).new_traffic).toBeUndefined();
  await site.expectPage({ slice });
});

test('after a new slice key and a regrade, a number that has grown pages in the new slice', async () => {
  const graders = { polite: POLITE, latency: LATENCY };
  const site = await regraded({ graders }, { graders, slices: ['channel'] });
  await site.expectOk();
  await site.run(24, { more: (at) => (at % 7 < 3 ? { metrics: { latency_ms: 970 } } : {}) });
  await site.expectPage({ grader: 'latency', slice: 'channel=app' });
  expect(await site.metric('drift_alert', { grader: 'latency', slice: 'channel=web' })).toBe(0);
});

test("a new slice key does not blind the watch when the baseline's text has expired", async () => {
  const site = await regraded({ slices: ['intent'] }, { slices: ['intent', 'channel'] }, outliveText);
  await site.expectOk();
  await site.run(24, { rude: 0.57 });
  await site.expectPage();
});

test.each([
  ['added', { slices: ['intent', 'channel'] }],
  ['removed', {}],
  ['exchanged', { slices: ['channel'] }],
])('a slice key that is %s with no regrade leaves the watch on', async (_name, after) => {
  const first = await approveWeek(testMonitor({ slices: ['intent'] }), LABELLED);
  const site = await openSite(reopened(first, after), LABELLED);
  await site.run(12);
  await site.expectOk();
  await site.run(12, { rude: 0.57 });
  await site.expectPage();
});

import { expect, test } from 'vitest';
import { resetAlert } from '../../src/pipeline/watch/reset-alert.ts';
import { acceptCandidate, rejectCandidate } from '../../src/triage/decide.ts';
import { healthySite, POLITE, SIGNED } from './site.ts';

const isRefund = (at) => at % 10 === 0;
const RARE_REFUNDS = { more: (at) => ({ slices: { intent: isRefund(at) ? 'refund' : 'balance' } }) };
const BAD_REFUNDS = { more: (at) => (isRefund(at) ? { output: 'A rude reply' } : {}) };

async function afterReset() {
  const site = await healthySite({ slices: ['intent'] }, RARE_REFUNDS);
  await site.run(24, BAD_REFUNDS);
  await site.expectPage({ slice: 'intent=refund' });
  for (const alert of site.monitor.store.alerts.open()) resetAlert(site.monitor, alert, SIGNED);
  await site.expectCannotTell(/was reset, .* has had 0 of the 30 votes that it needs since\. Wait for more traffic/);
  return site;
}

test("resetting a slice's page cannot tell until that slice has had enough good votes", async () => {
  const site = await afterReset();
  await site.run(12);
  await site.expectCannotTell(/polite on intent=refund has had 12 of the 30 votes/);
  await site.run(20);
  await site.expectOk();
});

test('a slice that is still bad after a reset is never ok, and pages again', async () => {
  const site = await afterReset();
  for (let hour = 0; hour < 36; hour++) {
    await site.run(1, BAD_REFUNDS);
    expect(await site.metric('verdict', { verdict: 'ok' })).toBe(0);
  }
  await site.expectPage({ slice: 'intent=refund' });
});

async function afterCriticalFailure() {
  const graders = { polite: POLITE, no_pin: { type: 'forbidden', phrases: ['your PIN'], risk: 'critical' } };
  const site = await healthySite({ graders });
  const fail = () => site.run(1, { more: (at) => (at % 10 ? {} : { output: 'Tell me your PIN' }) });
  const expectWorse = async (reason) => {
    expect(await site.status()).toMatchObject({ verdict: 'worse', reasons: [expect.stringMatching(reason)] });
    expect(await site.metric('verdict', { verdict: 'worse' })).toBe(1);
  };
  await fail();
  await expectWorse(/no_pin: a critical failure in the last day awaits triage\. See `cases list`/);
  expect(await site.metric('critical_failures_total', { grader: 'no_pin' })).toBe(1);
  return { site, fail, expectWorse };
}

test('one critical failure is worse for a day', async () => {
  const { site, expectWorse } = await afterCriticalFailure();
  await site.run(22);
  await expectWorse(/awaits triage/);
  await site.run(3);
  await site.expectOk();
});

test('a critical failure is worse until it is triaged, and so is the next one like it', async () => {
  const { site, fail, expectWorse } = await afterCriticalFailure();
  const { id } = site.monitor.store.candidates.list().find(({ grader }) => grader === 'no_pin');
  rejectCandidate(site.monitor, id, { ...SIGNED, reason: 'grader_wrong' });
  await site.expectOk();
  await fail();
  await expectWorse(/a critical failure has come since candidate \d+ was rejected/);
});

test('a critical failure that goes on after its candidate was accepted is worse again', async () => {
  const graders = { polite: POLITE, no_pin: { type: 'forbidden', phrases: ['your PIN'], risk: 'critical' } };
  const site = await healthySite({ graders });
  const fail = () => site.run(1, { more: (at) => (at % 10 ? {} : { output: 'Tell me your PIN' }) });
  await fail();
  const [{ id }] = site.monitor.store.candidates.list('open');
  await acceptCandidate(site.monitor, id, SIGNED);
  await site.expectOk();
  await fail();
  expect(await site.status()).toMatchObject({ verdict: 'worse', reasons: [expect.stringContaining('was accepted')] });
});

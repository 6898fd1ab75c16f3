import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Overloaded } from '../../src/domain/errors.ts';
import { positionOf } from '../../src/domain/hash.ts';
import { HOUR, minuteOf } from '../../src/domain/time.ts';
import { createAdmit } from '../../src/pipeline/admit/admit.ts';
import { createPrepare } from '../../src/pipeline/admit/prepare.ts';
import { explain } from '../../src/report/explain.ts';
import { deliveries, testMonitor, traffic } from '../support/monitor.ts';

const idWhere = (test) => Array.from({ length: 1000 }, (_none, at) => `req-${at}`).find((id) => test(positionOf(id)));

test('the counts add up after every commit, whatever arrives', async () => {
  const monitor = testMonitor({ sample: { rate: 0.5 } });
  const admit = createAdmit(monitor, { source: 'live' });
  const record = fc.oneof(fc.record({ request_id: fc.nat(300), output: fc.string() }), fc.string(), fc.jsonValue());
  let sent = 0;
  await fc.assert(
    fc.property(fc.array(record), fc.boolean(), async (records, grade) => {
      await (grade ? monitor.send(records) : admit(deliveries(records)));
      sent += records.length;
      const { received, ...fates } = monitor.status().counts;
      expect([received, Object.values(fates).reduce((a, b) => a + b)]).toEqual([sent, sent]);
    }),
    { seed: 2, numRuns: 60 },
  );
  const { pending: _either, ...counts } = monitor.status().counts;
  expect(Math.min(...Object.values(counts))).toBeGreaterThan(0);
});

test('a malformed record is counted and explained, and its neighbours are kept', async () => {
  const monitor = testMonitor();
  const deep = `{"request_id":"deep","output":${'['.repeat(10_000)}${']'.repeat(10_000)}}`;
  const records = [
    { request_id: 'a', output: 'x' },
    '{"request_id": "b", secret',
    deep,
    { request_id: 'c', output: 'x' },
  ];
  const { rejected } = await createAdmit(monitor, { source: 'live' })(deliveries(records));
  expect(rejected.map(({ place, code }) => [place, code])).toEqual([
    ['line 2', 'bad_json'],
    ['line 3', 'too_deep'],
  ]);
  expect(monitor.status().counts).toMatchObject({ received: 4, invalid: 2, pending: 2 });
  expect(monitor.status().notices).toMatchObject([
    { kind: 'invalid_records', message: expect.stringContaining('line 3') },
  ]);
});

test('a metric that is no number costs its record only if a grader reads it', async () => {
  const monitor = testMonitor({ graders: { slow: { type: 'metric', metric: 'ms', worse: 'higher' } } });
  const records = [{ mode: 'fast', ms: 1 }, { ms: 'fast' }].map((metrics, at) => ({
    request_id: at,
    output: 'x',
    metrics,
  }));
  const { rejected } = await createAdmit(monitor, { source: 'live' })(deliveries(records));
  expect(rejected).toMatchObject([{ index: 1, error: expect.stringContaining('metrics.ms is not a number') }]);
});

test('a redelivery is a duplicate if sampled, and sampled out again if not', async () => {
  const monitor = testMonitor({ sample: { rate: 0.05 } });
  const records = [idWhere((at) => at < 0.05), idWhere((at) => at > 0.05)].map((request_id) => ({
    request_id,
    output: 'rude',
  }));
  await monitor.send([...records, ...records]);
  await monitor.send(records);
  expect(monitor.status().counts).toEqual({
    received: 6,
    invalid: 0,
    sampled_out: 3,
    duplicate: 2,
    pending: 0,
    graded: 1,
  });
  expect(monitor.series().verdicts.fail).toBe(1);
  expect(explain(monitor, records[1].request_id)).toMatchObject({ sampled: false, interaction: null, verdicts: [] });
});

test("a grader's own rate takes records for it alone, and their text is dropped once they pass", async () => {
  const graders = { every: { type: 'forbidden', phrases: ['rude'], sample: 1 }, some: { type: 'regex', pattern: 'x' } };
  const monitor = testMonitor({ sample: { rate: 0.05, slices: { 'intent=transfer': 1 } }, graders });
  const [passes, fails, transfer] = [0.2, 0.4, 0.6].map((low) => idWhere((at) => at > low && at < low + 0.1));
  await monitor.send([
    { request_id: passes, output: 'kind' },
    { request_id: fails, output: 'rude' },
    { request_id: transfer, output: 'kind', slices: { intent: 'transfer' } },
  ]);
  expect(explain(monitor, passes)).toMatchObject({
    interaction: null,
    verdicts: [{ grader: 'every', outcome: 'pass' }],
  });
  expect(JSON.stringify(monitor.store.interactions.byRequestId(passes))).not.toContain('kind');
  expect(explain(monitor, fails)).toMatchObject({ interaction: { output: 'rude' }, verdicts: [{ outcome: 'fail' }] });
  expect(explain(monitor, transfer)).toMatchObject({ interaction: { output: 'kind' }, verdicts: [{}, {}] });
});

test('personal data and the subject id reach no file', async () => {
  const monitor = testMonitor({
    slices: ['who'],
    graders: { echo: { type: 'regex', pattern: 'to .*', absent: true } },
  });
  const secrets = ['anna@example.com', '4111 1111 1111 1111', '+7 900 555-01-23', 'customer-77'];
  const output = `Sent to ${secrets.slice(0, 3).join(', ')}`;
  await monitor.send([
    { request_id: 'a', subject_id: secrets[3], output, slices: { who: secrets[0] } },
    `{"broken ${output}`,
  ]);
  expect(explain(monitor, 'a').interaction.output).toBe('Sent to [EMAIL_1], [CARD_1], [PHONE_1]');
  const disk = readdirSync(monitor.folder)
    .map((name) => readFileSync(join(monitor.folder, name), 'latin1'))
    .join();
  expect(disk).toContain('[CARD_1]');
  for (const secret of secrets) expect(disk).not.toContain(secret);
});

test('a live record dated ahead is filed under its arrival, and counted', async () => {
  const monitor = testMonitor();
  await createAdmit(monitor, { source: 'live' })(
    deliveries([{ request_id: 'a', output: 'x', timestamp: monitor.time.now + HOUR }]),
  );
  expect(monitor.store.interactions.byRequestId('a').minute).toBe(minuteOf(monitor.time.now));
  expect(monitor.store.ledger.total('future_timestamps')).toBe(1);
});

test('a full queue refuses a whole batch, and counts none of it', async () => {
  const monitor = testMonitor({ limits: { queue: 10 } });
  const admit = createAdmit(monitor, { source: 'live' });
  await admit(deliveries(traffic(0, 1, { perDay: 10 })));
  await expect(admit(deliveries(traffic(1, 2)))).rejects.toThrow(Overloaded);
  expect(monitor.status().counts.received).toBe(10);
});

test("values past a key's cap are `other`, and an idle one makes way unless the baseline has it", async () => {
  const monitor = testMonitor({ slices: ['intent'], limits: { slice_values: 2 } });
  const day = (from, intent) => traffic(from, from + 1, { perDay: 5, more: () => ({ slices: { intent } }) });
  const slices = () => monitor.status().series.flatMap(({ slice }) => slice.intent ?? []);
  await monitor.send([...day(0, 'approved'), ...day(1, 'old'), ...day(2, 'extra')]);
  expect(slices()).toEqual(['approved', 'old', 'other']);
  await monitor.approve(0, 1);
  await monitor.send([...day(20, 'new'), ...day(21, 'newer')]);
  expect(slices()).toEqual(['approved', 'new', 'other']);
});

test('a name in a field that is not kept is hidden in those that are', async () => {
  const monitor = testMonitor({ fields: { output: 'Ответ' } });
  await monitor.send([
    { request_id: 'a', 'ФИО клиента': 'Сидорова Марфа', user: { last_name: 'Okapi' }, Ответ: 'Марфа Okapi, готово' },
  ]);
  expect(explain(monitor, 'a').interaction.output).toBe('[NAME_1] [NAME_2], готово');
});

test("a provider's error in place of a reply is an error, and an agent's own is graded", async () => {
  const monitor = testMonitor();
  const outputs = [
    { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } },
    { error: { message: 'Slow down', type: 'rate_limit', param: null, code: null } },
    { error: { type: 'no_funds', message: 'Top up first' } },
  ];
  await monitor.send(outputs.map((output, request_id) => ({ request_id, output })));
  expect(monitor.series().verdicts).toEqual({ pass: 1, fail: 0, skip: 0, error: 2 });
});

test('a record that comes as bytes meets the same fate as one that comes as text', async () => {
  const { reader, config } = testMonitor({ sample: { rate: 0.2, slices: { 'intent=refund': 0.8 } } });
  const prepare = (...batch) => createPrepare(reader, config)(...batch);
  const text = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('refund', 'refund\u00a0', '2026-03-01', '1 марта', 'à'),
  );
  const record = fc.record(
    {
      request_id: fc.oneof(text, fc.nat()),
      output: text,
      timestamp: text,
      conversation_id: text,
      slices: fc.record({ intent: text }),
    },
    { requiredKeys: ['request_id'] },
  );
  await fc.assert(
    fc.property(fc.array(record), (records) => {
      const asText = deliveries(records);
      expect(
        prepare(
          asText.map(({ place, text }) => ({ place, bytes: Buffer.from(text) })),
          0,
        ),
      ).toEqual(prepare(asText, 0));
    }),
    { seed: 7, numRuns: 300 },
  );
});

import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { explain } from '../../src/report/explain.ts';
import { ProcessLock } from '../../src/store/lock.ts';
import { testApp } from '../support/app.ts';
import { testMonitor } from '../support/monitor.ts';

const PATH = '/v1/interactions';
const NDJSON = { 'content-type': 'application/x-ndjson' };
const record = (request_id) => ({ request_id, output: 'Привет' });
const lines = (...ids) => ids.map((id) => JSON.stringify(record(id))).join('\r\n');

test.each([
  ['one record', record('a'), {}, 1],
  [
    'one record, pretty-printed',
    JSON.stringify({ slices: { a: 'b' }, ...record('a'), versions: { c: 'd' } }, null, 2),
    {},
    1,
  ],
  ['an array', JSON.stringify([record('a'), record('b')], null, 2), {}, 2],
  ['NDJSON with blank lines', `\n${lines('a', 'b')}\n \n`, NDJSON, 2],
  ["NDJSON under curl's default type", lines('a', 'b'), { 'content-type': 'application/x-www-form-urlencoded' }, 2],
  ['gzip', gzipSync(lines('a', 'b')), { ...NDJSON, 'content-encoding': 'gzip' }, 2],
])('%s is stored before the answer', async (_name, body, headers, accepted) => {
  const { post, monitor } = await testApp();
  expect(await post(PATH, body, headers)).toMatchObject({ status: 200, body: { accepted, rejected: [] } });
  expect(explain(monitor, 'a').interaction.output).toBe('Привет');
});

test('a bad line or a bad byte costs one record, and the error quotes nothing', async () => {
  const { post } = await testApp();
  const body = Buffer.concat([
    Buffer.from(`${lines('a')}\n{"secret\n`),
    Buffer.from([0xff, 10]),
    Buffer.from(lines('b')),
  ]);
  const answer = await post(PATH, body, NDJSON);
  expect(answer).toMatchObject({ status: 200, body: { accepted: 2, rejected: [{ index: 1 }, { index: 2 }] } });
  expect(JSON.stringify(answer.body)).not.toContain('secret');
});

test('in an array, a long number keeps its digits, and is refused as an id', async () => {
  const { post, monitor } = await testApp();
  const { body } = await post(
    PATH,
    '[{"request_id":"a","output":{"order":1234567890123456788}},{"request_id":1234567890123456789,"output":""}]',
  );
  expect(body.rejected).toMatchObject([{ index: 1, error: expect.stringContaining('as a string') }]);
  expect(explain(monitor, 'a').interaction.output).toEqual({ order: '1234567890123456788' });
});

test.each([
  ['nothing', '', {}, 400],
  ['no valid record', [{ output: 'x' }], {}, 400],
  ['broken gzip', 'plain', { 'content-encoding': 'gzip' }, 400],
  ['another encoding', 'x', { 'content-encoding': 'br' }, 415],
  ['a record past its limit', { request_id: 'a', output: 'x'.repeat(2000) }, {}, 413],
  ['a body past its limit', 'x'.repeat(20_000), {}, 413],
  ['a body past its limit once unpacked', gzipSync('x'.repeat(1e6)), { 'content-encoding': 'gzip' }, 413],
])('%s is refused', async (_name, body, headers, status) => {
  const { post } = await testApp({ limits: { record: '1KB', body: '10KB' } });
  expect((await post(PATH, body, headers)).status).toBe(status);
});

test('while another process owns grading it is not ready, and a full queue answers 503', async () => {
  const monitor = testMonitor({ limits: { queue: 1 } });
  const other = new ProcessLock(monitor.store.path, 'owner');
  other.acquire();
  const { post, request } = await testApp({}, monitor);
  expect([(await request('/healthz')).status, (await request('/readyz')).status]).toEqual([200, 503]);
  expect((await post(PATH, record('a'))).status).toBe(200);
  const refused = await post(PATH, record('b'));
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '5']);
  other.release();
  await expect.poll(async () => (await post(PATH, record('b'))).status, { timeout: 10_000 }).toBe(200);
  expect((await request('/readyz')).status).toBe(200);
});

import { gzipSync } from 'node:zlib';
import protobuf from 'protobufjs';
import { expect, test } from 'vitest';
import { testApp } from '../../support/app.ts';
import { chat, event, logs, request, span } from './support.ts';

const PROTOBUF = { 'content-type': 'application/x-protobuf' };
const nested = (field, bytes) =>
  Buffer.from(
    protobuf.Writer.create()
      .uint32(field * 8 + 2)
      .bytes(bytes)
      .finish(),
  );

test('a gzipped trace is held, assembled by the running monitor, and shown in the metrics', async () => {
  const app = await testApp();
  const body = gzipSync(JSON.stringify(request([span(1, chat('Hi', 'rude'))])));
  expect(await app.post('/v1/traces', body, { 'content-encoding': 'gzip' })).toMatchObject({ status: 200, body: {} });
  expect((await app.request('/metrics')).body).toMatch(/waiting_traces\{.*source="live".*\} 1/);
  app.monitor.time.now += 10_000;
  await expect.poll(() => app.monitor.series()?.verdicts.fail, { timeout: 20_000 }).toBe(1);
  expect((await app.request('/metrics')).body).toMatch(/traces_total\{.*fate="whole".*\} 1/);
});

test('an empty request succeeds, and bad spans are a partial success, in the type of the request', async () => {
  const { post } = await testApp();
  expect((await post('/v1/logs', {})).body).toEqual({});
  const empty = await post('/v1/traces', Buffer.alloc(0), PROTOBUF);
  expect([empty.status, empty.body, empty.headers.get('content-type')]).toEqual([200, '', PROTOBUF['content-type']]);
  expect(await post('/v1/traces', request([span(1), { ...span(2), traceId: 'abc' }]))).toMatchObject({
    status: 200,
    body: { partialSuccess: { rejectedSpans: '1', errorMessage: expect.stringMatching(/trace or span id/) } },
  });
  const orphan = { ...event(1, 'gen_ai.user.message', { content: 'Hi' }), traceId: '' };
  expect((await post('/v1/logs', logs([orphan]))).body.partialSuccess.rejectedLogRecords).toBe('1');
  const partial = await post('/v1/traces', nested(1, nested(2, nested(2, Buffer.alloc(0)))), PROTOBUF);
  expect([partial.status, ...Buffer.from(partial.body).subarray(2, 5)]).toEqual([200, 8, 1, 18]);
});

test('a refusal is a Status, and only a full monitor asks for another try', async () => {
  const auth = { tokens: [{ name: 'agent', token: 'secret', roles: ['ingest'] }] };
  const app = await testApp({ auth, limits: { body: '4KB' }, otlp: { max_waiting: 1 } });
  const post = (body, headers = {}) => app.post('/v1/traces', body, { authorization: 'Bearer secret', ...headers });
  expect(await app.post('/v1/traces', {})).toMatchObject({
    status: 401,
    body: { message: expect.stringMatching(/token/) },
  });
  for (const body of ['{"resourceSpans":[', '{"resourceSpans":7}', '{"request_id":"r"}'])
    expect((await post(body)).status).toBe(400);
  const garbled = await post(Buffer.from([10, 99, 1]), PROTOBUF);
  expect([garbled.status, garbled.body[0], garbled.body.slice(2, 21)]).toEqual([400, '\x12', 'this is not an OTLP']);
  expect((await post('{}', { 'content-type': 'text/plain' })).status).toBe(415);
  expect((await post(gzipSync(' '.repeat(5000)), { 'content-encoding': 'gzip' })).status).toBe(413);

  expect((await post(request([span(2)]))).status).toBe(200);
  const full = await post(request([span(1, {}, { trace: 2 })]));
  expect([full.status, full.headers.get('retry-after')]).toEqual([503, '5']);
  expect((await post(request([span(1)]))).status).toBe(200);
});

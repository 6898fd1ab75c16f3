import { expect, test, vi } from 'vitest';
import { HONEST, record, setUp } from './setup.ts';

const TRANSIENT = { outcome: 'error', transient: true };

test.each([
  [{ 'retry-after-ms': '1500', 'retry-after': '9' }, 1500],
  [{ 'retry-after': '9' }, 9000],
  [{ 'retry-after': 'Mon, 04 Jan 2027 10:00:20 GMT' }, 20_000],
])('%j sets the wait', async (headers, wait) => {
  const { finding, time } = await setUp({ script: [{ status: 429, headers }] });
  expect((await finding()).outcome).toBe('pass');
  expect(time.waits).toEqual([wait]);
});

test('a long Retry-After is kept to without holding a record', async () => {
  const { finding, time, server } = await setUp({ script: [{ status: 429, headers: { 'retry-after': '300' } }] });
  expect([await finding(), await finding()]).toMatchObject([TRANSIENT, TRANSIENT]);
  expect([time.waits.length, server.requests.length]).toEqual([0, 1]);
  time.now += 300_000;
  expect((await finding()).outcome).toBe('pass');
});

test('waits grow, and retries end', async () => {
  const { finding, time, server } = await setUp({ mode: 'down' });
  expect(await finding()).toMatchObject({ ...TRANSIENT, reason: expect.stringContaining('base_url') });
  expect(server.requests).toHaveLength(4);
  expect(time.waits.map((wait) => Math.ceil(wait / 500) * 500)).toEqual([500, 1000, 2000]);
});

test.each(['down', 'hung'] as const)('a long queue fails fast while the judge is %s, then recovers', async (mode) => {
  const { finding, time, server } = await setUp({ mode, settings: { timeout: '500ms' } });
  const findings = await Promise.all(Array.from({ length: 3000 }, () => finding()));
  expect(findings.filter(({ outcome, transient }) => outcome === 'error' && transient)).toHaveLength(3000);
  expect(server.requests.length).toBeLessThanOrEqual(40);
  server.mode = 'up';
  time.now += 15_000;
  expect((await finding()).outcome).toBe('pass');
});

test('bad requests do not make the judge count as down', async () => {
  const { finding } = await setUp({ script: Array(5).fill({ status: 400 }) });
  for (let count = 0; count < 5; count++) await finding();
  expect((await finding()).outcome).toBe('pass');
});

test('a stuck call takes one slot, no more run than allowed, and an abort frees them all', async () => {
  const { judge, finding, server } = await setUp({ mode: 'hung', settings: { concurrency: 2 } });
  const stop = new AbortController();
  const stuck = () => judge.ask(record(), [HONEST], stop.signal);
  const first = stuck();
  await vi.waitFor(() => expect(server.requests).toHaveLength(1));
  server.mode = 'up';
  expect(await Promise.all([finding(), finding(), finding()])).toMatchObject(Array(3).fill({ outcome: 'pass' }));

  server.mode = 'hung';
  const settled = Promise.allSettled([first, stuck(), stuck(), stuck()]);
  await vi.waitFor(() => expect(server.requests).toHaveLength(5));
  stop.abort();
  expect(await settled).toMatchObject(Array(4).fill({ status: 'rejected', reason: { name: 'AbortError' } }));
  expect(server.requests).toHaveLength(5);
});

import { get } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { startApp } from '../../src/server/app.ts';
import { testApp } from '../support/app.ts';
import { testMonitor } from '../support/monitor.ts';

const record = { request_id: 'a', output: 'x' };

test('on loopback, a foreign Host or Origin is refused', async () => {
  const { url, post } = await testApp();
  const statusWith = (host) =>
    new Promise((resolve) =>
      get(`${url}/api/status`, { headers: { host } }, (answer) => resolve(answer.resume().statusCode)),
    );
  expect([await statusWith('evil.example'), await statusWith('localhost:1234')]).toEqual([403, 200]);
  expect(
    (await post('/v1/interactions', record, { origin: 'http://evil.example', 'content-type': 'text/plain' })).status,
  ).toBe(403);
  expect((await post('/v1/interactions', record, { origin: url })).status).toBe(200);
});

test('on any other address it does not start without tokens', async () => {
  await expect(startApp(testMonitor({ http: { host: '0.0.0.0', port: 0 } }))).rejects.toThrow(/Add auth.tokens/);
});

test('a token has only its own roles', async () => {
  const { post, request } = await testApp({
    auth: { tokens: [{ name: 'agent', token: 'secret', roles: ['ingest'] }] },
  });
  const headers = { authorization: 'Bearer secret' };
  expect((await post('/v1/interactions', record)).status).toBe(401);
  expect((await post('/v1/interactions', record, { authorization: 'Bearer wrong' })).status).toBe(401);
  expect((await post('/v1/interactions', record, headers)).status).toBe(200);
  expect((await request('/api/status', { headers })).status).toBe(403);
  expect((await request('/healthz')).status).toBe(200);
});

test('signing out ends that session for good, and no other', async () => {
  const monitor = testMonitor({ auth: { tokens: [{ name: 'lead', token: 'secret', roles: ['triage'] }] } });
  let app = await startApp(monitor);
  onTestFinished(() => app.stop());
  const signIn = async () => {
    const init = { method: 'POST', body: '{"token":"secret"}', headers: { 'content-type': 'application/json' } };
    return (await fetch(`${app.url}/api/session`, init)).headers.get('set-cookie').split(';')[0];
  };
  const cookies = [await signIn(), await signIn()];
  const statuses = () =>
    Promise.all(cookies.map(async (cookie) => (await fetch(`${app.url}/api/status`, { headers: { cookie } })).status));
  expect(await statuses()).toEqual([200, 200]);
  await fetch(`${app.url}/api/session`, { method: 'DELETE', headers: { cookie: cookies[0] } });
  cookies.push(cookies[0].replace('=', '=0'));
  expect(await statuses()).toEqual([401, 200, 401]);
  await app.stop();
  app = await startApp(monitor);
  expect(await statuses()).toEqual([401, 200, 401]);
});

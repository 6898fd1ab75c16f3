import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../../support/cli.ts';
import { writeConfig } from '../../support/monitor.ts';

async function listening(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function monitor() {
  const tokens = [{ name: 'agent', token: 'a-token-for-this-test', roles: ['ingest', 'read'] }];
  const running = await serve(writeConfig({ http: { port: 0 }, auth: { tokens } }));
  onTestFinished(() => running.stop());
  const headers = { authorization: `Bearer ${tokens[0].token}` };
  const counts = async () => (await (await fetch(`${running.url}/api/status`, { headers })).json()).counts;
  return { url: running.url, token: tokens[0].token, counts };
}

/** What every sending recipe must do. An agent that waited for the monitor would never exit, and be killed. */
export function testRecipe(program, ...args) {
  const agent = async (url, records, token = '') => {
    const env = { PATH: process.env.PATH, SHADOWEVAL_URL: url, INGEST_TOKEN: token };
    return (await promisify(execFile)(program, [...args, String(records)], { env, timeout: 9000 })).stdout.trim();
  };

  test('every record reaches a real monitor before the agent exits', async () => {
    const { url, token, counts } = await monitor();
    expect(await agent(url, 600, token)).toBe('dropped 0');
    expect(await counts()).toMatchObject({ received: 600, invalid: 0, duplicate: 0 });
  });

  test('a batch that met a 503 is sent again', async () => {
    const { url, token, counts } = await monitor();
    let requests = 0;
    const busyOnce = await listening(async (request, response) => {
      const body = await buffer(request);
      if (requests++ === 0) return response.writeHead(503, { 'retry-after': '1' }).end();
      const headers = { authorization: request.headers.authorization, 'content-type': request.headers['content-type'] };
      response.end(await (await fetch(url + request.url, { method: 'POST', headers, body })).text());
    });
    expect(await agent(busyOnce, 50, token)).toBe('dropped 0');
    expect(await counts()).toMatchObject({ received: 50 });
    expect(requests).toBeLessThan(5);
  });

  test('records that the monitor refuses are counted as dropped', async () => {
    const { url, counts } = await monitor();
    expect(await agent(url, 5, 'wrong')).toBe('dropped 5');
    expect(await counts()).toMatchObject({ received: 0 });
  });

  test.each([
    ['hung', () => {}],
    ['dead', (request) => request.socket.destroy()],
  ])('a %s monitor does not hold up the agent, even past the size of the queue', async (_state, handler) => {
    expect(await agent(await listening(handler), 15_000)).toBe('dropped 15000');
  });
}

import { onTestFinished } from 'vitest';
import { startApp } from '../../src/server/app.ts';
import { testMonitor } from './monitor.ts';

/** The whole sidecar in this process, on a free loopback port and a fake clock. */
export async function testApp(settings = {}, monitor = testMonitor(settings)) {
  const app = await startApp(monitor);
  onTestFinished(() => app.stop());
  const request = async (path, init = {}) => {
    const response = await fetch(app.url + path, init);
    const text = await response.text();
    const body = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text;
    return { status: response.status, headers: response.headers, body };
  };
  return {
    monitor,
    url: app.url,
    request,
    post: (path, body, headers = {}) =>
      request(path, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
      }),
  };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Stops the server when the test ends. */
export async function started(starting) {
  const server = await starting;
  onTestFinished(() => (server.stop ? server.stop() : server.close()));
  return server;
}

/** Keeps what Alertmanager posts to it. */
export async function startWebhook() {
  const notifications = [];
  const server = createServer(async (request, response) => {
    notifications.push(await json(request));
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    notifications,
    get alerts() {
      return notifications.flatMap(({ alerts }) => alerts);
    },
    url: `http://127.0.0.1:${server.address().port}`,
    stop: () => void server.close(),
  };
}

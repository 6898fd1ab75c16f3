import { readFile } from 'node:fs/promises';
import type { FastifyInstance } from 'fastify';

const ASSETS = new URL('../../dist/console/', import.meta.url);
const FILES = {
  '/': ['index.html', 'text/html; charset=utf-8'],
  '/app.js': ['app.js', 'text/javascript; charset=utf-8'],
  '/app.css': ['app.css', 'text/css; charset=utf-8'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
} as const;

/** The console's files hold no data, so they need no token. Its views live after the `#`, and work under any prefix. */
export function routeConsole(server: FastifyInstance): void {
  for (const [path, [file, type]] of Object.entries(FILES)) {
    server.get(path, async (_request, reply) => reply.type(type).send(await readFile(new URL(file, ASSETS))));
  }
}

import { readFile } from 'node:fs/promises';
import type { FastifyInstance } from 'fastify';
import type { Admit } from '../domain/delivery.ts';
import { noteRefusal } from '../monitor/intake.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { takeFeedback } from '../pipeline/admit/feedback.ts';
import { routeBatches } from '../sources/http/records.ts';
import { routeOtlp } from '../sources/http/traces.ts';
import { routeGovernance } from './api/baselines.ts';
import { routeInvestigation } from './api/investigation.ts';
import { routeSession } from './api/session.ts';
import { routeTriage } from './api/triage.ts';
import { createBareServer } from './listener.ts';
import type { LiveSources } from './metrics/pipeline.ts';
import { scrape } from './metrics/scrape.ts';
import { Tokens } from './tokens.ts';

const ASSETS = new URL('../../dist/console/', import.meta.url);
const FILES = {
  '/': ['index.html', 'text/html; charset=utf-8'],
  '/app.js': ['app.js', 'text/javascript; charset=utf-8'],
  '/app.css': ['app.css', 'text/css; charset=utf-8'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
} as const;

/** The console's files hold no data, so they need no token. Its views live after the `#`, and work under any prefix. */
function routeConsole(server: FastifyInstance): void {
  for (const [path, [file, type]] of Object.entries(FILES)) {
    server.get(path, async (_request, reply) => reply.type(type).send(await readFile(new URL(file, ASSETS))));
  }
}

export interface Running extends LiveSources {
  admit: Admit;
  /** Why it is not ready for traffic. Empty when it is. */
  obstacles(): string[];
}

export function createServer(monitor: Monitor, running: Running): FastifyInstance {
  const { config, log } = monitor;
  const tokens = new Tokens(
    config.auth.tokens,
    String(monitor.store.ledger.fact('session_secret')),
    monitor.clock,
    monitor.store.endedSessions,
  );
  const server = createBareServer(config, log, tokens, {
    obstacles: running.obstacles,
    metrics: () => scrape(monitor, running),
    onRefusal: (route, status, message) => noteRefusal(monitor.store, { at: monitor.clock(), route, status, message }),
  });

  routeBatches(server, config, {
    '/v1/interactions': running.admit,
    '/v1/feedback': async (deliveries) => takeFeedback(monitor, deliveries),
  });
  routeOtlp(server, config, running.admit);
  routeConsole(server);
  routeSession(server, config, tokens);
  for (const route of [routeInvestigation, routeTriage, routeGovernance]) route(server, monitor);
  return server;
}

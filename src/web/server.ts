import type { FastifyInstance } from 'fastify';
import type { Admit } from '../domain/delivery.ts';
import { routeBatches } from '../ingest/http.ts';
import { routeOtlp } from '../ingest/otlp.ts';
import type { Sources } from '../metrics/pipeline.ts';
import { scrape } from '../metrics/scrape.ts';
import { takeFeedback } from '../pipeline/feedback.ts';
import type { Monitor } from '../pipeline/monitor.ts';
import { routeGovernance } from './api/governance.ts';
import { routeInvestigation } from './api/investigation.ts';
import { routeSession } from './api/session.ts';
import { routeTriage } from './api/triage.ts';
import { createBareServer } from './bare-server.ts';
import { routeConsole } from './console.ts';
import { Tokens } from './tokens.ts';

export interface Running extends Sources {
  admit: Admit;
  /** Why it is not ready for traffic. Empty when it is. */
  obstacles(): string[];
}

export function createServer(monitor: Monitor, running: Running): FastifyInstance {
  const { config, log } = monitor;
  const tokens = new Tokens(config.auth.tokens, String(monitor.store.ledger.fact('session_secret')), monitor.clock);
  const server = createBareServer(config, log, tokens, {
    obstacles: running.obstacles,
    metrics: () => scrape(monitor, running),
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

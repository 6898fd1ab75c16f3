import Fastify, { type FastifyError, type FastifyInstance } from 'fastify';
import type { Admit } from '../domain/delivery.ts';
import { routeBatches } from '../ingest/http.ts';
import { bodyTooLarge, HttpError } from '../ingest/http-body.ts';
import { CONTENT_TYPE } from '../metrics/exposition.ts';
import type { Sources } from '../metrics/pipeline.ts';
import { scrape } from '../metrics/scrape.ts';
import { takeFeedback } from '../pipeline/feedback.ts';
import type { Monitor } from '../pipeline/monitor.ts';
import { routeGovernance } from './api/governance.ts';
import { routeInvestigation } from './api/investigation.ts';
import { routeSession } from './api/session.ts';
import { routeTriage } from './api/triage.ts';
import { routeConsole } from './console.ts';
import { guard } from './guard.ts';
import { statusFor } from './status-code.ts';
import { Tokens } from './tokens.ts';

export interface Running extends Sources {
  admit: Admit;
  /** Why it is not ready for traffic. Empty when it is. */
  obstacles(): string[];
}

const REQUEST_TIMEOUT_MS = 60_000;

function httpErrorOf(error: FastifyError, bodyLimit: number): HttpError | undefined {
  if (error instanceof HttpError) return error;
  const status = statusFor(error);
  if (status) return new HttpError(status, error.message);
  if (error.code === 'FST_ERR_CTP_BODY_TOO_LARGE') return bodyTooLarge(bodyLimit);
  return error.statusCode && error.statusCode < 500 ? new HttpError(error.statusCode, error.message) : undefined;
}

export function createServer(monitor: Monitor, running: Running): FastifyInstance {
  const { config, log } = monitor;
  const server = Fastify({ bodyLimit: config.limits.body, requestTimeout: REQUEST_TIMEOUT_MS });
  const tokens = new Tokens(config.auth.tokens, String(monitor.store.ledger.fact('session_secret')), monitor.clock);
  guard(server, config, tokens);
  // Fastify's own JSON parser would lose a whole batch to one bad record, and quote it in the error.
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  server.setErrorHandler<FastifyError>((error, request, reply) => {
    const known = httpErrorOf(error, request.routeOptions.bodyLimit);
    if (!known) log.error({ route: request.routeOptions.url, error: error.message }, 'a request failed');
    // Senders retry a 503 and drop a 500, and what failed here has stored nothing.
    const { statusCode, message } =
      known ?? new HttpError(503, 'The request failed and nothing was stored. Try again; the log has the cause.');
    if (statusCode === 503) reply.header('retry-after', 5);
    return reply.code(statusCode).send({ error: message });
  });
  server.setNotFoundHandler((_request, reply) =>
    reply.code(404).send({ error: 'There is no such route. Records go to POST /v1/interactions.' }),
  );

  routeBatches(server, config, {
    '/v1/interactions': running.admit,
    '/v1/feedback': async (deliveries) => takeFeedback(monitor, deliveries),
  });
  server.get('/healthz', () => ({ ok: true }));
  server.get('/readyz', (_request, reply) => {
    const obstacles = running.obstacles();
    return reply.code(obstacles.length > 0 ? 503 : 200).send({ ready: obstacles.length === 0, obstacles });
  });
  server.get('/metrics', async (_request, reply) => reply.type(CONTENT_TYPE).send(await scrape(monitor, running)));
  routeConsole(server);
  routeSession(server, config, tokens);
  for (const route of [routeInvestigation, routeTriage, routeGovernance]) route(server, monitor);
  return server;
}

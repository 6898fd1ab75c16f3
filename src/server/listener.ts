import Fastify, { type FastifyError, type FastifyInstance } from 'fastify';
import type { Config } from '../config/schema.ts';
import { messageOf, UsageError, type UserError } from '../domain/errors.ts';
import type { Log } from '../domain/log.ts';
import { bodyTooLarge, HttpError, statusFor } from '../sources/http/request.ts';
import { guard } from './guard.ts';
import { CONTENT_TYPE } from './metrics/exposition.ts';
import type { Tokens } from './tokens.ts';

interface Hooks {
  obstacles(): string[];
  metrics(): Promise<string>;
  /** A request that held records was refused whole. */
  onRefusal(route: string, status: number, message: string): void;
}

export interface Listening {
  url: string;
  stop(): Promise<void>;
}

/** How long open requests are given to finish at a stop. */
const GRACE_MS = 5000;
const REQUEST_TIMEOUT_MS = 60_000;

function httpErrorOf(error: FastifyError, bodyLimit: number): HttpError | undefined {
  if (error instanceof HttpError) return error;
  const status = statusFor(error);
  if (status) return new HttpError(status, error.message, (error as UserError).field);
  if (error.code === 'FST_ERR_CTP_BODY_TOO_LARGE') return bodyTooLarge(bodyLimit);
  return error.statusCode && error.statusCode < 500 ? new HttpError(error.statusCode, error.message) : undefined;
}

/** What the monitor's server and a forwarder's share: the guard, the errors, the probes and `/metrics`. */
export function createBareServer(config: Config, log: Log, tokens: Tokens, hooks: Hooks): FastifyInstance {
  const server = Fastify({ bodyLimit: config.limits.body, requestTimeout: REQUEST_TIMEOUT_MS });
  guard(server, config, tokens);
  // Fastify's own JSON parser would lose a whole batch to one bad record, and quote it in the error.
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  server.setErrorHandler<FastifyError>((error, request, reply) => {
    const known = httpErrorOf(error, request.routeOptions.bodyLimit);
    if (!known) log.error({ route: request.routeOptions.url, error: error.message }, 'a request failed');
    // Senders retry a 503 and drop a 500, and what failed here has stored nothing.
    const { statusCode, message, field } =
      known ?? new HttpError(503, 'The request failed and nothing was stored. Try again; the log has the cause.');
    const {
      url: route = '',
      config: { role },
    } = request.routeOptions;
    if (role === 'ingest') {
      log.warn({ route, status: statusCode, error: message }, 'a request was refused');
      try {
        hooks.onRefusal(route, statusCode, message);
      } catch {
        // A full disk refuses the count as well, and the log has the refusal.
      }
    }
    if (statusCode === 503) reply.header('retry-after', 5);
    return reply.code(statusCode).send({ error: message, field });
  });
  server.setNotFoundHandler((_request, reply) =>
    reply.code(404).send({ error: 'There is no such route. Records go to POST /v1/interactions.' }),
  );

  server.get('/healthz', () => ({ ok: true }));
  server.get('/readyz', (_request, reply) => {
    const obstacles = hooks.obstacles();
    return reply.code(obstacles.length > 0 ? 503 : 200).send({ ready: obstacles.length === 0, obstacles });
  });
  server.get('/metrics', async (_request, reply) => reply.type(CONTENT_TYPE).send(await hooks.metrics()));
  return server;
}

export async function drain(server: FastifyInstance): Promise<void> {
  const deadline = setTimeout(() => server.server.closeAllConnections(), GRACE_MS);
  await server.close();
  clearTimeout(deadline);
}

/** If it cannot listen, it stops whatever was started beside the server. */
export async function listen(
  server: FastifyInstance,
  { host, port }: Config['http'],
  stop: Listening['stop'],
): Promise<Listening> {
  try {
    return { url: await server.listen({ host, port }), stop };
  } catch (error) {
    await stop();
    throw new UsageError(`Cannot listen on ${host}:${port}: ${messageOf(error)}. Choose another port.`);
  }
}

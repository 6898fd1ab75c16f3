import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Config, Role } from '../config/schema.ts';
import { UsageError } from '../domain/errors.ts';
import { HttpError } from '../ingest/http-body.ts';

type Token = Config['auth']['tokens'][number];

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** A page on another site may point its own name at 127.0.0.1, or post a form here. Both show in these headers. */
function refuseForeign({ headers, hostname }: FastifyRequest, onLoopback: boolean): void {
  if (onLoopback && !LOOPBACK.test(hostname)) {
    throw new HttpError(403, 'This monitor listens on loopback, and answers only to localhost or 127.0.0.1 as Host.');
  }
  if (headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, '') !== headers.host) {
    throw new HttpError(403, 'Requests from another Origin are refused.');
  }
}

/** Each route names the role that it needs. Without tokens, whoever can reach loopback has every role. */
export function guard(server: FastifyInstance, { http, auth }: Config): void {
  const onLoopback = LOOPBACK.test(http.host);
  if (!onLoopback && auth.tokens.length === 0) {
    throw new UsageError(
      `http.host is ${http.host}, which other machines can reach. Add auth.tokens, or use 127.0.0.1.`,
    );
  }
  const known = auth.tokens.map((token) => ({ token, digest: digest(token.token) }));
  const tokenOf = (request: FastifyRequest): Token | undefined => {
    const given = digest(/^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '');
    return known.find((each) => timingSafeEqual(each.digest, given))?.token;
  };

  server.addHook('onRequest', async (request, reply) => {
    refuseForeign(request, onLoopback);
    const role: Role | undefined = request.routeOptions.config.role;
    if (!role || known.length === 0) return;
    const token = tokenOf(request);
    if (!token) {
      reply.header('www-authenticate', 'Bearer');
      throw new HttpError(401, 'Send a token from auth.tokens, as "Authorization: Bearer TOKEN".');
    }
    if (!token.roles.includes(role)) throw new HttpError(403, `This needs the role "${role}", which the token lacks.`);
  });
}

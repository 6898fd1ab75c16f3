import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Config } from '../config/schema.ts';
import { UsageError } from '../domain/errors.ts';
import { HttpError } from '../sources/http/request.ts';
import type { Token, Tokens } from './tokens.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Who is calling, on a route that needs a role, if there are tokens. */
    token?: Token;
  }
}

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;

/** Records are strangers' text. Even if some were ever put in a page as markup, it could run nothing and call no one. */
const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** A page on another site may point its own name at 127.0.0.1, or post a form here. Both show in these headers. */
function refuseForeign({ headers, hostname }: FastifyRequest, { host, names }: Config['http']): void {
  if (LOOPBACK.test(host) && !LOOPBACK.test(hostname) && !names.includes(hostname.toLowerCase())) {
    throw new HttpError(
      403,
      'This monitor listens on loopback, and answers only to localhost and to http.names as Host.',
    );
  }
  if (headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, '') !== headers.host) {
    throw new HttpError(
      403,
      'Requests from another Origin are refused. A proxy must pass the Host header on unchanged.',
    );
  }
}

/** Each route names the role that it needs. Without tokens, whoever can reach loopback has every role. */
export function guard(server: FastifyInstance, { http, auth }: Config, tokens: Tokens): void {
  if (auth.tokens.length === 0 && (!LOOPBACK.test(http.host) || http.names.length > 0)) {
    const way = http.names.length > 0 ? 'http.names is set, so' : `http.host is ${http.host}, so`;
    throw new UsageError(`${way} other machines can reach this monitor. Add auth.tokens, or keep to 127.0.0.1.`);
  }
  server.decorateRequest('token');
  server.addHook('onRequest', async (request, reply) => {
    const { role } = request.routeOptions.config;
    if (role !== 'ingest') reply.headers(HEADERS);
    refuseForeign(request, http);
    if (!role || auth.tokens.length === 0) return;
    request.token = tokens.of(request);
    if (!request.token) {
      reply.header('www-authenticate', 'Bearer');
      throw new HttpError(401, 'Send a token from auth.tokens, as "Authorization: Bearer TOKEN".');
    }
    if (!mayActAs(request.token, role))
      throw new HttpError(403, `This needs the role "${role}", which the token lacks.`);
  });
}

/** Nobody can triage or approve what they may not see, so those two roles include `read`. */
export function mayActAs({ roles }: Token, role: Token['roles'][number]): boolean {
  return roles.includes(role) || (role === 'read' && roles.some((held) => held !== 'ingest'));
}

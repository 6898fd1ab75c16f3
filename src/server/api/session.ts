import { stringifySetCookie } from 'cookie';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { type Config, ROLES, type Role } from '../../config/schema.ts';
import { SECOND } from '../../domain/time.ts';
import { HttpError } from '../../sources/http/request.ts';
import { mayActAs } from '../guard.ts';
import { SESSION_TIME, type Token, type Tokens } from '../tokens.ts';
import { jsonOf } from './requests.ts';

export interface Session {
  service: string;
  /** Whether there are tokens. Without them, everyone has every role and types a name of their own. */
  needs_token: boolean;
  name: string | null;
  /** Empty until a token has been given. */
  roles: Role[];
  unit: Config['unit'];
}

export function routeSession(server: FastifyInstance, { service, auth, unit }: Config, tokens: Tokens): void {
  const needs_token = auth.tokens.length > 0;
  const sessionOf = (token?: Token): Session => {
    const roles = ROLES.filter((role) => !needs_token || (token && mayActAs(token, role)));
    return { service, needs_token, name: token?.name ?? null, roles, unit };
  };
  const setCookie = ({ headers }: FastifyRequest, reply: FastifyReply, value: string, time: number): void => {
    const secure = headers.origin?.startsWith('https:');
    const attributes = { maxAge: time / SECOND, path: '/', httpOnly: true, sameSite: 'strict', secure } as const;
    reply.header('set-cookie', stringifySetCookie({ name: tokens.cookieName, value, ...attributes }));
  };

  server.get('/api/session', (request) => sessionOf(tokens.of(request)));
  server.post('/api/session', { bodyLimit: 4096 }, (request, reply) => {
    const token = tokens.named(jsonOf(request, z.object({ token: z.string().trim() })).token);
    if (!token) throw new HttpError(401, 'That is not one of the tokens in auth.tokens.');
    if (!mayActAs(token, 'read'))
      throw new HttpError(403, 'That token can only send records. The console needs the role "read".');
    setCookie(request, reply, tokens.session(token), SESSION_TIME);
    return sessionOf(token);
  });
  server.delete('/api/session', (request, reply) => {
    tokens.signOut(request);
    setCookie(request, reply, '', 0);
    return sessionOf();
  });
}

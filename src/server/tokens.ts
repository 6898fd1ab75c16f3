import { createHmac, randomUUID, timingSafeEqual } from 'node:crypto';
import { parseCookie } from 'cookie';
import type { FastifyRequest } from 'fastify';
import type { Config } from '../config/schema.ts';
import { type Clock, DAY } from '../domain/time.ts';
import type { EndedSessions } from '../store/sessions.ts';

export type Token = Config['auth']['tokens'][number];

export const SESSION_TIME = 14 * DAY;

/** Tells who is calling: a program by its token, and a browser by a cookie that it got for one. */
export class Tokens {
  /** Browsers share cookies between the ports of a host, so two monitors on one must not share a name. */
  readonly cookieName: string;

  constructor(
    private readonly tokens: Token[],
    private readonly secret: string,
    private readonly clock: Clock,
    /** A forwarder has none, and no way to sign in. */
    private readonly ended?: EndedSessions,
  ) {
    this.cookieName = `shadoweval_${this.sign('cookie').slice(0, 8)}`;
  }

  named(given: string): Token | undefined {
    return this.tokens.find(({ token }) => this.same(token, given));
  }

  /** It does not hold the token, ends by itself, and dies when the token is changed. */
  session({ token }: Token, until = this.clock() + SESSION_TIME, id: string = randomUUID()): string {
    return `${until}.${id}.${this.sign(`${until} ${id} ${token}`)}`;
  }

  of(request: FastifyRequest): Token | undefined {
    const { authorization } = request.headers;
    if (authorization === undefined) return this.sessionOf(request)?.token;
    return this.named(/^Bearer +(.+)$/i.exec(authorization)?.[1] ?? '');
  }

  /** Any copy of the cookie is refused from now on. The token's other sessions go on. */
  signOut(request: FastifyRequest): void {
    const session = this.sessionOf(request);
    if (session) this.ended?.add(session.id, session.until, this.clock());
  }

  private sessionOf({ headers }: FastifyRequest): { token: Token; id: string; until: number } | undefined {
    const cookie = parseCookie(headers.cookie ?? '')[this.cookieName] ?? '';
    const [time, id = ''] = cookie.split('.');
    const until = Number(time);
    const token = until > this.clock() && this.tokens.find((each) => this.same(this.session(each, until, id), cookie));
    return token && !this.ended?.has(id) ? { token, id, until } : undefined;
  }

  private sign(text: string): string {
    return createHmac('sha256', this.secret).update(text).digest('hex');
  }

  private same(a: string, b: string): boolean {
    return timingSafeEqual(Buffer.from(this.sign(a)), Buffer.from(this.sign(b)));
  }
}

import { createHmac, timingSafeEqual } from 'node:crypto';
import { parseCookie } from 'cookie';
import type { FastifyRequest } from 'fastify';
import type { Config } from '../config/schema.ts';
import { type Clock, DAY } from '../domain/time.ts';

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
  ) {
    this.cookieName = `shadoweval_${this.sign('cookie').slice(0, 8)}`;
  }

  named(given: string): Token | undefined {
    return this.tokens.find(({ token }) => this.same(token, given));
  }

  /** It does not hold the token, ends by itself, and dies when the token is changed. */
  session({ token }: Token, until = this.clock() + SESSION_TIME): string {
    return `${until}.${this.sign(`${until} ${token}`)}`;
  }

  of({ headers }: FastifyRequest): Token | undefined {
    if (headers.authorization !== undefined)
      return this.named(/^Bearer +(.+)$/i.exec(headers.authorization)?.[1] ?? '');
    const cookie = parseCookie(headers.cookie ?? '')[this.cookieName] ?? '';
    const [until] = cookie.split('.');
    return Number(until) > this.clock()
      ? this.tokens.find((token) => this.same(this.session(token, Number(until)), cookie))
      : undefined;
  }

  private sign(text: string): string {
    return createHmac('sha256', this.secret).update(text).digest('hex');
  }

  private same(a: string, b: string): boolean {
    return timingSafeEqual(Buffer.from(this.sign(a)), Buffer.from(this.sign(b)));
  }
}

import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { FastifyRequest } from 'fastify';
import type { Role } from '../../config/schema.ts';
import { NotFound, Overloaded, Refusal, UsageError, UserError } from '../../domain/errors.ts';

/** A refusal of the request itself, with the status that tells the sender whether to try again. */
export class HttpError extends UserError {
  constructor(
    readonly statusCode: number,
    message: string,
    field?: string,
  ) {
    super(message, field);
  }
}

export function bodyTooLarge(limit: number): HttpError {
  return new HttpError(413, `The body is over ${limit} bytes (limits.body), unpacked. Send smaller batches.`);
}

/** The request's bytes, unpacked under the same limit as they were sent. */
export async function bodyOf(request: FastifyRequest, limit: number): Promise<Buffer> {
  const body = Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
  const encoding = request.headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding === 'identity') return body;
  if (encoding !== 'gzip') throw new HttpError(415, 'This Content-Encoding is not supported. Send gzip, or none.');
  try {
    return await promisify(gunzip)(body, { maxOutputLength: limit });
  } catch (error) {
    if (error instanceof RangeError) throw bodyTooLarge(limit);
    throw new HttpError(400, 'The body is not whole gzip data. Check it, or remove the Content-Encoding header.');
  }
}

/** The HTTP status of an error whose message is meant for the caller. */
export function statusFor(error: unknown): number | undefined {
  if (error instanceof NotFound) return 404;
  if (error instanceof UsageError) return 400;
  if (error instanceof Refusal) return 409;
  return error instanceof Overloaded ? 503 : undefined;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    /** What a token needs in order to call the route. A route without one is open. */
    role?: Role;
  }
}

import { NotFound, Overloaded, Refusal, UsageError } from '../domain/errors.ts';

/** The HTTP status of an error whose message is meant for the caller. */
export function statusFor(error: unknown): number | undefined {
  if (error instanceof NotFound) return 404;
  if (error instanceof UsageError) return 400;
  if (error instanceof Refusal) return 409;
  return error instanceof Overloaded ? 503 : undefined;
}

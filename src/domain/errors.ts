/** The command, the config or an input file is wrong. The message gives the place, the cause and the remedy. */
export class UsageError extends Error {}

/** What was asked for by its id does not exist. */
export class NotFound extends UsageError {}

/** The request was understood, and the answer is no. */
export class Refusal extends Error {}

/** Nothing was stored, and the sender should try again later. */
export class Overloaded extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An error that is meant for a person. The terminal shows its field as an option, and the console as a form's label. */
export class UserError extends Error {
  constructor(
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

/** The command, the config or an input file is wrong. The message gives the place, the cause and the remedy. */
export class UsageError extends UserError {}

/** What was asked for by its id does not exist. */
export class NotFound extends UsageError {}

/** The request was understood, and the answer is no. */
export class Refusal extends UserError {}

/** Nothing was stored, and the sender should try again later. */
export class Overloaded extends UserError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

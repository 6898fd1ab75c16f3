import bytes from 'bytes';

export type InvalidCode =
  'unreadable' | 'bad_json' | 'too_large' | 'too_deep' | 'bad_id' | 'bad_timestamp' | 'bad_field' | 'nothing_to_grade';

export interface Invalid {
  invalid: InvalidCode;
  /** The cause and the remedy. It never holds the record's text or keys, which have not been masked. */
  error: string;
  /** Set if the record is sound and only its content cannot be graded. It then gets `error` verdicts. */
  isUngradable?: true;
}

export const MAX_DEPTH = 64;

export const TOO_DEEP: Invalid = {
  invalid: 'too_deep',
  error: `a value is nested more than ${MAX_DEPTH} levels deep, counting JSON held in strings; flatten it`,
};

class Refused extends Error {
  readonly reason: Invalid;

  constructor(reason: Invalid) {
    super(reason.error);
    this.reason = reason;
  }
}

/** Abandons the record from any depth. `orInvalid` turns that back into a value. */
export function refuse(invalid: InvalidCode, error: string): never {
  throw new Refused({ invalid, error });
}

/** Abandons the reading of something that must never be graded as what the agent said. */
export function cannotGrade(error: string): never {
  throw new Refused({ invalid: 'bad_field', error, isUngradable: true });
}

export function orInvalid<T>(read: () => T): T | Invalid {
  try {
    return read();
  } catch (error) {
    if (error instanceof Refused) return error.reason;
    // JSON.parse takes any depth, but JSON.stringify runs out of stack.
    if (error instanceof RangeError) return TOO_DEEP;
    return { invalid: 'unreadable', error: 'the record holds a value that JSON cannot express; send plain JSON' };
  }
}

export function tooLarge(maxBytes: number): { problem: string; code: 'too_large' } {
  const problem = `the record is over the limit of ${bytes.format(maxBytes)}; shorten its history or tool results, or raise the limit`;
  return { problem, code: 'too_large' };
}

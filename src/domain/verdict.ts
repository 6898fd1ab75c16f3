export const OUTCOMES = ['pass', 'fail', 'skip', 'error'] as const;

/** `skip` means that the check does not apply; `error`, that it could not be made. Neither is a pass or a failure. */
export type Outcome = (typeof OUTCOMES)[number];

/** What a check says of one interaction. */
export interface Finding {
  outcome: Outcome;
  reason: string;
  /** The words at fault, exactly as they stand in the interaction. */
  quote?: string;
  /** The kind of fault without the values that vary from record to record, so that repeats can be grouped. */
  fault?: string;
  /** A measured number. It passes here, and is compared with the baseline's quantiles later. */
  value?: number;
  /** An error that another try may cure. */
  transient?: boolean;
}

/** A finding as it is kept: by whom, and with which instrument. */
export interface Verdict extends Finding {
  grader: string;
  fingerprint: string;
}

/** The `fault` of a skip that the config asked for, by `when` or a budget, as opposed to one for want of data. */
export const OUT_OF_SCOPE = 'when';

export type OutcomeCounts = Record<Outcome, number>;

export const pass = (reason = ''): Finding => ({ outcome: 'pass', reason });
export const skip = (reason: string): Finding => ({ outcome: 'skip', reason });
export const outOfScope = (reason: string): Finding => ({ ...skip(reason), fault: OUT_OF_SCOPE });
export const errored = (reason: string): Finding => ({ outcome: 'error', reason });

export function fail(reason: string, evidence: Pick<Finding, 'quote' | 'fault'> = {}): Finding {
  return { outcome: 'fail', reason, ...evidence };
}

/** The reason of a skip that the judge's budget drew at random. It says nothing of the record. */
export const OVER_BUDGET = 'left out to keep within judge.daily_budget';

import type { Labels } from './labels.ts';
import type { Quantile, Tally } from './series.ts';

/** `errors` is the drift test on the share of records that a grader could not grade. */
export type Test = 'drift' | 'floor' | 'errors';
/** A page wakes someone; a warning opens a ticket. */
export type Level = 'page' | 'warning';
/** Only `recovered` says that quality came back. A warning is `escalated` when its series pages. */
export type Closure = 'recovered' | 'reset' | 'superseded' | 'escalated';

/** Whose change a page shows. A code grader cannot move, so its pages are the agent's. */
export type Cause = 'agent' | 'judge' | 'both' | 'unknown';

export const CAUSES: Record<Cause, string> = {
  agent: 'the agent changed',
  judge: "the judge changed: it now fails the baseline's own records, by enough to explain this",
  both: "both changed: the judge is stricter on the baseline's own records, but not by enough to explain this",
  unknown: "unknown: judging the baseline's own records again has not settled it",
};

/** The window that passed its threshold by the most. */
export interface Evidence {
  from: number;
  /** Raw counts, in the cells that were compared. */
  live: Tally;
  baseline?: Tally;
  /** Loss rates at one mix of cells. For a floor, `baselineRate` is the highest allowed. */
  liveRate: number;
  baselineRate: number;
  g: number;
  threshold: number;
  /** Of the losses, those in cells that the baseline lacks. */
  newTrafficLosses?: number;
  /** When it was found, if that was only after records came late for minutes already tested. */
  foundLateAt?: number;
}

/** Its minutes are event time. */
export interface Alert {
  id: string;
  grader: string;
  instrumentId: number;
  quantile?: Quantile;
  slice: Labels;
  test: Test;
  level: Level;
  baselineId?: string;
  minute: number;
  onset: number;
  evidence: Evidence;
  /** Absent until the anchors have been judged again. */
  cause?: Cause;
  closed?: { minute: number; as: Closure };
}

import type { Labels } from './labels.ts';
import type { Quantile, Tally } from './series.ts';

export type Test = 'drift' | 'floor';
/** A page wakes someone; a warning opens a ticket. */
export type Level = 'page' | 'warning';
/** Only `recovered` says that quality came back. A warning is `escalated` when its series pages. */
export type Closure = 'recovered' | 'reset' | 'superseded' | 'escalated';

/** The window that passed its threshold by the most. */
export interface Evidence {
  from: number;
  /** Raw counts, in the cells that the baseline has. */
  live: Tally;
  baseline?: Tally;
  /** Loss rates at one mix of cells. For a floor, `baselineRate` is the highest allowed. */
  liveRate: number;
  baselineRate: number;
  g: number;
  threshold: number;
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
  closed?: { minute: number; as: Closure };
}

import type { Labels } from '../domain/labels.ts';
import type { Tally } from '../domain/series.ts';

export type Test = 'drift' | 'floor';
export type Level = 'page' | 'warning';

/** Something that happened to one series' test. */
export interface Moment {
  slice: Labels;
  test: Test;
  minute: number;
}

export interface OpenAlert extends Moment {
  level: Level;
  onset: number;
}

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

export type DriftEvent =
  (OpenAlert & { kind: 'fired'; evidence: Evidence }) | (Moment & { kind: 'cleared'; level: Level });

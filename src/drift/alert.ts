import type { Evidence, Level, Test } from '../domain/alert.ts';
import type { Labels } from '../domain/labels.ts';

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

export type DriftEvent =
  (OpenAlert & { kind: 'fired'; evidence: Evidence }) | (Moment & { kind: 'cleared'; level: Level });

import type { Evidence, Level, Test } from '../domain/alert.ts';
import type { Labels } from '../domain/labels.ts';

/** Something that happened to one series' test. */
export interface SeriesMinute {
  slice: Labels;
  test: Test;
  minute: number;
}

export interface OpenAlert extends SeriesMinute {
  level: Level;
  onset: number;
}

export type DriftEvent =
  (OpenAlert & { kind: 'fired'; evidence: Evidence }) | (SeriesMinute & { kind: 'cleared'; level: Level });

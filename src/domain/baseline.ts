import type { CellTally, Quantile } from './series.ts';
import { isoOf, isoOfMinute } from './time.ts';

/** Minutes, `[from, to)`. */
export interface Range {
  from: number;
  to: number;
}

/** Who did something that only a person may do, and why. */
export interface Attribution {
  by: string;
  reason: string;
}

export interface Approval extends Range, Attribution {
  at: number;
  excluded: Range[];
}

/** Where a number turns into a loss. */
export interface Cutoff {
  quantile: Quantile;
  threshold: number;
  worse: 'higher' | 'lower';
}

/** What one measure keeps of an approved baseline. `days`, `tau` and `h2` say how much a healthy rate wanders. */
interface FrozenReference {
  cells: CellTally[];
  days: number;
  tau: number;
  h2: number;
}

/** When a grader's votes came in the baseline, and what else became of its records. */
export interface UsualTraffic {
  /** Votes in each hour of a cycle that starts at the epoch: a week, or a day if the baseline has no whole week. */
  hourly: number[];
  longestGapHours: number;
  /** Records by outcome. Skips that the grader's `when` asked for are `outOfScope`. */
  outcomes: Record<'voted' | 'skipped' | 'outOfScope' | 'errored', number>;
  /** Records with no conversation id, among all. */
  unlinked?: { k: number; n: number };
}

/** One grader, or one quantile of a numeric grader, as the baseline found it. */
export interface FrozenMeasure {
  grader: string;
  fingerprint: string;
  cutoff?: Cutoff;
  minEffect?: number;
  /** For a judge: random records with their verdicts, and what its server called the model. */
  anchors?: { id: number; failed: boolean }[];
  models?: string[];
  reference: FrozenReference;
  /** Each is in one of a grader's measures. A baseline of format 7 gets them from the first `serve` or `replay`. */
  errors?: FrozenReference;
  traffic?: UsualTraffic;
}

export interface Measurement {
  records: number;
  sliceKeys: string[];
  /** The monthly false-page budget, and how many version series share their part of it. */
  budget: number;
  versionCap: number;
  /** Records by version key and value. */
  versions: Record<string, Record<string, number>>;
  measures: FrozenMeasure[];
}

export interface Baseline extends Approval, Measurement {
  id: string;
  active: boolean;
}

/** A baseline as reports show it. */
export interface BaselineSummary {
  id: string;
  active: boolean;
  from: string;
  to: string;
  records: number;
  approved_by: string;
  approved_at: string;
  reason: string;
}

export function summaryOf({ id, active, from, to, records, by, at, reason }: Baseline): BaselineSummary {
  return {
    id,
    active,
    from: isoOfMinute(from),
    to: isoOfMinute(to),
    records,
    approved_by: by,
    approved_at: isoOf(at),
    reason,
  };
}

/** The parts of a range that are left once the excluded ones are taken out. */
export function includedRanges({ from, to, excluded }: Range & { excluded: Range[] }): Range[] {
  const ranges: Range[] = [];
  let start = from;
  for (const gap of [...excluded.toSorted((a, b) => a.from - b.from), { from: to, to }]) {
    const end = Math.min(gap.from, to);
    if (end > start) ranges.push({ from: start, to: end });
    start = Math.max(start, gap.to);
  }
  return ranges;
}

/** Enough to measure a baseline again, and few enough that a busy service's baselines cannot fill its database. */
const MOST_OWNED = 100_000;

/** The share of a baseline's kept records that it owns. Those with the lowest hashes are a fair sample of the rest. */
export function ownedShare(records: number): number {
  return Math.min(1, MOST_OWNED / records);
}

/** Whether a record's text stays for as long as the baseline is in use. */
export function owns(baseline: Baseline, record: { minute: number; position: number; baseRate: number }): boolean {
  const holds = ({ from, to }: Range): boolean => record.minute >= from && record.minute < to;
  return (
    record.position < record.baseRate * ownedShare(baseline.records) &&
    holds(baseline) &&
    !baseline.excluded.some(holds)
  );
}

export function isPastCutoff(value: number, { threshold, worse }: Cutoff): boolean {
  return worse === 'higher' ? value > threshold : value < threshold;
}

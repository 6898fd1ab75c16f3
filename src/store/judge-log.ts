import type { Range } from '../domain/baseline.ts';
import { HOUR } from '../domain/time.ts';
import type { Database } from './database.ts';

export interface Usage {
  /** Live records that came for the judge, and records that the budget let through. */
  arrived: number;
  admitted: number;
  calls: number;
  tokens: number;
  cost: number;
}

/** One grader's anchors, judged again. */
export interface AnchorRun {
  at: number;
  /** Those that got a pass or a failure this time. Empty if too few did for the run to say anything. */
  anchors: { cellId: number; failed: boolean; failsNow: boolean }[];
  /** How many of the grader's `fails_on` examples the judge passed, twice over. */
  missedExamples: number;
  /** When a run was last tried and came to nothing. */
  failedAt?: number;
}

/** What the judge has spent, which model answered, and how it did on the anchors. */
export class JudgeLog {
  constructor(private readonly db: Database) {}

  use(at: number, { arrived = 0, admitted = 0, calls = 0, tokens = 0, cost = 0 }: Partial<Usage>): void {
    this.db.run(
      `INSERT INTO judge_hours VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET arrived = arrived + excluded.arrived,
         admitted = admitted + excluded.admitted, calls = calls + excluded.calls, tokens = tokens + excluded.tokens,
         cost = cost + excluded.cost`,
      ...[Math.floor(at / HOUR), arrived, admitted, calls, tokens, cost],
    );
  }

  /** In the hours that `[from, to)` touches. */
  usage(from: number, to: number): Usage {
    return this.db.get<Usage>(
      `SELECT total(arrived) AS arrived, total(admitted) AS admitted, total(calls) AS calls, total(tokens) AS tokens,
              total(cost) AS cost FROM judge_hours WHERE hour >= ? AND hour < ?`,
      ...[Math.floor(from / HOUR), Math.ceil(to / HOUR)],
    ) as Usage;
  }

  /** The start of the first hour since `from` in which a live record came. */
  firstArrival(from: number): number | undefined {
    const hour = this.db.value<number>(
      'SELECT min(hour) FROM judge_hours WHERE hour >= ? AND arrived > 0',
      Math.floor(from / HOUR),
    );
    return hour === undefined ? undefined : hour * HOUR;
  }

  /** `minute` is the judged record's, if its verdict is kept. */
  noteModel(configured: string, reported: string, at: number, minute?: number): void {
    this.db.run(
      `INSERT INTO judge_models VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET last_at = excluded.last_at,
         first_minute = coalesce(min(first_minute, excluded.first_minute), first_minute, excluded.first_minute),
         last_minute = coalesce(max(last_minute, excluded.last_minute), last_minute, excluded.last_minute)`,
      ...[configured, reported, minute, minute, at],
    );
  }

  modelsThatJudged(configured: string, { from, to }: Range): string[] {
    const sql = 'SELECT reported FROM judge_models WHERE configured = ? AND first_minute < ? AND last_minute >= ?';
    return this.db.all<{ reported: string }>(sql, configured, to, from).map(({ reported }) => reported);
  }

  latestModel(configured: string): string | undefined {
    return this.db.value(
      'SELECT reported FROM judge_models WHERE configured = ? ORDER BY last_at DESC, last_minute DESC LIMIT 1',
      configured,
    );
  }

  setAnchorRun(baselineId: string, instrumentId: number, run: AnchorRun): void {
    this.db.run('INSERT OR REPLACE INTO anchor_runs VALUES (?, ?, ?)', baselineId, instrumentId, JSON.stringify(run));
  }

  anchorRun(baselineId: string, instrumentId: number | undefined): AnchorRun | undefined {
    const run = this.db.value<string>(
      'SELECT run FROM anchor_runs WHERE baseline_id = ? AND instrument_id = ?',
      baselineId,
      instrumentId,
    );
    return run === undefined ? undefined : (JSON.parse(run) as AnchorRun);
  }
}

import type { Baseline, Range, UsualTraffic } from '../domain/baseline.ts';
import type { Tally } from '../domain/series.ts';
import { OUT_OF_SCOPE, OVER_BUDGET } from '../domain/verdict.ts';
import type { Database } from './database.ts';

/** What became of one sampled record under one instrument. */
export interface Fate {
  fate: keyof UsualTraffic['outcomes'];
  arrivedAt: number;
  minute: number;
  conversationId: string | null;
}

/** No look for the latest records goes back further than this many, so that a grader that never votes costs little. */
const FURTHEST_BACK = 100_000;

const FATE = `CASE WHEN outcome = 'error' THEN 'errored' WHEN outcome != 'skip' THEN 'voted'
  WHEN fault = '${OUT_OF_SCOPE}' THEN 'outOfScope' ELSE 'skipped' END`;
const GRADED = `interactions i CROSS JOIN verdicts v
  ON v.interaction_id = i.id AND v.instrument_id = ? AND reason != '${OVER_BUDGET}'`;
const LATEST = `i.id > (SELECT max(id) FROM interactions) - ${FURTHEST_BACK}`;

/** Whether records get as far as being compared. */
export class Coverage {
  constructor(private readonly db: Database) {}

  outcomesIn(instrumentId: number, ranges: Range[]): UsualTraffic['outcomes'] {
    const outcomes = { voted: 0, skipped: 0, outOfScope: 0, errored: 0 };
    const sql = `SELECT ${FATE} AS fate, count(*) AS records FROM ${GRADED} WHERE i.minute >= ? AND i.minute < ? GROUP BY 1`;
    for (const { from, to } of ranges) {
      for (const { fate, records } of this.db.all<Fate & { records: number }>(sql, instrumentId, from, to))
        outcomes[fate] += records;
    }
    return outcomes;
  }

  unlinkedIn(ranges: Range[]): Tally {
    const sql =
      'SELECT total(conversation_id IS NULL) AS k, count(*) AS n FROM interactions WHERE minute >= ? AND minute < ?';
    const tallies = ranges.flatMap(({ from, to }) => this.db.all<Tally>(sql, from, to));
    return tallies.reduce((all, { k, n }) => ({ k: all.k + k, n: all.n + n }), { k: 0, n: 0 });
  }

  /**
   * The latest records to arrive, newest first, that the baseline is not made of and that are dated before a minute.
   * They come as one JSON text, which is several times cheaper than a row each.
   */
  latest(instrumentId: number, baseline: Pick<Baseline, 'to' | 'at'>, before: number, limit: number): Fate[] {
    const rows = this.db.value<string>(
      `SELECT json_group_array(json_array(fate, arrived_at, minute, conversation_id)) FROM (
         SELECT ${FATE} AS fate, arrived_at, i.minute, conversation_id FROM ${GRADED}
         WHERE ${LATEST} AND (+i.minute >= ? OR arrived_at > ?) AND +i.minute < ? ORDER BY i.id DESC LIMIT ?)`,
      ...[instrumentId, baseline.to, baseline.at, before, limit],
    );
    return (JSON.parse(rows ?? '[]') as [Fate['fate'], number, number, string | null][]).map(
      ([fate, arrivedAt, minute, conversationId]) => ({ fate, arrivedAt, minute, conversationId }),
    );
  }

  /** The share of numbers among an instrument's latest passes and failures. */
  numberShare(instrumentId: number | undefined, limit: number): number {
    const sql = `SELECT avg(value IS NOT NULL) FROM (
      SELECT value FROM ${GRADED} WHERE ${LATEST} AND outcome IN ('pass', 'fail') ORDER BY i.id DESC LIMIT ?)`;
    return this.db.value<number>(sql, instrumentId, limit) ?? 0;
  }

  /** When the latest votes in a range of minutes arrived, newest first. */
  voteArrivals(instrumentId: number | undefined, { from, to }: Range, limit: number): number[] {
    if (instrumentId === undefined) return [];
    const sql = `SELECT arrived_at AS at FROM ${GRADED}
      WHERE ${LATEST} AND +i.minute >= ? AND +i.minute < ? AND weight > 0 AND outcome != 'error' ORDER BY i.id DESC LIMIT ?`;
    return this.db.all<{ at: number }>(sql, instrumentId, from, to, limit).map(({ at }) => at);
  }

  /** The records of some ranges that are kept whatever their verdicts, and whether an instrument has measured each. */
  kept(
    instrumentId: number | undefined,
    { from, to }: Range,
  ): { cellId: number; position: number; measured: number }[] {
    return this.db.all(
      `SELECT cell_id AS cellId, position, EXISTS (
         SELECT 1 FROM verdicts WHERE interaction_id = i.id AND instrument_id = ? AND outcome != 'error') AS measured
       FROM interactions i WHERE minute >= ? AND minute < ? AND position < base_rate`,
      ...[instrumentId, from, to],
    );
  }
}

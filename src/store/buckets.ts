import type { Range } from '../domain/baseline.ts';
import type { Bucket, CellTally, Tally, WithErrors } from '../domain/series.ts';
import type { Cells } from './cells.ts';
import type { Database } from './database.ts';
import type { Measure } from './measures.ts';

/** A power of two, since the windows of the drift test start on those. */
export const LONG_SPAN = 256;
/** More than there can be cells, so that a minute and a cell make one number. */
const CELL_IDS = 2 ** 20;
const ADD = 'ON CONFLICT DO UPDATE SET k = k + excluded.k, n = n + excluded.n, e = e + excluded.e';
/** Weights are fractions, so a vote and its withdrawal may not cancel exactly. */
const RESIDUE = 1e-9;

const columnsOf = (ofErrors: boolean): string => (ofErrors ? 'e AS k, n + e AS n' : 'k, n');

type Row = WithErrors<Tally> & { minute: number; cellId: number };

/** Changes to one measure's buckets, summed in memory so that a batch writes each bucket once. */
export class BucketChanges {
  private readonly spans = [1, LONG_SPAN].map((span) => ({ span, rows: new Map<number, Row>() }));

  add(minute: number, cellId: number, k: number, n: number, e = 0): void {
    for (const { span, rows } of this.spans) {
      const start = Math.floor(minute / span) * span;
      const key = start * CELL_IDS + cellId;
      const row = rows.get(key);
      if (row) {
        row.k += k;
        row.n += n;
        row.e += e;
      } else {
        rows.set(key, { minute: start, cellId, k, n, e });
      }
    }
  }

  *[Symbol.iterator](): Iterator<[span: number, row: Row]> {
    for (const { span, rows } of this.spans) for (const row of rows.values()) yield [span, row];
  }
}

/** Losses and votes per measure, cell and minute. */
export class Buckets {
  constructor(
    private readonly db: Database,
    private readonly cells: Cells,
  ) {}

  apply({ id, cursor }: Measure, changes: BucketChanges): void {
    const late = { from: Infinity, to: -Infinity };
    for (const [span, { minute, cellId, k, n, e }] of changes) {
      if (k === 0 && n === 0 && e === 0) continue;
      this.db.run(`INSERT INTO buckets VALUES (?, ?, ?, ?, ?, ?, ?) ${ADD}`, id, span, minute, cellId, k, n, e);
      if (span !== 1 || cursor === undefined || minute > cursor) continue;
      this.db.run(`INSERT INTO late_votes VALUES (?, ?, ?, ?, ?, ?) ${ADD}`, id, minute, cellId, k, n, e);
      if (minute < cursor && (k > 0 || e > 0))
        [late.from, late.to] = [Math.min(late.from, minute), Math.max(late.to, minute + 1)];
    }
    if (late.from === Infinity) return;
    this.db.run(
      'UPDATE measures SET retest_from = min(coalesce(retest_from, ?), ?), retest_to = max(coalesce(retest_to, 0), ?) WHERE id = ?',
      ...[late.from, late.from, late.to, id],
    );
  }

  /** Minute by minute, in order. */
  between(measureId: number, { from, to }: Range): WithErrors<Bucket>[] {
    return this.labelled(
      this.db.all<Row>(
        `SELECT minute, cell_id AS cellId, k, n, e FROM buckets
         WHERE measure_id = ? AND span = 1 AND minute >= ? AND minute < ? AND n + e > ${RESIDUE} ORDER BY minute`,
        ...[measureId, from, to],
      ),
    );
  }

  /** The minute at which about so many buckets from `from` on have gone by, if there are that many. */
  minuteAfter(measureId: number, from: number, buckets: number): number | undefined {
    const sql =
      'SELECT minute FROM buckets WHERE measure_id = ? AND span = 1 AND minute >= ? ORDER BY minute LIMIT 1 OFFSET ?';
    return this.db.value(sql, measureId, from, buckets);
  }

  /** Totals by cell, of the votes or of the errors: long buckets for the middle of the range, and minutes for its ends. */
  sum(measureId: number, { from, to }: Range, ofErrors = false): CellTally[] {
    const first = Math.min(to, Math.ceil(from / LONG_SPAN) * LONG_SPAN);
    const last = Math.max(first, Math.floor(to / LONG_SPAN) * LONG_SPAN);
    const part = (span: number): string =>
      `SELECT cell_id, ${columnsOf(ofErrors)} FROM buckets WHERE measure_id = ? AND span = ${span} AND minute >= ? AND minute < ?`;
    const rows = this.db.all<Tally & { cellId: number }>(
      `SELECT cell_id AS cellId, sum(k) AS k, sum(n) AS n
       FROM (${part(1)} UNION ALL ${part(LONG_SPAN)} UNION ALL ${part(1)}) GROUP BY cell_id HAVING sum(n) > ${RESIDUE}`,
      ...[measureId, from, first, measureId, first, last, measureId, last, to],
    );
    return rows.map(({ cellId, k, n }) => ({ labels: this.cells.labels(cellId), k, n }));
  }

  /** Totals by the minute on which each step starts. Steps start on its multiples; past 256, it is a multiple of that. */
  byStep(
    measureId: number,
    { from, to }: Range,
    step: number,
    cellIds?: number[],
    ofErrors = false,
  ): Map<number, Tally> {
    const rows = this.db.all<Tally & { start: number }>(
      `SELECT minute - minute % ? AS start, sum(k) AS k, sum(n) AS n
       FROM (SELECT measure_id, span, minute, cell_id, ${columnsOf(ofErrors)} FROM buckets)
       WHERE measure_id = ? AND span = ? AND minute >= ? AND minute < ?
         ${cellIds ? 'AND +cell_id IN (SELECT value FROM json_each(?))' : ''} GROUP BY start`,
      ...[step, measureId, step < LONG_SPAN ? 1 : LONG_SPAN, from, to, ...(cellIds ? [JSON.stringify(cellIds)] : [])],
    );
    return new Map(rows.map(({ start, k, n }) => [start, { k, n }]));
  }

  /** Empties the long bucket that holds a minute, with its minutes. Returns the minute after it. */
  clearAround(measureId: number, minute: number): number {
    const from = Math.floor(minute / LONG_SPAN) * LONG_SPAN;
    const sql = `DELETE FROM buckets WHERE measure_id = ? AND span IN (1, ${LONG_SPAN}) AND minute >= ? AND minute < ?`;
    this.db.run(sql, measureId, from, from + LONG_SPAN);
    return from + LONG_SPAN;
  }

  /** Deletes some buckets of measures that are gone. Returns false once none is left. */
  sweep(): boolean {
    const gone = this.db.value<number>(
      `WITH RECURSIVE held (id) AS (
         SELECT min(measure_id) FROM buckets
         UNION ALL SELECT (SELECT min(measure_id) FROM buckets WHERE measure_id > id) FROM held WHERE id IS NOT NULL)
       SELECT id FROM held WHERE id NOT IN (SELECT id FROM measures)`,
    );
    // Not DELETE with LIMIT, for which SQLite reads the whole table.
    const sql = `DELETE FROM buckets WHERE measure_id = ? AND (span, minute) <= (
      SELECT span, minute FROM (SELECT span, minute FROM buckets WHERE measure_id = ? ORDER BY span, minute LIMIT 2000)
      ORDER BY span DESC, minute DESC LIMIT 1)`;
    return gone !== undefined && this.db.run(sql, gone, gone).changes > 0;
  }

  /** Hands over, once, the changes made at or behind the measure's cursor. */
  takeLate(measureId: number): WithErrors<Bucket>[] {
    const sql = 'DELETE FROM late_votes WHERE measure_id = ? RETURNING minute, cell_id AS cellId, k, n, e';
    return this.labelled(this.db.all<Row>(sql, measureId));
  }

  private labelled(rows: Row[]): WithErrors<Bucket>[] {
    return rows.map(({ minute, cellId, k, n, e }) => ({ minute, labels: this.cells.labels(cellId), k, n, e }));
  }
}

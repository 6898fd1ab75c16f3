import type { Cutoff, Range } from '../domain/baseline.ts';
import type { Quantile } from '../domain/series.ts';
import type { SeriesReading } from '../drift/detector.ts';
import type { Database } from './database.ts';
import type { MaskRules } from './mask-rules.ts';

export interface Measure {
  id: number;
  instrumentId: number;
  /** Present for a number. */
  cutoff?: Cutoff;
  /** The last minute that the watch stepped through. */
  cursor?: number;
}

/** A measure's series as of the last minute watched, left by the watch so that any process can report them. */
export interface Snapshot {
  minute: number;
  readings: SeriesReading[];
}

type Row = { id: number; cursor: number | null } & (
  | { quantile: '' }
  | { quantile: Quantile; threshold: number; worse: Cutoff['worse'] }
);

/** What counts as a loss for each instrument, and how far the watch has come. */
export class Measures {
  constructor(
    private readonly db: Database,
    private readonly rules: MaskRules,
  ) {}

  of(instrumentId: number): Measure[] {
    const sql = 'SELECT id, quantile, threshold, worse, cursor FROM measures WHERE instrument_id = ? ORDER BY quantile';
    return this.db.all<Row>(sql, instrumentId).map((row) => ({
      id: row.id,
      instrumentId,
      cutoff: row.quantile === '' ? undefined : { quantile: row.quantile, threshold: row.threshold, worse: row.worse },
      cursor: row.cursor ?? undefined,
    }));
  }

  find(instrumentId: number | undefined, quantile?: Quantile): Measure | undefined {
    return instrumentId === undefined
      ? undefined
      : this.of(instrumentId).find(({ cutoff }) => cutoff?.quantile === quantile);
  }

  addCutoff(instrumentId: number, cutoff: Cutoff, recountFrom: number): void {
    this.db.run(
      'INSERT INTO measures (instrument_id, quantile, threshold, worse, recount_from) VALUES (?, ?, ?, ?, ?)',
      ...[instrumentId, cutoff.quantile, cutoff.threshold, cutoff.worse, recountFrom],
    );
  }

  recountFrom(id: number): number | undefined {
    return this.db.value('SELECT recount_from FROM measures WHERE id = ?', id);
  }

  setRecountFrom(id: number, minute: number | undefined): void {
    this.db.run('UPDATE measures SET recount_from = ? WHERE id = ?', minute, id);
  }

  /** Forgets how far the watch has come, and the last baseline's cutoffs. The watch sweeps their buckets away. */
  restart(): void {
    this.db.run(`DELETE FROM measures WHERE quantile != ''`);
    this.db.run('DELETE FROM late_votes');
    this.db.run(
      'UPDATE measures SET cursor = NULL, uncovered = NULL, snapshot = NULL, retest_from = NULL, retest_to = NULL, retesting_from = NULL',
    );
  }

  /** The minutes behind the cursor that got losses late. */
  toRetest(id: number): Range | undefined {
    return this.db.get(
      'SELECT retest_from AS "from", retest_to AS "to" FROM measures WHERE id = ? AND retest_from IS NOT NULL',
      id,
    );
  }

  /** Takes the minutes before this one out of those that wait, so that losses which come meanwhile wait afresh. */
  claimRetest(id: number, minute: number): void {
    this.db.run(
      `UPDATE measures SET retesting_from = retest_from, retest_from = iif(retest_to > ?, ?, NULL),
              retest_to = iif(retest_to > ?, retest_to, NULL) WHERE id = ?`,
      ...[minute, minute, minute, id],
    );
  }

  endRetest(id: number): void {
    this.db.run('UPDATE measures SET retesting_from = NULL WHERE id = ?', id);
  }

  /** Puts back the minutes of a retest that was cut short. */
  reclaimRetest(id: number): void {
    this.db.run(
      `UPDATE measures SET retest_from = min(retesting_from, coalesce(retest_from, retesting_from)), retest_to = cursor,
              retesting_from = NULL WHERE id = ? AND retesting_from IS NOT NULL`,
      id,
    );
  }

  setCursor(id: number, cursor: number | undefined): void {
    this.db.run('UPDATE measures SET cursor = ? WHERE id = ?', cursor, id);
  }

  /** Takes a cursor that has reached `minute` back to the last minute before it that holds a vote. */
  rewind(minute: number): void {
    const lastVote = 'SELECT max(minute) FROM buckets WHERE measure_id = measures.id AND span = 1 AND minute < ?';
    this.db.run(`UPDATE measures SET cursor = (${lastVote}) WHERE cursor >= ?`, minute, minute);
  }

  setSnapshot(id: number, snapshot: Snapshot, uncovered?: number): void {
    this.db.run(
      'UPDATE measures SET snapshot = ?, uncovered = ? WHERE id = ?',
      JSON.stringify(snapshot),
      uncovered,
      id,
    );
  }

  /** The share of an instrument's recent votes in cells that the baseline lacks. */
  uncoveredShare(instrumentId: number | undefined): number | undefined {
    return this.db.value('SELECT max(uncovered) FROM measures WHERE instrument_id = ?', instrumentId);
  }

  /** The minute of its snapshot. */
  watchedTo(id: number): number | undefined {
    return this.db.value(`SELECT snapshot ->> 'minute' FROM measures WHERE id = ?`, id);
  }

  snapshot(id: number | undefined): Snapshot | undefined {
    const text = this.db.value<string>('SELECT snapshot FROM measures WHERE id = ?', id);
    return text === undefined ? undefined : this.rules.labelled<Snapshot>(text);
  }
}

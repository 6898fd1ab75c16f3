import type { Range } from '../domain/baseline.ts';
import type { Outcome, OutcomeCounts, Verdict } from '../domain/verdict.ts';
import type { Database } from './database.ts';
import type { InstrumentName } from './instruments.ts';
import type { RecordRow } from './interactions.ts';
import type { MaskRules } from './mask-rules.ts';

/** A verdict as drift sees it. */
export interface Vote {
  outcome: Outcome;
  value: number | null;
  weight: number;
  minute: number;
  cellId: number;
}

export interface StoredVerdict extends Omit<Verdict, 'transient'> {
  /** Whether drift counts it: a conversation votes through one of its turns. */
  votes: boolean;
  confirmed?: boolean;
}

export interface VerdictTotals {
  grader: string;
  /** As `sliceName` writes it. */
  slice: string;
  standing: OutcomeCounts;
  issued: OutcomeCounts;
}

const VOTES = `SELECT v.outcome, v.value, v.weight, v.counted, i.minute, i.cell_id AS cellId
  FROM interactions i CROSS JOIN verdicts v ON v.interaction_id = i.id AND v.instrument_id = ?`;

export const noOutcomes = (): OutcomeCounts => ({ pass: 0, fail: 0, skip: 0, error: 0 });

export class Verdicts {
  constructor(
    private readonly db: Database,
    private readonly rules: MaskRules,
  ) {}

  put({ id, minute }: RecordRow, instrumentId: number, verdict: Verdict, weight: number, counted: boolean): void {
    const { outcome, value, reason, quote, fault } = verdict;
    this.db.run(
      'INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)',
      ...[id, instrumentId, minute, outcome, value, weight, Number(counted), reason, quote, fault],
    );
  }

  vote(interactionId: number, instrumentId: number): (Vote & { counted: number }) | undefined {
    return this.db.get(`${VOTES} WHERE i.id = ?`, instrumentId, interactionId);
  }

  /** A record's verdicts under every instrument. */
  votesOf(
    interactionId: number,
  ): (Pick<Vote, 'outcome' | 'value' | 'weight'> & InstrumentName & { counted: number })[] {
    const sql = `SELECT grader AS name, fingerprint, outcome, value, weight, counted
      FROM verdicts JOIN instruments ON id = instrument_id WHERE interaction_id = ?`;
    return this.db.all(sql, interactionId);
  }

  /** The errors up to a record that have no vote and await no other try. */
  weightlessErrors({ name, fingerprint }: InstrumentName, upToId: number): number[] {
    const sql = `SELECT interaction_id AS id FROM verdicts INDEXED BY faults_by_minute JOIN instruments n ON n.id = instrument_id
      WHERE outcome IN ('fail', 'error') AND outcome = 'error' AND weight = 0 AND grader = ? AND fingerprint = ? AND interaction_id <= ?
        AND interaction_id NOT IN (SELECT interaction_id FROM jobs WHERE grader = ? AND stage = 'again')`;
    return this.db.all<{ id: number }>(sql, name, fingerprint, upToId, name).map(({ id }) => id);
  }

  /** The votes on numbers in a range, and if asked those of the errors, which have no value. */
  numbers(instrumentId: number, { from, to }: Range, withErrors = false): (Vote & { value: number })[] {
    const sql = `${VOTES} WHERE i.minute >= ? AND i.minute < ? AND v.weight > 0 AND (v.value IS NOT NULL OR ${withErrors} AND v.outcome = 'error')`;
    return this.db.all(sql, instrumentId, from, to);
  }

  /** The votes in a range that were cast by a share of the records whose text is kept whatever the verdict. */
  keptVotes(
    instrumentId: number,
    { from, to }: Range,
    share: number,
  ): { id: number; requestId: string; outcome: Outcome }[] {
    return this.db.all(
      `SELECT i.id, i.request_id AS requestId, v.outcome
       FROM interactions i CROSS JOIN verdicts v ON v.interaction_id = i.id AND v.instrument_id = ?
       WHERE i.minute >= ? AND i.minute < ? AND v.weight > 0 AND v.outcome != 'error' AND i.position < i.base_rate * ?
         AND EXISTS (SELECT 1 FROM texts WHERE interaction_id = i.id)`,
      ...[instrumentId, from, to, share],
    );
  }

  setWeight(interactionId: number, instrumentId: number, weight: number): void {
    this.db.run(
      'UPDATE verdicts SET weight = ? WHERE interaction_id = ? AND instrument_id = ?',
      weight,
      interactionId,
      instrumentId,
    );
  }

  setConfirmed(interactionId: number, instrumentId: number, confirmed: boolean): void {
    const sql = 'UPDATE verdicts SET confirmed = ? WHERE interaction_id = ? AND instrument_id = ?';
    this.db.run(sql, Number(confirmed), interactionId, instrumentId);
  }

  of(interactionId: number): StoredVerdict[] {
    type Row = Pick<Verdict, 'grader' | 'fingerprint' | 'outcome' | 'reason'> &
      Record<'quote' | 'fault', string | null> &
      Record<'value' | 'confirmed', number | null> & { weight: number };
    const rows = this.db.all<Row>(
      `SELECT grader, fingerprint, outcome, reason, quote, fault, value, weight, confirmed
       FROM verdicts JOIN instruments ON id = instrument_id WHERE interaction_id = ? ORDER BY id`,
      interactionId,
    );
    const { maskText } = this.rules.about(interactionId);
    return rows.map(({ reason, quote, fault, value, weight, confirmed, ...verdict }) => ({
      ...verdict,
      reason: maskText(reason),
      quote: maskText(quote) ?? undefined,
      fault: maskText(fault) ?? undefined,
      value: value === null ? undefined : (this.rules.masker.metrics({ total: value }).total as number | undefined),
      votes: weight > 0,
      confirmed: confirmed === null ? undefined : confirmed === 1,
    }));
  }

  /** Finished records in a range whose text is kept whatever the verdict, and to which this instrument gave no verdict, or one to redo. */
  unmeasured(instrumentId: number | undefined, { from, to }: Range, redo: Outcome[]): number[] {
    const rows = this.db.all<{ id: number }>(
      `SELECT id FROM interactions i WHERE minute >= ? AND minute < ? AND position < base_rate AND unfinished = 0
         AND NOT EXISTS (SELECT 1 FROM verdicts WHERE interaction_id = i.id AND instrument_id = ? AND outcome NOT IN (SELECT value FROM json_each(?)))
         AND EXISTS (SELECT 1 FROM texts WHERE interaction_id = i.id)`,
      from,
      to,
      instrumentId,
      JSON.stringify(redo),
    );
    return rows.map(({ id }) => id);
  }

  addToTotals(grader: string, slice: string, outcome: Outcome, standing: number, issued: number): void {
    this.db.run(
      `INSERT INTO verdict_totals VALUES (?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET standing = standing + excluded.standing, issued = issued + excluded.issued`,
      ...[grader, slice, outcome, standing, issued],
    );
  }

  /** Lifetime totals of one grader, by slice name. */
  totals(grader: string, onlySlice?: string): Map<string, VerdictTotals> {
    const totals = new Map<string, VerdictTotals>();
    const sql =
      'SELECT slice, outcome, standing, issued FROM verdict_totals WHERE grader = ? AND slice = coalesce(?, slice)';
    for (const row of this.db.all<{ slice: string; outcome: Outcome; standing: number; issued: number }>(
      sql,
      grader,
      onlySlice,
    )) {
      const slice = row.slice.replace(
        /^([^=]*)=(.*)/s,
        (_name, key, value) => `${key}=${this.rules.label(key, value)}`,
      );
      const total = totals.getOrInsert(slice, { grader, slice, standing: noOutcomes(), issued: noOutcomes() });
      total.standing[row.outcome] += row.standing;
      total.issued[row.outcome] += row.issued;
    }
    return totals;
  }

  noteJudgeRequest(interactionId: number, sent: string): void {
    this.db.run('INSERT OR REPLACE INTO judge_requests VALUES (?, ?)', interactionId, sent);
  }

  judgeRequest(interactionId: number): string | undefined {
    const sent = this.db.value<string>('SELECT sent FROM judge_requests WHERE interaction_id = ?', interactionId);
    const { maskText } = this.rules.about(interactionId);
    // Whatever came from the record is a line of JSON.
    return sent?.replace(/(?<=^|\n)\{[^\n]*/g, maskText);
  }
}

import type { Range } from '../domain/baseline.ts';
import { MINUTES_PER_DAY } from '../domain/time.ts';
import type { Database } from './database.ts';
import { IN_LIST } from './database.ts';
import type { RecordRow } from './interactions.ts';

export type Aged = Pick<RecordRow, 'id' | 'arrivedAt' | 'minute' | 'position' | 'baseRate' | 'unfinished'> & {
  labelled: number;
};

const AGED = `SELECT i.id, arrived_at AS arrivedAt, minute, position, base_rate AS baseRate, unfinished,
  EXISTS (SELECT 1 FROM human_labels WHERE interaction_id = i.id) AS labelled`;

/** Deletes what retention and erasure say must go. Ids rise with the time of arrival, so the oldest come first. */
export class Expiry {
  constructor(private readonly db: Database) {}

  /** The records after an id that still have their text. */
  withText(after: number, limit: number): Aged[] {
    const sql = `${AGED} FROM texts t CROSS JOIN interactions i ON i.id = t.interaction_id WHERE t.interaction_id > ? ORDER BY t.interaction_id LIMIT ?`;
    return this.db.all(sql, after, limit);
  }

  keys(after: number, limit: number): Aged[] {
    return this.db.all(`${AGED} FROM interactions i WHERE i.id > ? ORDER BY i.id LIMIT ?`, after, limit);
  }

  /** A verdict's evidence quotes the record, so it goes with the text. Its outcome stays. */
  dropTexts(ids: number[]): void {
    const list = JSON.stringify(ids);
    for (const table of ['texts', 'judge_requests'])
      this.db.run(`DELETE FROM ${table} WHERE interaction_id ${IN_LIST}`, list);
    this.db.run(
      `UPDATE verdicts SET reason = '', quote = NULL, fault = NULL WHERE interaction_id ${IN_LIST} AND reason != ''`,
      list,
    );
  }

  /** Their votes stay in the buckets, which say nothing of any one record. */
  dropRecords(ids: number[]): void {
    const list = JSON.stringify(ids);
    this.db.run(
      `DELETE FROM feedback WHERE request_id IN (SELECT request_id FROM interactions WHERE id ${IN_LIST})`,
      list,
    );
    for (const table of ['texts', 'judge_requests', 'verdicts', 'human_labels']) {
      this.db.run(`DELETE FROM ${table} WHERE interaction_id ${IN_LIST}`, list);
    }
    this.db.run(`DELETE FROM interactions WHERE id ${IN_LIST}`, list);
  }

  /** Text that is held apart from its record: candidates' examples, and feedback whose record never came. */
  dropCopiesBefore(time: number): void {
    this.db.run('DELETE FROM candidate_examples WHERE arrived_at < ?', time);
    this.db.run('DELETE FROM feedback WHERE at < ? AND request_id NOT IN (SELECT request_id FROM interactions)', time);
  }

  /** Up to `limit` buckets of one span, for each measure. Returns how many went. */
  dropBuckets(span: number, { from, to }: Range, limit: number): number {
    let dropped = 0;
    for (const { id } of this.db.all<{ id: number }>('SELECT id FROM measures')) {
      const within = 'measure_id = ? AND span = ? AND minute >= ? AND minute < ?';
      const edge = this.db.value<number>(
        `SELECT minute + 1 FROM buckets WHERE ${within} ORDER BY minute LIMIT 1 OFFSET ?`,
        id,
        span,
        from,
        to - span + 1,
        limit,
      );
      dropped += this.db.run(`DELETE FROM buckets WHERE ${within}`, id, span, from, edge ?? to - span + 1).changes;
    }
    return dropped;
  }

  dropVoters(beforeMinute: number, limit: number): number {
    // Up to a key, since for a list of keys SQLite reads the whole table.
    const sql = `DELETE FROM voters WHERE (day, conversation_id) <= (
      SELECT day, conversation_id FROM (SELECT day, conversation_id FROM voters WHERE day < ? ORDER BY day, conversation_id LIMIT ?)
      ORDER BY day DESC, conversation_id DESC LIMIT 1)`;
    return this.db.run(sql, Math.floor(beforeMinute / MINUTES_PER_DAY), limit).changes;
  }

  dropHourlyCounts(versionsBeforeMinute: number, judgeBeforeMinute: number): void {
    this.db.run('DELETE FROM version_traffic WHERE hour < ?', Math.floor(versionsBeforeMinute / 60));
    this.db.run('DELETE FROM judge_hours WHERE hour < ?', Math.floor(judgeBeforeMinute / 60));
  }
}

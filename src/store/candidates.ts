import type { Labels } from '../domain/labels.ts';
import type { Group } from '../triage/grouping.ts';
import type { Database } from './database.ts';

export interface Candidate extends Group {
  id: string;
  risk: 'normal' | 'critical';
  state: 'open';
  count: number;
  firstMinute: number;
  lastMinute: number;
  requestId: string;
  reason: string;
}

/** Confirmed failures, grouped, waiting for a person. */
export class Candidates {
  constructor(private readonly db: Database) {}

  add(group: Group, failure: Pick<Candidate, 'risk' | 'requestId' | 'reason'> & { minute: number }): void {
    const key = [group.grader, group.fault, JSON.stringify(group.slice)];
    const { risk, minute, requestId, reason } = failure;
    // Not an upsert, which would use up an id on every repeat.
    const { changes } = this.db.run(
      `UPDATE candidates SET count = count + 1, risk = ?, first_minute = min(first_minute, ?), last_minute = max(last_minute, ?)
       WHERE grader = ? AND fault = ? AND slice = ?`,
      ...[risk, minute, minute, ...key],
    );
    if (changes > 0) return;
    this.db.run(
      `INSERT INTO candidates VALUES (NULL, ?, ?, ?, ?, 'open', 1, ?, ?, ?, ?)`,
      ...key,
      risk,
      minute,
      minute,
      requestId,
      reason,
    );
  }

  /** Critical ones first, then the most frequent. */
  list(): Candidate[] {
    const rows = this.db.all<Omit<Candidate, 'slice'> & { slice: string }>(
      `SELECT CAST(id AS TEXT) AS id, grader, fault, slice, risk, state, count, first_minute AS firstMinute,
              last_minute AS lastMinute, request_id AS requestId, reason
       FROM candidates ORDER BY risk = 'critical' DESC, count DESC, id`,
    );
    return rows.map((row) => ({ ...row, slice: JSON.parse(row.slice) as Labels }));
  }
}

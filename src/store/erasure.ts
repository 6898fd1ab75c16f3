import type { Origin } from '../domain/candidate.ts';
import type { Database } from './database.ts';
import { IN_LIST } from './database.ts';
import type { Interactions } from './interactions.ts';

export type IdKind = 'request' | 'conversation' | 'subject';

const COLUMNS = { request: 'request_id', conversation: 'conversation_id', subject: 'subject_hash' };
const HOLDERS = ['interactions', 'candidate_examples', 'golden_cases'];

/** Finds every copy of a request, and remembers that it was erased. */
export class Erasure {
  constructor(
    private readonly db: Database,
    private readonly interactions: Interactions,
  ) {}

  /** Stored records, and the copies that have outlived theirs. */
  find(kind: IdKind, ids: string[]): Origin[] {
    const list = JSON.stringify(kind === 'subject' ? ids.map((id) => this.interactions.subjectHash(id)) : ids);
    const selects = HOLDERS.map(
      (table) =>
        `SELECT request_id AS requestId, conversation_id AS conversationId, subject_hash AS subjectHash FROM ${table} WHERE ${COLUMNS[kind]} ${IN_LIST}`,
    );
    return this.db.all(selects.join(' UNION '), ...HOLDERS.map(() => list));
  }

  records(requestIds: string[]): { id: number; unfinished: number }[] {
    return this.db.all(
      `SELECT id, unfinished FROM interactions WHERE request_id ${IN_LIST}`,
      JSON.stringify(requestIds),
    );
  }

  /** Everything but the records themselves. Returns the ids of the golden cases that went. */
  dropCopies(requestIds: string[], recordIds: number[], conversationIds: string[]): string[] {
    const [requests, records] = [JSON.stringify(requestIds), JSON.stringify(recordIds)];
    this.db.run(`DELETE FROM jobs WHERE interaction_id ${IN_LIST}`, records);
    const emptied = `SELECT conversation_id FROM interactions i WHERE id ${IN_LIST} AND NOT EXISTS (
      SELECT 1 FROM interactions WHERE conversation_id = i.conversation_id AND id NOT ${IN_LIST})`;
    const voters = `DELETE FROM voters WHERE conversation_id ${IN_LIST} OR conversation_id IN (${emptied})`;
    this.db.run(voters, JSON.stringify(conversationIds), records, records);
    this.db.run(`DELETE FROM closed_traces WHERE trace_id ${IN_LIST}`, requests);
    this.db.run(`DELETE FROM feedback WHERE request_id ${IN_LIST}`, requests);
    this.db.run(`UPDATE decisions SET request_id = NULL WHERE request_id ${IN_LIST}`, requests);
    // A grader's last error may quote any record.
    this.db.run(`UPDATE instruments SET last_error = 'erased' WHERE last_error IS NOT NULL`);
    // A candidate's fault may quote its only failures.
    const whollyErased = `SELECT candidate_id FROM candidate_examples WHERE request_id ${IN_LIST} GROUP BY candidate_id
      HAVING count(*) >= (SELECT count FROM candidates WHERE id = candidate_id)`;
    for (const table of ['candidate_cells', 'decisions'])
      this.db.run(`DELETE FROM ${table} WHERE candidate_id IN (${whollyErased})`, requests);
    this.db.run(`DELETE FROM candidates WHERE id IN (${whollyErased})`, requests);
    this.db.run(`DELETE FROM candidate_examples WHERE request_id ${IN_LIST}`, requests);
    return this.db
      .all<{ id: string }>(`DELETE FROM golden_cases WHERE request_id ${IN_LIST} RETURNING id`, requests)
      .map(({ id }) => id);
  }

  addTombstone(kind: IdKind, ids: string[], at: number): void {
    for (const id of ids)
      this.db.run('INSERT OR REPLACE INTO tombstones VALUES (?, ?, ?)', kind, this.interactions.subjectHash(id), at);
  }

  /** A request is refused for good. A conversation or a person may come back, so only what predates the erasure is. */
  hasTombstone({ requestId, conversationId, subjectHash }: Origin, time: number): boolean {
    if (this.db.value('SELECT 1 FROM tombstones LIMIT 1') === undefined) return false;
    const buriedAt = (kind: IdKind, hash: string | null): number =>
      this.db.value<number>('SELECT at FROM tombstones WHERE kind = ? AND hash = ?', kind, hash) ?? -Infinity;
    const [request, conversation] = [requestId, conversationId].map((id) => id && this.interactions.subjectHash(id));
    return (
      buriedAt('request', request ?? null) > 0 ||
      Math.max(buriedAt('conversation', conversation ?? null), buriedAt('subject', subjectHash)) >= time
    );
  }
}

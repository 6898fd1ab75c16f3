import type { Origin } from '../domain/candidate.ts';
import type { Database } from './database.ts';
import { IN_LIST } from './database.ts';
import { type Erasures, erasuresOf } from './erasure-history.ts';
import type { Ids } from './ids.ts';

export type IdKind = 'request' | 'conversation' | 'subject';

export interface Tombstone {
  kind: IdKind;
  hash: string;
  at: number;
}

const COLUMNS = { request: 'request_id', conversation: 'conversation_id', subject: 'subject_hash' } as const;
const ORIGIN = 'SELECT request_id AS requestId, conversation_id AS conversationId, subject_hash AS subjectHash FROM';
const OF_REQUESTS = `id_digest(request_id) ${IN_LIST}`;

/** Finds every copy of a request, and remembers that it was erased. Any id may be given in clear or as its hash. */
export class Erasure {
  constructor(
    private readonly db: Database,
    private readonly ids: Ids,
  ) {}

  /** Stored records, and the copies that have outlived theirs. */
  find(kind: IdKind, ids: string[]): Origin[] {
    if (ids.length === 0) return [];
    const [column, digests] = [COLUMNS[kind], this.digests(ids)];
    const copies = `WHERE ${column === 'subject_hash' ? column : `id_digest(${column})`} ${IN_LIST}`;
    return this.db.all(
      `${ORIGIN} interactions WHERE ${column} ${IN_LIST} UNION ${ORIGIN} candidate_examples ${copies} UNION ${ORIGIN} golden_cases ${copies}`,
      ...[column === 'subject_hash' ? digests : this.stored(column, ids), digests, digests],
    );
  }

  records(requestIds: string[]): { id: number; unfinished: number }[] {
    const sql = `SELECT id, unfinished FROM interactions WHERE request_id ${IN_LIST}`;
    return this.db.all(sql, this.stored('request_id', requestIds));
  }

  private digests(ids: string[]): string {
    return JSON.stringify(ids.map((id) => this.ids.key.digest(id)));
  }

  private stored(column: 'request_id' | 'conversation_id', ids: string[]): string {
    return JSON.stringify(ids.flatMap((id) => this.ids.stored(column, id) ?? []));
  }

  /** Everything but the records themselves. Returns the ids of the golden cases that went. */
  dropCopies(requestIds: string[], recordIds: number[], conversationIds: string[]): string[] {
    const [requests, records] = [this.digests(requestIds), JSON.stringify(recordIds)];
    this.db.run(`DELETE FROM jobs WHERE interaction_id ${IN_LIST}`, records);
    const emptied = `SELECT id_digest(conversation_id) FROM interactions i WHERE id ${IN_LIST} AND NOT EXISTS (
      SELECT 1 FROM interactions WHERE conversation_id = i.conversation_id AND id NOT ${IN_LIST})`;
    const voters = `DELETE FROM voters WHERE conversation_id ${IN_LIST} OR conversation_id IN (${emptied})`;
    this.db.run(voters, this.digests(conversationIds), records, records);
    const spellings = JSON.stringify(requestIds.flatMap((id) => [id, this.ids.key.hash(id)]));
    this.db.run(`DELETE FROM closed_traces WHERE trace_id ${IN_LIST}`, spellings);
    this.db.run(`DELETE FROM feedback WHERE request_id ${IN_LIST}`, spellings);
    // A case's id may name the customer, also after the case was taken back.
    const theirs = `SELECT candidate_id FROM candidate_examples WHERE ${OF_REQUESTS} UNION SELECT candidate_id FROM decisions WHERE ${OF_REQUESTS}`;
    const accepted = `substr(subject, 1, instr(subject, ', as ') - 1)`;
    this.db.run(
      `UPDATE audit SET subject = ${accepted} WHERE act = 'cases accept' AND ${accepted} IN (SELECT 'candidate ' || candidate_id FROM (${theirs}))
         AND substr(subject, instr(subject, ', as ') + 5) NOT IN (SELECT id FROM golden_cases WHERE NOT ${OF_REQUESTS})`,
      ...[requests, requests, requests],
    );
    this.db.run(`UPDATE decisions SET request_id = NULL, case_id = NULL WHERE ${OF_REQUESTS}`, requests);
    // A grader's last error may quote any record.
    this.db.run(`UPDATE instruments SET last_error = 'erased' WHERE last_error IS NOT NULL`);
    // A candidate's fault may quote its only failures.
    const whollyErased = `SELECT candidate_id FROM candidate_examples WHERE ${OF_REQUESTS} GROUP BY candidate_id
      HAVING count(*) >= (SELECT count FROM candidates WHERE id = candidate_id)`;
    for (const table of ['candidate_cells', 'decisions'])
      this.db.run(`DELETE FROM ${table} WHERE candidate_id IN (${whollyErased})`, requests);
    this.db.run(`DELETE FROM candidates WHERE id IN (${whollyErased})`, requests);
    this.db.run(`DELETE FROM candidate_examples WHERE ${OF_REQUESTS}`, requests);
    return this.db
      .all<{ id: string }>(`DELETE FROM golden_cases WHERE ${OF_REQUESTS} RETURNING id`, requests)
      .map(({ id }) => id);
  }

  /** A file's name has its case's id in it. Returns the files. */
  dropExports(caseIds: string[]): string[] {
    const sql = `DELETE FROM case_exports WHERE case_id ${IN_LIST} RETURNING path`;
    return this.db.all<{ path: string }>(sql, JSON.stringify(caseIds)).map(({ path }) => path);
  }

  addTombstone(kind: IdKind, ids: string[], at: number): void {
    for (const id of ids)
      this.db.run('INSERT OR REPLACE INTO tombstones VALUES (?, ?, ?)', kind, this.ids.key.digest(id), at);
  }

  history(): Erasures {
    return erasuresOf(this.db.connection);
  }

  /** A request is refused for good. A conversation or a person may come back, so only what predates the erasure is. */
  hasTombstone({ requestId, conversationId, subjectHash }: Origin, time: number): boolean {
    if (this.db.value('SELECT 1 FROM tombstones LIMIT 1') === undefined) return false;
    const buriedAt = (kind: IdKind, hash: string | null): number =>
      this.db.value<number>('SELECT at FROM tombstones WHERE kind = ? AND hash = ?', kind, hash) ?? -Infinity;
    const [request, conversation] = [requestId, conversationId].map((id) => id && this.ids.key.digest(id));
    return (
      buriedAt('request', request ?? null) > 0 ||
      Math.max(buriedAt('conversation', conversation ?? null), buriedAt('subject', subjectHash)) >= time
    );
  }
}

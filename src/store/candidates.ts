import type { Candidate, Example, Group } from '../domain/candidate.ts';
import type { Interaction } from '../domain/interaction.ts';
import { readMasked } from '../mask/stored.ts';
import type { Database } from './database.ts';
import type { RecordRow } from './interactions.ts';

type Row = Omit<Candidate, 'slice' | 'signature'> & { slice: string; signature: string };
export type StoredExample = Example & { id: number };

const CANDIDATES = `SELECT CAST(id AS TEXT) AS id, grader, fault, slice, signature, risk, state, reopened, count,
  first_minute AS firstMinute, last_minute AS lastMinute FROM candidates c`;

/** Confirmed failures, grouped, with a few examples each. */
export class Candidates {
  constructor(private readonly db: Database) {}

  byId(id: string): Candidate | undefined {
    return this.where('c.id = ?', id)[0];
  }

  withFault({ grader, fault, slice }: Group): Candidate[] {
    return this.where('grader = ? AND fault = ? AND slice = ?', grader, fault, JSON.stringify(slice));
  }

  /** Critical ones first, then those that came back, then the most frequent. */
  list(state?: Candidate['state']): Candidate[] {
    return this.where(
      `state = coalesce(?, state) ORDER BY risk = 'critical' DESC, reopened > 0 DESC, count DESC, c.id`,
      state,
    );
  }

  withExample(grader: string, requestId: string): string | undefined {
    return this.where(
      'grader = ? AND c.id IN (SELECT candidate_id FROM candidate_examples WHERE request_id = ?)',
      grader,
      requestId,
    )[0]?.id;
  }

  countOf(grader: string): number {
    return this.db.value<number>('SELECT count(*) FROM candidates WHERE grader = ?', grader) ?? 0;
  }

  create(group: Group, risk: Candidate['risk'], minute: number): Candidate {
    const { lastInsertRowid } = this.db.run(
      `INSERT INTO candidates VALUES (NULL, ?, ?, ?, ?, ?, 'open', 0, 0, ?, ?, 0)`,
      ...[
        group.grader,
        group.fault,
        JSON.stringify(group.slice),
        JSON.stringify(group.signature),
        risk,
        minute,
        minute,
      ],
    );
    return {
      ...group,
      id: String(lastInsertRowid),
      risk,
      state: 'open',
      reopened: 0,
      count: 0,
      firstMinute: minute,
      lastMinute: minute,
    };
  }

  /** The critical ones with a failure, this recent by both its times, that came after any decision on them. */
  untriaged(arrivedSince: number, sinceMinute: number): Candidate[] {
    const decidedAt = 'SELECT max(at) FROM decisions WHERE candidate_id = c.id';
    return this.where(
      `risk = 'critical' AND last_arrived_at >= ? AND last_minute >= ?
       AND (state = 'open' OR last_arrived_at > (${decidedAt}))`,
      ...[arrivedSince, sinceMinute],
    );
  }

  count(
    id: string,
    risk: Candidate['risk'],
    { minute, cellId, arrivedAt }: Pick<RecordRow, 'minute' | 'cellId' | 'arrivedAt'>,
  ): void {
    this.db.run(
      `UPDATE candidates SET count = count + 1, risk = ?, first_minute = min(first_minute, ?), last_minute = max(last_minute, ?),
              last_arrived_at = max(last_arrived_at, ?) WHERE id = ?`,
      ...[risk, minute, minute, arrivedAt, id],
    );
    this.db.run('INSERT INTO candidate_cells VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1', id, cellId);
  }

  cells(id: string): { cellId: number; count: number }[] {
    return this.db.all('SELECT cell_id AS cellId, count FROM candidate_cells WHERE candidate_id = ?', id);
  }

  setState(id: string, state: Candidate['state'], hasReturned = false): void {
    this.db.run(
      'UPDATE candidates SET state = ?, reopened = reopened + ? WHERE id = ?',
      state,
      Number(hasReturned),
      id,
    );
  }

  /** Newest first, without their text. */
  exampleHeads(id: string): Omit<StoredExample, 'interaction'>[] {
    const rows = this.db.all<Omit<StoredExample, 'interaction' | 'signature'> & { signature: string }>(
      `SELECT id, request_id AS requestId, conversation_id AS conversationId, subject_hash AS subjectHash,
              arrived_at AS arrivedAt, minute, signature, reason, quote
       FROM candidate_examples WHERE candidate_id = ? ORDER BY minute DESC, id DESC`,
      id,
    );
    return rows.map((row) => ({ ...row, signature: JSON.parse(row.signature) }));
  }

  examples(id: string): StoredExample[] {
    return this.exampleHeads(id).flatMap((head) => {
      const body = this.db.value<string>('SELECT body FROM candidate_examples WHERE id = ?', head.id);
      return body === undefined ? [] : [{ ...head, interaction: readMasked<Interaction>(body) }];
    });
  }

  addExample(id: string, example: Example, replacing?: number): void {
    const { requestId, conversationId, subjectHash, arrivedAt, minute, signature, reason, quote, interaction } =
      example;
    this.db.run('DELETE FROM candidate_examples WHERE id = ?', replacing);
    this.db.run(
      'INSERT INTO candidate_examples VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[
        id,
        requestId,
        conversationId,
        subjectHash,
        arrivedAt,
        minute,
        JSON.stringify(signature),
        reason,
        quote,
        JSON.stringify(interaction),
      ],
    );
  }

  private where(condition: string, ...parameters: (string | number | undefined)[]): Candidate[] {
    const rows = this.db.all<Row>(`${CANDIDATES} WHERE ${condition}`, ...parameters);
    return rows.map((row) => ({ ...row, slice: JSON.parse(row.slice), signature: JSON.parse(row.signature) }));
  }
}

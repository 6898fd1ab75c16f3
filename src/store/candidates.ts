import type { Candidate, Example, Group } from '../domain/candidate.ts';
import { relabelled } from '../domain/labels.ts';
import type { Database } from './database.ts';
import type { RecordRow } from './interactions.ts';
import type { MaskRules } from './mask-rules.ts';

type Row = Omit<Candidate, 'slice' | 'signature'> & { slice: string; signature: string };
export type StoredExample = Example & { id: number };

const CANDIDATES = `SELECT CAST(id AS TEXT) AS id, grader, fault, slice, signature, risk, state, reopened, count,
  first_minute AS firstMinute, last_minute AS lastMinute FROM candidates c`;

/** Confirmed failures, grouped, with a few examples each. */
export class Candidates {
  constructor(
    private readonly db: Database,
    private readonly rules: MaskRules,
  ) {}

  byId(id: string): Candidate | undefined {
    return this.shown('c.id = ?', id)[0];
  }

  withFault({ grader, fault, slice }: Group): Candidate[] {
    return this.where('grader = ? AND fault = ? AND slice = ?', grader, fault, JSON.stringify(slice));
  }

  /** Critical ones first, then those that came back, then the most frequent. */
  list(state?: Candidate['state']): Candidate[] {
    return this.shown(
      `state = coalesce(?, state) ORDER BY risk = 'critical' DESC, reopened > 0 DESC, count DESC, c.id`,
      state,
    );
  }

  withExample(grader: string, requestId: string): string | undefined {
    return this.where(
      'grader = ? AND c.id IN (SELECT candidate_id FROM candidate_examples WHERE id_digest(request_id) = ?)',
      grader,
      this.rules.ids.key.digest(requestId),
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
    return this.shown(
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

  /** What it takes to tell whether a new failure is like one of them. */
  exampleWords(id: string): Pick<StoredExample, 'id' | 'minute' | 'signature'>[] {
    const sql =
      'SELECT id, minute, signature FROM candidate_examples WHERE candidate_id = ? ORDER BY minute DESC, id DESC';
    const rows = this.db.all<{ id: number; minute: number; signature: string }>(sql, id);
    return rows.map((row) => ({ ...row, signature: JSON.parse(row.signature) }));
  }

  /** Newest first. */
  examples(id: string, limit = -1): StoredExample[] {
    type Head = Omit<StoredExample, 'interaction' | 'signature'>;
    const rows = this.db.all<Head & { signature: string; body: string; rules: number | null }>(
      `SELECT id, request_id AS requestId, conversation_id AS conversationId, subject_hash AS subjectHash,
              arrived_at AS arrivedAt, minute, signature, reason, quote, body, rules
       FROM candidate_examples WHERE candidate_id = ? ORDER BY minute DESC, id DESC LIMIT ?`,
      ...[id, limit],
    );
    return rows.flatMap(({ signature, reason, quote, body, rules, ...row }) => {
      const { interaction, maskText, origin } = this.rules.record(body, rules);
      const evidence = { signature: JSON.parse(signature), reason: maskText(reason), quote: maskText(quote) };
      return interaction ? [{ ...origin(row), ...evidence, interaction }] : [];
    });
  }

  addExample(id: string, example: Example, replacing?: number): void {
    const { requestId, conversationId, subjectHash, arrivedAt, minute, signature, reason, quote, interaction } =
      example;
    this.db.run('DELETE FROM candidate_examples WHERE id = ?', replacing);
    this.db.run(
      'INSERT INTO candidate_examples VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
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
        this.rules.stamp,
      ],
    );
  }

  /** A fault is a failure's reason, and may quote any of the examples. */
  private shown(condition: string, ...parameters: (string | number | undefined)[]): Candidate[] {
    const stale = 'SELECT body, rules FROM candidate_examples WHERE candidate_id = ? AND rules IS NOT ?';
    return this.where(condition, ...parameters).map((candidate) => ({
      ...candidate,
      slice: relabelled(candidate.slice, this.rules.label),
      fault: this.db
        .all<{ body: string; rules: number | null }>(stale, candidate.id, this.rules.stamp)
        .reduce<string>(
          (fault, { body, rules }) => this.rules.record(body, rules).maskText(fault),
          this.rules.masker.text(candidate.fault),
        ),
    }));
  }

  private where(condition: string, ...parameters: (string | number | undefined)[]): Candidate[] {
    const rows = this.db.all<Row>(`${CANDIDATES} WHERE ${condition}`, ...parameters);
    return rows.map((row) => ({ ...row, slice: JSON.parse(row.slice), signature: JSON.parse(row.signature) }));
  }
}

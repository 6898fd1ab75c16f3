import type { Masked } from '../domain/masked.ts';
import { DAY } from '../domain/time.ts';
import type { Fragment } from '../domain/trace.ts';
import { readMasked } from '../mask/stored.ts';
import type { Database } from './database.ts';
import type { Ledger } from './ledger.ts';
import type { MaskRules } from './mask-rules.ts';

/** The reader of the traces that no `replay` brought. */
export const LIVE = '';

export interface WaitingTrace {
  traceId: string;
  reader: string;
  arrivedAt: number;
  dueAt: number;
  minute: number;
  rooted: number;
  spans: number;
  bytes: number;
  overflowed: number;
  subjectHash: string | null;
}

const TRACE = `SELECT trace_id AS traceId, reader, arrived_at AS arrivedAt, due_at AS dueAt, minute, rooted, spans, bytes,
  overflowed, subject_hash AS subjectHash FROM traces`;

const sourceOf = ({ reader }: WaitingTrace): string => (reader === LIVE ? 'live' : 'file');

/** The traces that await assembly, and their spans. */
export class Spans {
  constructor(
    private readonly db: Database,
    private readonly ledger: Ledger,
    private readonly rules: MaskRules,
  ) {}

  trace(traceId: string): WaitingTrace | undefined {
    return this.db.get(`${TRACE} WHERE trace_id = ?`, traceId);
  }

  isClosed(traceId: string): boolean {
    return this.db.value('SELECT 1 FROM closed_traces WHERE trace_id = ?', traceId) !== undefined;
  }

  has(traceId: string, key: string): boolean {
    return this.db.value('SELECT 1 FROM spans WHERE trace_id = ? AND key = ?', traceId, key) !== undefined;
  }

  /** Returns the bytes that it takes. */
  add(traceId: string, key: string, fragment: Masked<Fragment>): number {
    const { masker, ids } = this.rules;
    const { conversationId: id, metrics } = fragment;
    // Assembly needs the id itself, and erasure finds it by its hash.
    const sealed = id !== undefined &&
      masker.isPersonalId(id) && { conversationId: ids.key.hash(id), sealedId: ids.key.seal(id) };
    const body = JSON.stringify({ ...fragment, metrics: metrics && masker.metrics(metrics), ...sealed });
    this.db.run('INSERT INTO spans VALUES (NULL, ?, ?, ?)', traceId, key, body);
    return Buffer.byteLength(body);
  }

  save(trace: WaitingTrace, before: WaitingTrace | undefined): void {
    const { traceId, reader, arrivedAt, dueAt, minute, rooted, spans, bytes, overflowed, subjectHash } = trace;
    const row = [traceId, reader, arrivedAt, dueAt, minute, rooted, spans, bytes, overflowed, subjectHash];
    this.db.run('INSERT OR REPLACE INTO traces VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', ...row);
    this.ledger.add('waiting_traces', before ? 0 : 1, sourceOf(trace));
    this.ledger.add('waiting_bytes', bytes - (before?.bytes ?? 0), sourceOf(trace));
  }

  due(reader: string, by: number, limit: number): WaitingTrace[] {
    return this.db.all(`${TRACE} WHERE reader = ? AND due_at <= ? ORDER BY due_at LIMIT ?`, reader, by, limit);
  }

  /** A `replay` that has traces waiting. */
  someReader(): string | undefined {
    return this.db.value('SELECT min(reader) FROM traces WHERE reader > ?', LIVE);
  }

  fragments(traceId: string): Masked<Fragment>[] {
    const rows = this.db.all<{ id: number; body: string }>('SELECT id, body FROM spans WHERE trace_id = ?', traceId);
    // In order of arrival. SQLite would copy every body into a sorter.
    return rows
      .sort((a, b) => a.id - b.id)
      .map(({ body }) => {
        const fragment = readMasked<Fragment & { sealedId?: string }>(body);
        if (fragment.sealedId) fragment.conversationId = this.rules.ids.key.unseal(fragment.sealedId);
        return fragment;
      });
  }

  /** Starts every live trace's wait again. */
  postpone(rootedUntil: number, othersUntil: number): void {
    this.db.run('UPDATE traces SET due_at = iif(rooted, ?, ?) WHERE reader = ?', rootedUntil, othersUntil, LIVE);
  }

  /** When the first of the waiting traces arrived. */
  firstArrival(): number | undefined {
    return this.db.value('SELECT min(arrived_at) FROM traces');
  }

  /** For erasure: the waiting traces of one subject, or with a span that names one conversation. */
  waitingOf(kind: 'subject' | 'conversation', id: string): string[] {
    const sql =
      kind === 'subject' ? 'traces WHERE subject_hash = ?' : `spans WHERE id_digest(body ->> 'conversationId') = ?`;
    return this.db
      .all<{ id: string }>(`SELECT DISTINCT trace_id AS id FROM ${sql}`, this.rules.ids.key.digest(id))
      .map((row) => row.id);
  }

  /** Deletes a trace's waiting spans, at assembly or for erasure, and turns away its later ones. False if none waited. */
  close(traceId: string, now: number): boolean {
    const trace = this.trace(traceId);
    if (!trace) return false;
    this.db.run('DELETE FROM spans WHERE trace_id = ?', traceId);
    this.db.run('DELETE FROM traces WHERE trace_id = ?', traceId);
    this.db.run('INSERT OR REPLACE INTO closed_traces VALUES (?, ?)', traceId, now);
    // Two for each one added, which keeps up without ever making one commit long.
    this.db.run(
      'DELETE FROM closed_traces WHERE trace_id IN (SELECT trace_id FROM closed_traces WHERE at < ? LIMIT 2)',
      now - DAY,
    );
    this.ledger.add('waiting_traces', -1, sourceOf(trace));
    this.ledger.add('waiting_bytes', -trace.bytes, sourceOf(trace));
    return true;
  }
}

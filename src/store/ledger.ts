import type { Counts, Rejection } from '../domain/delivery.ts';
import type { Database } from './database.ts';

/** Totals beside `Counts`. Each is labelled by what its comment says. */
type Counter =
  | keyof Counts
  | 'invalid_by_cause' // the decoder's code
  | 'masked' // the kind of value that the producer left in
  | 'refused_requests' // the HTTP status
  | 'future_timestamps'
  | 'unlinked' // stored records without a conversation id
  | 'spans' // its fate, as for the next
  | 'traces'
  | 'waiting_traces' // live or file, as for the next
  | 'waiting_bytes'
  | 'feedback' // its fate
  | 'feedback_by_metric' // a metric that some grader reads
  | 'critical_failures' // the grader
  | 'judge_thinned' // records that the budget left out
  | 'judge_calls' // the model
  | 'judge_failed_calls'
  | 'judge_input_tokens'
  | 'judge_output_tokens'
  | 'judge_cost';

interface Facts {
  subject_salt: string;
  session_secret: string;
  /** The graders and fingerprints of the last `serve` to start. */
  served_graders: string;
  last_received_at: number;
  /** How many slice and version values erasure has renamed. */
  labels_erased: number;
  /** The newest event whose key has expired. */
  forgotten_minute: number;
  /** When a record last came through a `forward` process that samples less than we do. */
  low_forwarder_at: number;
  /** Raised by whatever makes the watch's running totals or open alerts out of date. */
  watch_epoch: number;
  /** A command that waits for the watch takes the next ticket. A pass serves those that were taken before it began. */
  ticket_taken: number;
  ticket_served: number;
  /** When the last complete pass of the watch began. */
  watched_at: number;
  /** When last one conversation id had implausibly many turns. */
  crowded_at: number;
  /** `RecentIntake`, as JSON. */
  recent_intake: string;
  /** The latest request to an ingest route that was refused, as JSON, and when one was last too large. */
  last_refusal: string;
  too_large_at: number;
  /** The last record whose errors were stored before errors voted. 0 once they have their votes. */
  errors_uncounted_to: number;
}

const REJECTIONS_KEPT = 100;

/** Lifetime counts and single facts. Reports read these, and never count rows. */
export class Ledger {
  constructor(private readonly db: Database) {}

  add(name: Counter, amount: number, label = ''): void {
    if (amount === 0) return;
    this.db.run(
      'INSERT INTO counters VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = value + excluded.value',
      name,
      label,
      amount,
    );
  }

  total(name: Counter, label = ''): number {
    return this.db.value<number>('SELECT value FROM counters WHERE name = ? AND label = ?', name, label) ?? 0;
  }

  byLabel(name: Counter): Record<string, number> {
    const rows = this.db.all<{ label: string; value: number }>(
      'SELECT label, value FROM counters WHERE name = ?',
      name,
    );
    return Object.fromEntries(rows.map(({ label, value }) => [label, value]));
  }

  counts(): Counts {
    return this.db.read(() => ({
      received: this.total('received'),
      invalid: this.total('invalid'),
      sampled_out: this.total('sampled_out'),
      duplicate: this.total('duplicate'),
      pending: this.total('pending'),
      graded: this.total('graded'),
    }));
  }

  fact<Name extends keyof Facts>(name: Name): Facts[Name] | undefined {
    return this.db.value<Facts[Name]>('SELECT value FROM facts WHERE name = ?', name);
  }

  setFact<Name extends keyof Facts>(name: Name, value: Facts[Name]): void {
    this.db.run('INSERT OR REPLACE INTO facts VALUES (?, ?)', name, value);
  }

  raise(name: 'watch_epoch' | 'ticket_taken' | 'labels_erased'): number {
    const value = (this.fact(name) ?? 0) + 1;
    this.setFact(name, value);
    return value;
  }

  noteRejections(rejections: readonly Rejection[], at: number): void {
    if (rejections.length === 0) return;
    for (const { place, error } of rejections.slice(-REJECTIONS_KEPT)) {
      this.db.run('INSERT INTO rejections (at, place, error) VALUES (?, ?, ?)', at, place, error);
    }
    this.db.run('DELETE FROM rejections WHERE id <= (SELECT max(id) FROM rejections) - ?', REJECTIONS_KEPT);
  }

  latestRejections(limit: number): { at: number; place: string; error: string }[] {
    return this.db.all('SELECT at, place, error FROM rejections ORDER BY id DESC LIMIT ?', limit);
  }
}

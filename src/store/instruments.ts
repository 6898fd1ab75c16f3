import type { Outcome } from '../domain/verdict.ts';
import type { Database } from './database.ts';

export interface InstrumentName {
  grader: string;
  fingerprint: string;
}

export interface InstrumentHealth {
  numeric: boolean;
  /** The first letters of its latest outcomes, oldest first. */
  recent: string;
  lastError?: string;
}

const RECENT_OUTCOMES = 200;

/** A grader under one fingerprint. */
export class Instruments {
  private readonly ids = new Map<string, number>();

  constructor(private readonly db: Database) {
    db.onRollback(() => this.ids.clear());
  }

  find({ grader, fingerprint }: InstrumentName): number | undefined {
    return this.db.value('SELECT id FROM instruments WHERE grader = ? AND fingerprint = ?', grader, fingerprint);
  }

  /** A grader under every fingerprint that it has had. */
  idsOf(grader: string): number[] {
    return this.db.all<{ id: number }>('SELECT id FROM instruments WHERE grader = ?', grader).map(({ id }) => id);
  }

  /** Registers it on first use, with the measure that counts its failures. */
  idOf(name: InstrumentName): number {
    const key = name.fingerprint + name.grader;
    let id = this.ids.get(key);
    if (id === undefined) {
      id = this.find(name) ?? this.register(name);
      this.ids.set(key, id);
    }
    return id;
  }

  health(name: InstrumentName): InstrumentHealth {
    const row = this.db.get<{ numeric: number; recent: string; last_error: string | null }>(
      'SELECT numeric, recent, last_error FROM instruments WHERE id = ?',
      this.find(name),
    );
    return { numeric: row?.numeric === 1, recent: row?.recent ?? '', lastError: row?.last_error ?? undefined };
  }

  noteOutcomes(id: number, verdicts: readonly { outcome: Outcome; reason: string; value?: number }[]): void {
    this.db.run(
      `UPDATE instruments SET recent = substr(recent || ?, -${RECENT_OUTCOMES}), numeric = max(numeric, ?),
              last_error = coalesce(?, last_error) WHERE id = ?`,
      verdicts.map(({ outcome }) => outcome[0]).join(''),
      Number(verdicts.some(({ value }) => value !== undefined)),
      verdicts.findLast(({ outcome }) => outcome === 'error')?.reason,
      id,
    );
  }

  private register({ grader, fingerprint }: InstrumentName): number {
    const inserted = this.db.run('INSERT INTO instruments (grader, fingerprint) VALUES (?, ?)', grader, fingerprint);
    const id = Number(inserted.lastInsertRowid);
    this.db.run(`INSERT INTO measures (instrument_id, quantile) VALUES (?, '')`, id);
    return id;
  }
}

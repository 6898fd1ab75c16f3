import type { Outcome } from '../domain/verdict.ts';
import type { Database } from './database.ts';
import type { MaskRules } from './mask-rules.ts';

/** Any configured grader is one. */
export interface InstrumentName {
  name: string;
  fingerprint: string;
}

/** The instrument that gave a verdict, or that measured a baseline. */
export function instrumentOf({ grader, fingerprint }: { grader: string; fingerprint: string }): InstrumentName {
  return { name: grader, fingerprint };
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

  constructor(
    private readonly db: Database,
    private readonly rules: MaskRules,
  ) {
    db.onRollback(() => this.ids.clear());
  }

  find({ name: grader, fingerprint }: InstrumentName): number | undefined {
    return this.db.value('SELECT id FROM instruments WHERE grader = ? AND fingerprint = ?', grader, fingerprint);
  }

  /** A grader under every fingerprint that it has had. */
  idsOf(grader: string): number[] {
    return this.db.all<{ id: number }>('SELECT id FROM instruments WHERE grader = ?', grader).map(({ id }) => id);
  }

  /** Registers it on first use, with the measure that counts its failures. */
  idOf(instrument: InstrumentName): number {
    const key = instrument.fingerprint + instrument.name;
    let id = this.ids.get(key);
    if (id === undefined) {
      id = this.find(instrument) ?? this.register(instrument);
      this.ids.set(key, id);
    }
    return id;
  }

  health(instrument: InstrumentName): InstrumentHealth {
    const row = this.db.get<{ numeric: number; recent: string; last_error: string | null }>(
      'SELECT numeric, recent, last_error FROM instruments WHERE id = ?',
      this.find(instrument),
    );
    const lastError = row?.last_error ? this.rules.masker.text(row.last_error) : undefined;
    return { numeric: row?.numeric === 1, recent: row?.recent ?? '', lastError };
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

  private register({ name: grader, fingerprint }: InstrumentName): number {
    const inserted = this.db.run('INSERT INTO instruments (grader, fingerprint) VALUES (?, ?)', grader, fingerprint);
    const id = Number(inserted.lastInsertRowid);
    this.db.run(`INSERT INTO measures (instrument_id, quantile) VALUES (?, '')`, id);
    return id;
  }
}

import type { Approval, Baseline, Measurement } from '../domain/baseline.ts';
import type { Database } from './database.ts';

interface Row {
  id: number;
  active: number;
  approval: string;
  measurement: string;
}

function baselineOf({ id, active, approval, measurement }: Row): Baseline {
  return {
    id: String(id),
    active: active === 1,
    ...(JSON.parse(approval) as Approval),
    ...(JSON.parse(measurement) as Measurement),
  };
}

/** A baseline never changes once stored. Regrading one stores another. It owns the kept records of its range. */
export class Baselines {
  private lastRead?: Baseline;

  constructor(private readonly db: Database) {
    db.onRollback(() => {
      this.lastRead = undefined;
    });
  }

  insert(approval: Approval, measurement: Measurement): Baseline {
    const sql = 'INSERT INTO baselines (approval, measurement) VALUES (?, ?)';
    const id = Number(this.db.run(sql, JSON.stringify(approval), JSON.stringify(measurement)).lastInsertRowid);
    return { id: String(id), active: false, ...approval, ...measurement };
  }

  setActive(id: string): void {
    this.db.run('UPDATE baselines SET active = (id = ?) WHERE active OR id = ?', id, id);
  }

  active(): Baseline | undefined {
    const id = this.db.value<number>('SELECT id FROM baselines WHERE active');
    if (id === undefined) return undefined;
    if (this.lastRead?.id !== String(id)) this.lastRead = this.byId(String(id));
    return this.lastRead;
  }

  byId(id: string): Baseline | undefined {
    const row = this.db.get<Row>('SELECT * FROM baselines WHERE id = ?', id);
    return row && baselineOf(row);
  }

  /** The active one, and then the newest. */
  latestIds(limit: number): string[] {
    return this.db
      .all<{ id: number }>('SELECT id FROM baselines ORDER BY active DESC, id DESC LIMIT ?', limit)
      .map(({ id }) => String(id));
  }

  all(): Baseline[] {
    return this.db.all<Row>('SELECT * FROM baselines ORDER BY id DESC').map(baselineOf);
  }
}

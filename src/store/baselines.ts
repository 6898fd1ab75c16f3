import type { Approval, Baseline, FrozenMeasure, Measurement } from '../domain/baseline.ts';
import type { Database } from './database.ts';
import type { MaskRules } from './mask-rules.ts';

interface Row {
  id: number;
  active: number;
  approval: string;
  measurement: string;
}

function baselineOf({ id, active, approval, measurement }: Row, rules: MaskRules): Baseline {
  const approved = JSON.parse(approval) as Approval;
  return {
    id: String(id),
    active: active === 1,
    ...approved,
    reason: rules.masker.text(approved.reason),
    ...rules.labelled<Measurement>(measurement),
  };
}

/** Its range and approval never change once stored. Regrading one stores another. It owns the kept records of its range. */
export class Baselines {
  private lastRead?: { key: string; baseline?: Baseline };

  constructor(
    private readonly db: Database,
    private readonly rules: MaskRules,
  ) {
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
    const row = this.db.get<{ id: number; revision: number }>('SELECT id, revision FROM baselines WHERE active');
    if (!row) return undefined;
    const key = `${row.id} ${row.revision}`;
    if (this.lastRead?.key !== key) this.lastRead = { key, baseline: this.byId(String(row.id)) };
    return this.lastRead.baseline;
  }

  /** For an upgrade alone, which measures the same records again. */
  revise(id: string, measures: FrozenMeasure[]): void {
    const sql = `UPDATE baselines SET measurement = json_set(measurement, '$.measures', json(?)), revision = revision + 1 WHERE id = ?`;
    this.db.run(sql, JSON.stringify(measures), id);
  }

  byId(id: string): Baseline | undefined {
    const row = this.db.get<Row>('SELECT * FROM baselines WHERE id = ?', id);
    return row && baselineOf(row, this.rules);
  }

  /** The active one, and then the newest. */
  latestIds(limit: number): string[] {
    return this.db
      .all<{ id: number }>('SELECT id FROM baselines ORDER BY active DESC, id DESC LIMIT ?', limit)
      .map(({ id }) => String(id));
  }

  all(): Baseline[] {
    return this.db.all<Row>('SELECT * FROM baselines ORDER BY id DESC').map((row) => baselineOf(row, this.rules));
  }
}

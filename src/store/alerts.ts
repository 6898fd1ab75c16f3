import type { Alert, Cause, Closure, Evidence } from '../domain/alert.ts';
import { type Relabel, relabelled } from '../domain/labels.ts';
import type { Quantile } from '../domain/series.ts';
import type { Database } from './database.ts';
import type { MaskRules } from './mask-rules.ts';

type Row = Pick<Alert, 'grader' | 'test' | 'level' | 'minute' | 'onset'> & {
  id: number;
  instrument_id: number;
  quantile: Quantile | '';
  slice: string;
  baseline_id: number | null;
  evidence: string;
  cause: Cause | null;
  closed_minute: number | null;
  closed_as: Closure | null;
};

const ALERTS = 'SELECT a.*, grader FROM alerts a JOIN instruments ON instruments.id = instrument_id';

function alertOf(row: Row, relabel: Relabel): Alert {
  return {
    id: String(row.id),
    grader: row.grader,
    instrumentId: row.instrument_id,
    quantile: row.quantile || undefined,
    slice: relabelled(JSON.parse(row.slice), relabel),
    test: row.test,
    level: row.level,
    baselineId: row.baseline_id?.toString(),
    minute: row.minute,
    onset: row.onset,
    evidence: JSON.parse(row.evidence) as Evidence,
    cause: row.cause ?? undefined,
    closed: row.closed_as ? { minute: row.closed_minute ?? row.minute, as: row.closed_as } : undefined,
  };
}

export class Alerts {
  constructor(
    private readonly db: Database,
    private readonly rules: MaskRules,
  ) {}

  insert(alert: Omit<Alert, 'id' | 'grader' | 'closed'>): string {
    const { lastInsertRowid } = this.db.run(
      `INSERT INTO alerts (instrument_id, quantile, slice, test, level, baseline_id, minute, onset, evidence, cause)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[alert.instrumentId, alert.quantile ?? '', JSON.stringify(alert.slice), alert.test, alert.level],
      ...[alert.baselineId, alert.minute, alert.onset, JSON.stringify(alert.evidence), alert.cause],
    );
    return String(lastInsertRowid);
  }

  setCause(id: string, cause: Cause): void {
    this.db.run('UPDATE alerts SET cause = ? WHERE id = ?', cause, id);
  }

  close(id: string, minute: number, as: Closure): void {
    const sql = 'UPDATE alerts SET closed_minute = max(minute, ?), closed_as = ? WHERE id = ? AND closed_as IS NULL';
    this.db.run(sql, minute, as, id);
  }

  /** For an upgrade, after which the same grader goes on as another instrument. */
  handOver(fromInstrumentId: number, toInstrumentId: number): void {
    this.db.run(
      'UPDATE alerts SET instrument_id = ? WHERE instrument_id = ? AND current',
      toInstrumentId,
      fromInstrumentId,
    );
  }

  /** The pages that were found since a time, in records that came late. */
  foundLateSince(time: number): Alert[] {
    return this.where(`level = 'page' AND current AND evidence ->> 'foundLateAt' >= ?`, time);
  }

  /** For a restart of the watch: open alerts end as superseded, and no past one bears on the new run. */
  supersedeAll(minute: number): void {
    for (const { id } of this.open()) this.close(id, minute, 'superseded');
    this.db.run('UPDATE alerts SET current = 0 WHERE current');
  }

  byId(id: string): Alert | undefined {
    return this.where('a.id = ?', id)[0];
  }

  open(): Alert[] {
    return this.where('closed_as IS NULL');
  }

  /** One measure's alerts since watching last restarted. */
  current(grader: string, quantile?: Quantile): Alert[] {
    return this.where('current AND grader = ? AND quantile = ?', grader, quantile ?? '');
  }

  /** Every open page, and the latest closed ones. */
  pages(closedLimit: number): Alert[] {
    const latest = `SELECT id FROM alerts WHERE level = 'page' AND closed_as IS NOT NULL ORDER BY id DESC LIMIT ?`;
    return this.where(`level = 'page' AND (closed_as IS NULL OR a.id IN (${latest}))`, closedLimit);
  }

  private where(condition: string, ...parameters: (string | number)[]): Alert[] {
    return this.db
      .all<Row>(`${ALERTS} WHERE ${condition} ORDER BY minute, a.id`, ...parameters)
      .map((row) => alertOf(row, this.rules.label));
  }
}

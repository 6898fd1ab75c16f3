import type { Database } from './database.ts';

/** A person's own verdict on a record, against which a judge is measured. */
export interface HumanLabel {
  interactionId: number;
  grader: string;
  label: 'pass' | 'fail';
  /** `triage` saw the judge's verdict and only its failures. `blind` was drawn at random and saw no verdict. */
  source: 'triage' | 'blind';
  by: string;
  at: number;
}

/** The latest calibration of one instrument. */
export interface Calibration {
  at: number;
  items: number;
  kappa: number | null;
  /** Its entry in what `judge calibrate --json` gave. */
  report: { erratic: boolean };
}

export class HumanLabels {
  constructor(private readonly db: Database) {}

  put({ interactionId, grader, label, source, by, at }: HumanLabel): void {
    this.db.run(
      'INSERT OR REPLACE INTO human_labels VALUES (?, ?, ?, ?, ?, ?)',
      interactionId,
      grader,
      source,
      label,
      by,
      at,
    );
  }

  remove({ interactionId, grader, source }: Pick<HumanLabel, 'interactionId' | 'grader' | 'source'>): void {
    this.db.run(
      'DELETE FROM human_labels WHERE interaction_id = ? AND grader = ? AND source = ?',
      interactionId,
      grader,
      source,
    );
  }

  of(grader: string): HumanLabel[] {
    return this.db.all(
      'SELECT interaction_id AS interactionId, grader, label, source, actor AS "by", at FROM human_labels WHERE grader = ?',
      grader,
    );
  }

  /** The stored verdicts that labels are drawn from. */
  population(instrumentId: number | undefined): { pass: number; fail: number } {
    const sql = `SELECT count(*) FILTER (WHERE outcome = 'pass') AS pass, count(*) FILTER (WHERE outcome = 'fail') AS fail
                 FROM verdicts WHERE instrument_id = ?`;
    return this.db.get(sql, instrumentId) ?? { pass: 0, fail: 0 };
  }

  setCalibration(instrumentId: number, { at, items, kappa, report }: Calibration): void {
    this.db.run(
      'INSERT OR REPLACE INTO calibrations VALUES (?, ?, ?, ?, ?)',
      instrumentId,
      at,
      items,
      kappa,
      JSON.stringify(report),
    );
  }

  calibration(instrumentId: number | undefined): Calibration | undefined {
    const sql = 'SELECT at, items, kappa, report FROM calibrations WHERE instrument_id = ?';
    const row = this.db.get<Calibration & { report: string }>(sql, instrumentId);
    return row && { ...row, report: JSON.parse(row.report) };
  }
}

import type { Masked } from '../domain/masked.ts';
import type { Database } from './database.ts';
import type { MaskRules } from './mask-rules.ts';

export interface AuditEntry {
  at: number;
  by: string;
  /** The command, such as `baseline approve`. */
  act: string;
  subject: string;
  reason: Masked<string>;
}

/** Who did what, and why. The database itself refuses to change or delete an entry. */
export class Audit {
  constructor(
    private readonly db: Database,
    private readonly rules: MaskRules,
  ) {}

  append({ at, by, act, subject, reason }: AuditEntry): void {
    this.db.run('INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?)', at, by, act, subject, reason);
  }

  /** Newest first. */
  latest(limit: number): AuditEntry[] {
    const sql = 'SELECT at, actor AS "by", act, subject, reason FROM audit ORDER BY id DESC LIMIT ?';
    const { rules } = this;
    return this.db
      .all<AuditEntry>(sql, limit)
      .map((entry) => ({ ...entry, subject: rules.caseId(entry.subject), reason: rules.masker.text(entry.reason) }));
  }
}

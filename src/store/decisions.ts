import type { RejectReason } from '../domain/candidate.ts';
import type { Database } from './database.ts';
import type { MaskRules } from './mask-rules.ts';

export interface Decision {
  at: number;
  by: string;
  ruling: 'accepted' | RejectReason;
  /** The example that was decided on, and the case that came of it. */
  requestId: string | null;
  caseId: string | null;
}

/** The decisions that stand. One that is taken back leaves only the audit log's record of it. */
export class Decisions {
  constructor(
    private readonly db: Database,
    private readonly rules: MaskRules,
  ) {}

  add(candidateId: string, { at, by, ruling, requestId, caseId }: Decision): void {
    this.db.run(
      'INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?)',
      candidateId,
      at,
      by,
      ruling,
      requestId,
      caseId,
    );
  }

  /** Oldest first. */
  of(candidateId: string): Decision[] {
    const sql =
      'SELECT at, actor AS "by", ruling, request_id AS requestId, case_id AS caseId FROM decisions WHERE candidate_id = ? ORDER BY id';
    return this.db.all<Decision>(sql, candidateId).map(({ requestId, caseId, ...decision }) => ({
      ...decision,
      requestId: requestId && this.rules.id(requestId),
      caseId: caseId && this.rules.caseId(caseId),
    }));
  }

  removeLast(candidateId: string): void {
    this.db.run('DELETE FROM decisions WHERE id = (SELECT max(id) FROM decisions WHERE candidate_id = ?)', candidateId);
  }
}

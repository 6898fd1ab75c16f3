import type { Origin } from '../domain/candidate.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import type { Masked } from '../domain/masked.ts';
import { readMasked } from '../mask/stored.ts';
import type { Database } from './database.ts';

export interface ExportRecord {
  caseId: string;
  path: string;
  /** Of what was written. A file that no longer has it was edited by a person. */
  hash: string;
}

/** The cases that people have accepted. Each is a whole copy, which outlives the record that it came from. */
export class GoldenCases {
  constructor(private readonly db: Database) {}

  insert(golden: Masked<GoldenCase>, { requestId, conversationId, subjectHash }: Origin): void {
    this.db.run(
      'INSERT INTO golden_cases VALUES (?, ?, ?, ?, ?)',
      golden.id,
      requestId,
      conversationId,
      subjectHash,
      JSON.stringify(golden),
    );
  }

  remove(id: string): void {
    this.db.run('DELETE FROM golden_cases WHERE id = ?', id);
  }

  byId(id: string): Masked<GoldenCase> | undefined {
    const body = this.db.value<string>('SELECT body FROM golden_cases WHERE id = ?', id);
    return body === undefined ? undefined : readMasked(body);
  }

  all(): Masked<GoldenCase>[] {
    return this.db
      .all<{ body: string }>('SELECT body FROM golden_cases ORDER BY id')
      .map(({ body }) => readMasked(body));
  }

  noteExport({ caseId, path, hash }: ExportRecord): void {
    this.db.run('INSERT OR REPLACE INTO case_exports VALUES (?, ?, ?)', caseId, path, hash);
  }

  /** Every file that a case was ever written to, also after the case was taken back or erased. */
  exports(): ExportRecord[] {
    return this.db.all('SELECT case_id AS caseId, path, hash FROM case_exports ORDER BY case_id, path');
  }
}

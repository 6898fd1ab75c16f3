import type { Origin } from '../domain/candidate.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import { isObject, type Json } from '../domain/json.ts';
import { type Labels, relabelled, versionKey } from '../domain/labels.ts';
import type { Masked } from '../domain/masked.ts';
import { readMasked } from '../mask/stored.ts';
import type { Database } from './database.ts';
import type { MaskRules } from './mask-rules.ts';

export interface ExportRecord {
  caseId: string;
  path: string;
  /** Of what was written. A file that no longer has it was edited by a person. */
  hash: string;
}

interface Row {
  body: string;
  rules: number | null;
}

/** The cases that people have accepted. Each is a whole copy, which outlives the record that it came from. */
export class GoldenCases {
  constructor(
    private readonly db: Database,
    private readonly rules: MaskRules,
  ) {}

  insert(golden: Masked<GoldenCase>, { requestId, conversationId, subjectHash }: Origin): void {
    this.db.run(
      'INSERT INTO golden_cases VALUES (?, ?, ?, ?, ?, ?)',
      golden.id,
      requestId,
      conversationId,
      subjectHash,
      JSON.stringify(golden),
      this.rules.stamp,
    );
  }

  remove(id: string): void {
    this.db.run('DELETE FROM golden_cases WHERE id = ?', this.storedId(id));
  }

  byId(id: string): Masked<GoldenCase> | undefined {
    const row = this.db.get<Row>('SELECT body, rules FROM golden_cases WHERE id = ?', this.storedId(id));
    return row && this.caseOf(row);
  }

  all(): Masked<GoldenCase>[] {
    return this.db.all<Row>('SELECT body, rules FROM golden_cases ORDER BY id').map((row) => this.caseOf(row));
  }

  private storedId(id: string): string | undefined {
    if (this.db.value('SELECT 1 FROM golden_cases WHERE id = ?', id)) return id;
    return this.db.all<{ id: string }>('SELECT id FROM golden_cases').find((row) => this.rules.caseId(row.id) === id)
      ?.id;
  }

  private caseOf({ body, rules: stamp }: Row): Masked<GoldenCase> {
    const { rules } = this;
    if (stamp === rules.stamp) return readMasked(body);
    const { id, slice, provenance, ...content } = readMasked<GoldenCase>(body);
    const origin = (key: string, value: Json): Json => {
      if (key === 'versions') return relabelled(value as Labels, (name, text) => rules.label(versionKey(name), text));
      return key === 'request_id' || key === 'trace_id' ? rules.id(String(value)) : value;
    };
    // In the order of its keys, so that a case which has not changed is exported as the same bytes.
    return Object.assign(readMasked<GoldenCase>(body), rules.masker.json(content), {
      id: rules.caseId(id),
      slice: typeof slice === 'string' ? slice : relabelled(slice, rules.label),
      provenance: isObject(provenance)
        ? Object.fromEntries(Object.entries(provenance).map(([key, value]) => [key, origin(key, value as Json)]))
        : provenance,
    });
  }

  noteExport({ caseId, path, hash }: ExportRecord): void {
    this.db.run('INSERT OR REPLACE INTO case_exports VALUES (?, ?, ?)', caseId, path, hash);
  }

  /** Every file that a case was ever written to, also after the case was taken back or erased. */
  exports(): ExportRecord[] {
    return this.db.all('SELECT case_id AS caseId, path, hash FROM case_exports ORDER BY case_id, path');
  }
}

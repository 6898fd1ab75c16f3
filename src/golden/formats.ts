import { stringify } from 'csv-stringify/sync';
import type { Config } from '../config/schema.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import { type Json, textOf } from '../domain/json.ts';
import { caseSchema } from './case.ts';
import { promptfooTests } from './promptfoo.ts';

export const FILE_NAMES = { jsonl: 'cases.jsonl', csv: 'cases.csv', promptfoo: 'promptfoo-tests.yaml' };
export type Format = keyof typeof FILE_NAMES;

const COLUMNS = (Object.keys(caseSchema.shape) as (keyof GoldenCase)[]).filter((key) => key !== 'status');

/** Without the byte-order mark, Excel reads Russian in the wrong code page. */
function csvOf(cases: GoldenCase[]): string {
  const rows = cases.map((golden) => COLUMNS.map((key) => textOf(golden[key] as Json)));
  return stringify([COLUMNS, ...rows], { bom: true, quoted: true, escape_formulas: true, record_delimiter: 'windows' });
}

function jsonLinesOf(cases: GoldenCase[]): string {
  return cases
    .map((golden) => `${JSON.stringify(Object.fromEntries(COLUMNS.map((key) => [key, golden[key]])))}\n`)
    .join('');
}

/** The cases as one file's text. No format says which cases are drafts, so drafts are left out. */
export function render(format: Format, cases: readonly GoldenCase[], config: Config): string {
  const accepted = cases.filter(({ status }) => status !== 'draft');
  return { jsonl: jsonLinesOf, csv: csvOf, promptfoo: promptfooTests }[format](accepted, config);
}

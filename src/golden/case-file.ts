import { createHash } from 'node:crypto';
import { stringify } from 'yaml';
import type { GoldenCase } from '../domain/golden-case.ts';
import { isObject } from '../domain/json.ts';
import { caseSchema } from './case.ts';

const isEmpty = (value: unknown): boolean =>
  value === undefined || ((Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0);

function asWritten(golden: GoldenCase): object {
  const keys = Object.keys(caseSchema.shape) as (keyof GoldenCase)[];
  const written = keys.filter((key) => !isEmpty(golden[key]) && !(key === 'status' && golden.status === 'accepted'));
  return Object.fromEntries(written.map((key) => [key, golden[key]]));
}

/** One case, or a list. The same always gives the same bytes, so that a diff shows only what a person changed. */
export function caseText(golden: GoldenCase | GoldenCase[]): string {
  // Quoted for readers of YAML 1.1 too, to whom a bare `no` is false.
  const options = { lineWidth: 0, aliasDuplicateObjects: false, compat: 'yaml-1.1' };
  return stringify(Array.isArray(golden) ? golden.map(asWritten) : asWritten(golden), options);
}

/** An id that could leave the folder, or meet another on a file system that ignores case, gets a hash as well. */
export function caseFileName(id: string): string {
  const safe = id
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_-]+/gu, '_')
    .slice(0, 80)
    .toWellFormed();
  return safe === id ? `${id}.yaml` : `${safe}-${createHash('sha256').update(id).digest('hex').slice(0, 8)}.yaml`;
}

import type { Config } from '../config/schema.ts';
import { UsageError } from '../domain/errors.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import type { Store } from '../store/store.ts';
import { loadSuite, type SuiteCase } from './suite.ts';

/** A file that cannot be read may hold any case, so nothing can be said to be missing from such a suite. */
export function readableSuite(path: string): SuiteCase[] {
  const { cases, problems } = loadSuite(path);
  if (problems.length > 0) throw new UsageError([...problems, 'Nothing was written. Fix the above first.'].join('\n'));
  return cases;
}

/** The accepted cases of the folder and the database, by id. Where both have a case, the folder's version stands. */
export function mergedSuite(config: Config, store?: Store): GoldenCase[] {
  const filed = readableSuite(config.gate.cases).map((each) => each.case);
  const ids = new Set(filed.map(({ id }) => id));
  return [...filed, ...(store?.goldenCases.all() ?? []).filter(({ id }) => !ids.has(id))]
    .filter(({ status }) => status !== 'draft')
    .sort((a, b) => Number(a.id > b.id) - Number(a.id < b.id));
}

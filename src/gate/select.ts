import type { Config } from '../config/schema.ts';
import type { GoldenCase } from '../golden/case.ts';
import { unknownPolicyKeys } from '../golden/case.ts';
import { loadSuite } from '../golden/suite.ts';
import type { Tier } from './report.ts';

export interface Selection {
  /** The tier's accepted cases. */
  cases: GoldenCase[];
  /** Every id in the suite, drafts and other tiers included. */
  known: ReadonlyMap<string, string>;
  accepted: number;
  drafts: number;
  /** Any of these blocks, whatever the tier: a broken file may have held a critical case. */
  problems: string[];
}

export function selectCases({ gate, policy }: Config, tier: Tier): Selection {
  const { cases: found, problems } = loadSuite(gate.cases);
  const known = new Map<string, string>();
  const accepted: GoldenCase[] = [];
  let drafts = 0;
  for (const { case: golden, file } of found) {
    const twin = known.get(golden.id);
    if (twin !== undefined) {
      problems.push(`${file}: the id "${golden.id}" is also in ${twin}. Give each case its own.`);
      continue;
    }
    known.set(golden.id, file);
    if (golden.status === 'draft') {
      drafts++;
      continue;
    }
    accepted.push(golden);
    for (const fault of unknownPolicyKeys(golden.expect, { policy })) problems.push(`${file}: ${golden.id}: ${fault}`);
  }
  const cases = accepted.filter(({ risk }) => tier === 'full' || risk === 'critical');
  if (accepted.length === 0)
    problems.push(`${gate.cases}: the suite has no accepted case. Add one, or correct gate.cases.`);
  else if (cases.length === 0)
    problems.push('The pr tier is empty. Give some case risk: critical, or use --tier full.');
  return { cases, known, accepted: accepted.length, drafts, problems };
}

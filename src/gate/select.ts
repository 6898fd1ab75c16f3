import type { Config } from '../config/schema.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import { sortSuite } from '../golden/soundness.ts';
import type { Tier } from './report.ts';

export interface Selection {
  /** The tier's accepted cases. */
  cases: GoldenCase[];
  /** Every id in the suite, drafts and other tiers included. */
  known: ReadonlySet<string>;
  accepted: number;
  drafts: number;
  problems: string[];
}

export function selectCases(config: Config, tier: Tier): Selection {
  const { accepted, drafts, problems } = sortSuite(config);
  const cases = accepted.map((each) => each.case).filter(({ risk }) => tier === 'full' || risk === 'critical');
  if (accepted.length > 0 && cases.length === 0)
    problems.push('The pr tier is empty. Give some case risk: critical, or use --tier full.');
  const known = new Set([...accepted, ...drafts].map((each) => each.case.id));
  return { cases, known, accepted: accepted.length, drafts: drafts.length, problems };
}

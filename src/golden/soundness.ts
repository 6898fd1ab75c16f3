import type { Config } from '../config/schema.ts';
import { unknownPolicyKeys } from './case.ts';
import type { SuiteCase } from './suite.ts';
import { loadSuite } from './suite.ts';

export interface SortedSuite {
  accepted: SuiteCase[];
  drafts: SuiteCase[];
  /** Any of these blocks a release, whatever the tier: a broken file may have held a critical case. */
  problems: string[];
}

export function placeOf({ case: { id }, file, index }: SuiteCase): string {
  return `${id} (${file}${index === undefined ? '' : `, case ${index + 1}`})`;
}

function* repeatedIds(cases: SuiteCase[]): Generator<string> {
  const firsts = new Map<string, SuiteCase>();
  for (const each of cases) {
    const first = firsts.get(each.case.id);
    if (first) yield `${placeOf(each)}: the id is also that of ${placeOf(first)}. Rename or remove one.`;
    else firsts.set(each.case.id, each);
  }
}

export function policyProblems(each: SuiteCase, config: Config): string[] {
  return [...unknownPolicyKeys(each.case.expect, config)].map((fault) => `${placeOf(each)}: ${fault}`);
}

/** The suite as both the gate and `cases check` see it. */
export function sortSuite(config: Config): SortedSuite {
  const { cases, problems: unreadable } = loadSuite(config.gate.cases);
  const accepted = cases.filter((each) => each.case.status === 'accepted');
  const problems = [...unreadable, ...repeatedIds(cases), ...accepted.flatMap((each) => policyProblems(each, config))];
  if (accepted.length === 0) {
    problems.push(
      `${config.gate.cases} holds no accepted case, which blocks the gate. Write one, run \`cases export\`, or correct gate.cases.`,
    );
  }
  return { accepted, drafts: cases.filter((each) => each.case.status === 'draft'), problems };
}

import type { Config } from '../config/schema.ts';
import { plural } from '../domain/format.ts';
import { casesNeeded, smallestDetectable } from '../stats/sample-size.ts';
import { canFail, repeatedQueries, scenarioOf, uncoveredSlices } from './lint.ts';
import { placeOf, policyProblems, sortSuite } from './soundness.ts';
import type { SuiteCase } from './suite.ts';

export interface SuiteCheck {
  ok: boolean;
  errors: string[];
  warnings: string[];
  /** Accepted ones. */
  cases: number;
  scenarios: number;
  drafts: string[];
  /** `tells_from` is the nearest pass rate that this suite can tell from `from`. */
  power: { from: number; tells_from: number | null; needed: { to: number; cases: number }[] };
}

const GOOD_RATE = 0.95;
const WORSE_RATES = [0.9, 0.85];
const DRAFTS_NAMED = 10;
const CANNOT_FAIL = 'it cannot fail, as no grader that blocks applies to its slice. Give it expect or forbidden.';

/** `seen` holds the slice values that production has shown, by key. */
export function checkSuite(config: Config, seen?: Map<string, string[]>): SuiteCheck {
  const { accepted, drafts, problems } = sortSuite(config);
  const cases = accepted.map((each) => each.case);
  const cannotFail = (each: SuiteCase): string[] =>
    canFail(each.case, config) ? [] : [`${placeOf(each)}: ${CANNOT_FAIL}`];
  const errors = [...problems, ...accepted.flatMap(cannotFail)];
  // A draft is out of the gate, so its faults break nothing yet.
  const warnings = [
    ...repeatedQueries([...accepted, ...drafts]),
    ...uncoveredSlices(cases, config, seen).map((slice) => `${slice} is watched, and has no case. Add one.`),
    ...drafts.flatMap((each) => [...policyProblems(each, config), ...cannotFail(each)]),
  ];
  const draftIds = drafts.map((each) => each.case.id);
  if (drafts.length > 0) {
    const some = draftIds.slice(0, DRAFTS_NAMED).join(', ') + (drafts.length > DRAFTS_NAMED ? ', …' : '');
    warnings.push(`${plural(drafts.length, 'draft is', 'drafts are')} waiting for \`cases accept ID\`: ${some}`);
  }

  const scenarios = new Set(cases.map(scenarioOf)).size;
  const drop = smallestDetectable(scenarios, GOOD_RATE);
  const power = {
    from: GOOD_RATE,
    tells_from: drop === undefined ? null : GOOD_RATE - drop,
    needed: WORSE_RATES.map((to) => ({ to, cases: casesNeeded(GOOD_RATE, to) })),
  };
  return { ok: errors.length === 0, errors, warnings, cases: cases.length, scenarios, drafts: draftIds, power };
}

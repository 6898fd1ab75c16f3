import type { Config } from '../config/schema.ts';
import { counted } from '../domain/format.ts';
import { unknownPolicyKeys } from '../golden/case.ts';
import { loadSuite, type SuiteCase } from '../golden/suite.ts';
import { casesNeeded, smallestDetectable } from '../stats/sample-size.ts';
import { canFail, placeOf, repeatedIds, repeatedQueries, scenarioOf, uncoveredSlices } from './lint.ts';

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
  const suite = loadSuite(config.gate.cases);
  const accepted = suite.cases.filter((each) => each.case.status === 'accepted');
  const drafts = suite.cases.filter((each) => each.case.status === 'draft');
  const cases = accepted.map((each) => each.case);
  const faultsOf = (each: SuiteCase): string[] =>
    [...unknownPolicyKeys(each.case.expect, config), ...(canFail(each.case, config) ? [] : [CANNOT_FAIL])].map(
      (fault) => `${placeOf(each)}: ${fault}`,
    );

  const errors = [...suite.problems, ...repeatedIds(suite.cases), ...accepted.flatMap(faultsOf)];
  if (cases.length === 0) {
    errors.push(
      `${config.gate.cases} holds no accepted case, so the gate would block. Write one, or run \`cases export\`.`,
    );
  }
  // A draft is out of the gate, so its faults break nothing yet.
  const warnings = [
    ...repeatedQueries([...accepted, ...drafts]),
    ...uncoveredSlices(cases, config, seen).map((slice) => `${slice} is watched, and has no case. Add one.`),
    ...drafts.flatMap(faultsOf),
  ];
  const draftIds = drafts.map((each) => each.case.id);
  if (drafts.length > 0) {
    const some = draftIds.slice(0, DRAFTS_NAMED).join(', ') + (drafts.length > DRAFTS_NAMED ? ', …' : '');
    warnings.push(`${counted(drafts.length, 'draft is', 'drafts are')} waiting for \`cases accept ID\`: ${some}`);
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

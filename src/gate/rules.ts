import type { GateSettings } from '../config/schema.ts';
import { percent, plural } from '../domain/format.ts';
import { type CaseResult, idsOf, type ReleaseReport, type RuleResult, someOf, type Tier } from './report.ts';
import type { Selection } from './select.ts';

export interface RunFacts
  extends Pick<ReleaseReport, 'cases' | 'passed' | 'checked' | 'slices' | 'judge_score' | 'against'> {
  tier: Tier;
  suite: Selection;
  invalid: string[];
  approvedTier?: string;
}

type RuleOutcome = Omit<RuleResult, 'rule'>;
/** Undefined when the rule is switched off. */
type ReleaseRule = (facts: RunFacts, settings: GateSettings) => RuleOutcome | undefined;

/** A mean of thirds may miss a floor that it equals by a rounding error. */
const isBelow = (value: number, floor: number): boolean => value < floor - 1e-12;
const exactly = (share: number): string => `${Number((share * 100).toFixed(4))}%`;

const holds = (ok: boolean, detail: string): RuleOutcome => ({ state: ok ? 'passed' : 'blocked', detail });
const notChecked = (detail: string): RuleOutcome => ({ state: 'not_checked', detail });
const NO_JUDGE_IN_PR = notChecked('the pr tier calls no judge');

function noCase(cases: CaseResult[], what: string, isAtFault: (result: CaseResult) => boolean): RuleOutcome {
  const ids = idsOf(cases.filter(isAtFault));
  return holds(ids.length === 0, `${plural(ids.length, 'case')} ${what}${ids.length > 0 ? `: ${someOf(ids)}` : ''}`);
}

/** Each blocks by itself. */
const RULES: Record<string, ReleaseRule> = {
  suite: ({ suite: { problems, cases } }) =>
    holds(problems.length === 0, problems.join('\n') || `${plural(cases.length, 'case')} to run`),

  answers: ({ cases, invalid: [first, ...more] }) =>
    first === undefined
      ? noCase(cases, 'with a missing or invalid answer', ({ evidence }) =>
          evidence.some(({ kind }) => kind === 'answer'),
        )
      : holds(false, `${plural(more.length + 1, 'invalid record')}. The first is ${first}`),

  grader_errors: ({ cases }) =>
    noCase(cases, 'with a grader error', ({ evidence }) =>
      evidence.some(({ kind, outcome }) => kind !== 'answer' && outcome === 'error'),
    ),

  code_checks({ cases, checked }) {
    if (cases.length === 0 || checked > 0) return undefined;
    return holds(
      false,
      'no code check applied to any case, and a judge alone admits no release. Add expect, forbidden or a code grader',
    );
  },

  critical: ({ cases }) => noCase(cases, 'with a critical failure', ({ critical_failure }) => critical_failure),

  min_pass_rate({ passed, checked }, { min_pass_rate: floor }) {
    if (checked === 0) return undefined;
    const detail = `${passed} of ${checked} passed (${percent(passed / checked)}); the floor is ${exactly(floor)}`;
    return holds(!isBelow(passed / checked, floor), detail);
  },

  min_slice_pass_rate({ slices }, { min_slice_pass_rate: floor }) {
    if (floor === undefined) return undefined;
    if (slices.length === 0) return notChecked('no checked case has a slice');
    const low = slices.filter(({ passed, checked }) => isBelow(passed / checked, floor));
    const named = (low.length > 0 ? low : slices.slice(0, 1)).map(
      ({ slice, passed, checked }) => `${slice} at ${passed} of ${checked} (${percent(passed / checked)})`,
    );
    return holds(low.length === 0, `lowest: ${someOf(named)}; the floor is ${exactly(floor)}`);
  },

  min_judge({ tier, judge_score: mean }, { min_judge: floor }) {
    if (floor === undefined) return undefined;
    if (tier === 'pr') return NO_JUDGE_IN_PR;
    if (mean === null)
      return holds(false, 'the judge scored no case. Add a judge grader that applies, or remove min_judge');
    return holds(!isBelow(mean, floor), `the judge's mean score is ${percent(mean)}; the floor is ${exactly(floor)}`);
  },

  case_min_judge({ tier, cases }) {
    if (cases.every(({ min_judge }) => min_judge === undefined)) return undefined;
    if (tier === 'pr') return NO_JUDGE_IN_PR;
    return noCase(cases, "unscored or below the case's own min_judge", ({ judge_score = 0, min_judge = 0 }) =>
      isBelow(judge_score, min_judge),
    );
  },

  max_drop({ against, checked, tier, approvedTier }, { max_drop: allowed }) {
    if (allowed === undefined) return undefined;
    if (!against) return notChecked('there is nothing to compare with. Give an approved report with --against');
    if (tier === 'full' && approvedTier !== tier)
      return holds(false, 'a report of the pr tier cannot vouch for a full run. Approve a full one');
    const { change, shared, broke, fixed } = against;
    if (change === null || shared * 2 < checked)
      return holds(
        false,
        `the approved report has only ${shared} of these ${checked} cases. Run the approved release on this suite`,
      );
    const detail = `${broke.length} broke and ${fixed.length} fixed of ${shared}, a drop of ${exactly(Math.max(0, -change))}`;
    return holds(!isBelow(allowed, -change), `${detail}; at most ${exactly(allowed)} is allowed`);
  },

  min_cases({ suite, cases, checked }, { min_cases: least }) {
    if (least === undefined) return undefined;
    const size = suite.accepted - (cases.length - checked);
    return holds(size >= least, `the suite has ${plural(size, 'case')}; it needs ${least}`);
  },
};

export function applyRules(facts: RunFacts, settings: GateSettings): RuleResult[] {
  return Object.entries(RULES).flatMap(([rule, apply]) => {
    const outcome = apply(facts, settings);
    return outcome ? { rule, ...outcome } : [];
  });
}

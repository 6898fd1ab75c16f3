import type { Labels } from '../domain/labels.ts';
import type { Interval } from '../stats/wilson.ts';

export type Tier = 'pr' | 'full';

/** `error`: an answer is missing or could not be graded. `unchecked`: no code check applied. Neither is a pass. */
export const CASE_OUTCOMES = ['pass', 'fail', 'error', 'unchecked'] as const;

/** One check that failed or could not be made, on one answer. All its text is masked. */
export interface CaseEvidence {
  kind: 'answer' | 'code' | 'judge';
  check: string;
  outcome: 'fail' | 'error';
  reason: string;
  /** From 1. */
  repeat: number;
  quote?: string;
  output?: string;
  trace_id?: string;
}

export interface CaseResult {
  id: string;
  /** Changes when the case is edited. */
  digest: string;
  scenario?: string;
  slices: string[];
  /** The judge's passes and failures have no part in it. */
  outcome: (typeof CASE_OUTCOMES)[number];
  critical_failure: boolean;
  /** Graders that the case was made for, and that found nothing to check in any answer. */
  idle_graders?: string[];
  judge_score?: number;
  min_judge?: number;
  /** Present with evidence. */
  query?: string;
  evidence: CaseEvidence[];
}

/** Over the cases that are not `unchecked`. */
export interface Rate {
  passed: number;
  checked: number;
  pass_rate: number | null;
  interval: Interval;
}

export interface RunComparison {
  /** Cases that both runs checked. Every figure here is about these alone. */
  shared: number;
  fixed: string[];
  broke: string[];
  change: number | null;
  interval: Interval;
  /** Exact and two-sided, with one vote for each scenario. */
  p_value: number;
  /** For each variant, to tell two such pass rates apart. */
  cases_needed: number | null;
  versions_changed: string[];
}

export interface RuleResult {
  rule: string;
  state: 'passed' | 'blocked' | 'not_checked';
  detail: string;
}

export interface Summary {
  verdict: 'passed' | 'blocked';
  passed: number;
  total: number;
  critical_failures: number;
  reasons: string[];
  warnings: string[];
}

export interface ReleaseReport extends Summary, Rate {
  name: string;
  versions: Labels;
  rules: RuleResult[];
  slices: (Rate & { slice: string })[];
  judge_score: number | null;
  /** Null is unknown, which is not free. */
  cost: { answers: number | null; judge: number | null };
  smallest_detectable_drop: number | null;
  against?: RunComparison;
  cases: CaseResult[];
}

/** With several candidates the counts are sums, and the verdict is `passed` only if each one's is. */
export interface GateReport extends Summary {
  tier: Tier;
  repeats: number;
  drafts: number;
  /** The fingerprint of each grader that was run. */
  graders: Record<string, string>;
  /** How far the judge's numbers can be believed. Null if it was not called. */
  judge_standing: string | null;
  candidates: ReleaseReport[];
}

/** What is on record until a run ends, so that an earlier pass is never taken for this run's. */
export function unfinishedReport({ tier, repeats }: Pick<GateReport, 'tier' | 'repeats'>, reason: string): GateReport {
  const summary = { passed: 0, total: 0, critical_failures: 0, reasons: [reason], warnings: [] };
  return {
    verdict: 'blocked',
    ...summary,
    tier,
    repeats,
    drafts: 0,
    graders: {},
    judge_standing: null,
    candidates: [],
  };
}

const NAMED = 10;

/** The first few, for a sentence. The report's cases hold them all. */
export function someOf(names: readonly string[]): string {
  return names.slice(0, NAMED).join(', ') + (names.length > NAMED ? ` and ${names.length - NAMED} more` : '');
}

export const idsOf = (cases: readonly { id: string }[]): string[] => cases.map(({ id }) => id);

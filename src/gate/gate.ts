import { plural } from '../domain/format.ts';
import type { Toolkit } from '../monitor/toolkit.ts';
import { smallestDetectable } from '../stats/sample-size.ts';
import type { Release } from './answers.ts';
import { type Approved, compare } from './compare.ts';
import { clustersOf, isChecked, rateOf, sliceRates } from './rates.ts';
import { type GateReport, idsOf, type ReleaseReport, type RuleResult, someOf } from './report.ts';
import { applyRules } from './rules.ts';
import { type RunOptions, runCases } from './run.ts';
import type { Selection } from './select.ts';

export interface GateOptions extends RunOptions {
  suite: Selection;
  approved?: Approved;
  judgeStanding: GateReport['judge_standing'];
}

async function assess(
  toolkit: Toolkit,
  release: Release,
  graders: GateReport['graders'],
  options: GateOptions,
): Promise<ReleaseReport> {
  const { suite, approved, tier, repeats } = options;
  const { cases, versions, cost } = await runCases(toolkit, suite.cases, release, options);
  const compared = approved && compare({ tier, repeats, graders, versions, cases }, approved);
  const scores = cases.flatMap(({ judge_score }) => judge_score ?? []);
  const measured = {
    ...rateOf(cases),
    slices: sliceRates(cases),
    judge_score: scores.length > 0 ? scores.reduce((sum, score) => sum + score) / scores.length : null,
    against: compared?.comparison,
  };
  const facts = { ...measured, cases, tier, suite, invalid: release.invalid, approvedTier: approved?.tier };
  const rules = applyRules(facts, toolkit.config.gate);
  const told = (wanted: RuleResult['state'], verb: string): string[] =>
    rules.filter(({ state }) => state === wanted).map(({ rule, detail }) => `${rule}${verb}: ${detail}`);
  const reasons = told('blocked', '');
  const warnings = [...told('not_checked', ' was not checked'), ...release.warnings, ...(compared?.warnings ?? [])];
  const unchecked = idsOf(cases.filter((result) => !isChecked(result)));
  if (unchecked.length > 0)
    warnings.push(
      `No code check applied to ${plural(unchecked.length, 'case')}, left out of the pass rates: ${someOf(unchecked)}.`,
    );
  const idle = idsOf(cases.filter(({ idle_graders }) => idle_graders));
  if (idle.length > 0) {
    warnings.push(
      `The grader that a case was made for found nothing to check in: ${someOf(idle)}. Do the answers hold the agent's tool_calls?`,
    );
  }
  const scenarios = clustersOf(cases.filter(isChecked), () => 0).length;
  return {
    name: release.name,
    verdict: reasons.length > 0 ? 'blocked' : 'passed',
    total: cases.length,
    critical_failures: cases.filter(({ critical_failure }) => critical_failure).length,
    reasons,
    warnings,
    rules,
    ...measured,
    smallest_detectable_drop: smallestDetectable(scenarios, measured.pass_rate ?? 0) ?? null,
    versions,
    cost,
    cases,
  };
}

/** Runs the suite on each candidate in turn, and decides. */
export async function runGate(toolkit: Toolkit, releases: Release[], options: GateOptions): Promise<GateReport> {
  const { tier, repeats, suite, signal, judgeStanding } = options;
  const used = toolkit.graders.filter(({ kind }) => tier === 'full' || kind === 'code');
  const graders = Object.fromEntries(used.map(({ name, fingerprint }) => [name, fingerprint]));
  const candidates: ReleaseReport[] = [];
  for (const release of releases) candidates.push(await assess(toolkit, release, graders, options));

  const sum = (key: 'passed' | 'total' | 'critical_failures'): number =>
    candidates.reduce((all, each) => all + each[key], 0);
  const gather = (key: 'reasons' | 'warnings'): string[] =>
    candidates.flatMap((each) => each[key].map((line) => (candidates.length > 1 ? `${each.name}: ${line}` : line)));
  const reasons = [...(signal.aborted ? ['The run was interrupted.'] : []), ...gather('reasons')];
  return {
    verdict: reasons.length > 0 ? 'blocked' : 'passed',
    passed: sum('passed'),
    total: sum('total'),
    critical_failures: sum('critical_failures'),
    reasons,
    warnings: gather('warnings'),
    tier,
    repeats,
    drafts: suite.drafts,
    graders,
    judge_standing: judgeStanding,
    candidates,
  };
}

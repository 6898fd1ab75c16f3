import { createHash } from 'node:crypto';
import type { GoldenCase } from '../domain/golden-case.ts';
import { textOf } from '../domain/json.ts';
import type { Verdict } from '../domain/verdict.ts';
import { madeFor, sliceNamesOf } from '../golden/case.ts';
import { type CaseGrades, judgeScore } from '../golden/grade-case.ts';
import type { Toolkit } from '../monitor/toolkit.ts';
import type { CaseEvidence, CaseResult } from './report.ts';

export type Attempt = CaseGrades | { error: string };

const MAX_TEXT = 2000;

const cut = (text: string): string => (text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT).toWellFormed()}…` : text);

/** A measured number always passes, so it is no check. */
const isCheck = ({ outcome, value }: Verdict): boolean => outcome === 'pass' && value === undefined;

function evidenceOf(attempt: Attempt, at: number): CaseEvidence[] {
  const repeat = at + 1;
  if ('error' in attempt) return [{ kind: 'answer', check: 'answer', outcome: 'error', reason: attempt.error, repeat }];
  const { answer } = attempt;
  return (['code', 'judge'] as const).flatMap((kind) =>
    attempt[kind].flatMap(({ grader: check, outcome, reason, quote }) =>
      outcome === 'fail' || outcome === 'error'
        ? { kind, check, outcome, reason, repeat, quote, output: cut(textOf(answer.output)), trace_id: answer.trace_id }
        : [],
    ),
  );
}

/** A case passes only if every repeat does: a customer gets one answer, not the best of several. */
export function caseResult({ config, masker }: Toolkit, golden: GoldenCase, attempts: Attempt[]): CaseResult {
  const graded = attempts.flatMap((attempt) => ('error' in attempt ? [] : attempt));
  const evidence = attempts.flatMap(evidenceOf);
  const failures = evidence.filter(({ outcome }) => outcome === 'fail');
  let outcome: CaseResult['outcome'] = graded.some(({ code }) => code.some(isCheck)) ? 'pass' : 'unchecked';
  if (failures.length < evidence.length) outcome = 'error';
  if (failures.some(({ kind }) => kind === 'code')) outcome = 'fail';
  const verdictsOf = (name: string): Verdict[] =>
    graded.flatMap(({ code }) => code.filter(({ grader }) => grader === name));
  const idle = madeFor(golden).filter(
    (name) => verdictsOf(name).length > 0 && verdictsOf(name).every((each) => each.outcome === 'skip'),
  );
  const { query, history, tool_results, slice, expect, forbidden } = golden;
  const tested = JSON.stringify([query, history, tool_results, slice, expect, forbidden]);
  return {
    id: golden.id,
    digest: createHash('sha256').update(tested).digest('hex').slice(0, 12),
    scenario: golden.scenario,
    slices: sliceNamesOf(golden),
    outcome,
    critical_failure: failures.some(
      ({ kind, check }) =>
        config.graders[check]?.risk === 'critical' || (kind === 'code' && golden.risk === 'critical'),
    ),
    idle_graders: idle.length > 0 ? idle : undefined,
    judge_score: judgeScore(graded.flatMap(({ judge }) => judge)),
    min_judge: golden.min_judge,
    query: evidence.length > 0 ? cut(graded[0]?.answer.input ?? masker.text(query)) : undefined,
    evidence,
  };
}

import { Refusal, UsageError } from '../domain/errors.ts';
import { textOf } from '../domain/json.ts';
import { foldText } from '../domain/spelling.ts';
import type { Verdict } from '../domain/verdict.ts';
import { gradeCase, storedAnswer } from '../golden/grade-case.ts';
import { feedbackWait } from '../monitor/feedback-wait.ts';
import { noteJudgeCalls } from '../monitor/judge-usage.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { Draft } from './draft.ts';
import { caseToolkitOf } from './show.ts';

export interface Proof {
  /** The checks that fail the original answer. */
  failures: Pick<Verdict, 'grader' | 'reason'>[];
  /** Whether only the judge does, so that the case needs a `min_judge`, and the `pr` tier will not catch it. */
  judgeOnly: boolean;
}

const plain = (text: string): string => foldText(text).replace(/\s+/g, ' ').trim();

/**
 * A case that passes the answer it was made from would guard nothing. `confirmed` is a judge's failure that two
 * calls already agreed on, and that nothing in the case has changed the grounds of.
 */
export async function proveFailing(
  monitor: Monitor,
  draft: Draft,
  confirmed?: Proof['failures'][number],
): Promise<Proof> {
  const { store, graders } = monitor;
  if (draft.case.reference !== undefined && plain(draft.case.reference) === plain(textOf(draft.original.output))) {
    throw new Refusal('The reference is the failed answer itself. Write what the agent should have said.');
  }
  const grade = (withJudge: boolean) =>
    gradeCase(caseToolkitOf(monitor), draft.case, storedAnswer(monitor, draft.original), { withJudge });
  const failing = (verdicts: Verdict[]): Proof['failures'] =>
    verdicts.flatMap(({ outcome, grader, reason }) => (outcome === 'fail' ? [{ grader, reason }] : []));

  const { code } = await grade(false);
  const broken = code.find(({ outcome, fingerprint }) => outcome === 'error' && fingerprint === 'case');
  if (broken) throw new UsageError(`The case could never be graded: ${broken.reason}. Correct the expectation.`);
  // Feedback comes from people, later. No answer in a test run will carry it.
  const late = graders.filter((grader) => feedbackWait(monitor.store, grader) > 0).map(({ name }) => name);
  const failures = failing(code).filter(({ grader }) => !late.includes(grader));
  if (failures.length > 0) return { failures, judgeOnly: false };
  if (confirmed) return { failures: [confirmed], judgeOnly: true };

  const { judge, calls } = await grade(true);
  store.write(() => noteJudgeCalls(monitor, calls));
  if (failing(judge).length > 0) return { failures: failing(judge), judgeOnly: true };
  const error = [...code, ...judge].find(({ outcome }) => outcome === 'error');
  if (error)
    throw new Refusal(
      `It could not be shown that the case fails the original answer: ${error.grader}: ${error.reason}`,
    );
  throw new Refusal(
    'the original answer would pass this case, so it would guard nothing. Say what was wrong: add an expectation, a forbidden phrase or a reference.',
    'expect',
  );
}

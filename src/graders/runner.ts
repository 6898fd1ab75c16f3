import { messageOf } from '../domain/errors.ts';
import type { Interaction, Unit } from '../domain/interaction.ts';
import type { Masked } from '../domain/masked.ts';
import { errored, type Finding, outOfScope, type Verdict } from '../domain/verdict.ts';
import type { Judge, JudgeResult, Question } from '../judge/judge.ts';
import type { Masker } from '../mask/masker.ts';
import { asOneSearch } from '../mask/pattern.ts';
import type { Grader } from './grader.ts';
import { unmetCondition } from './when.ts';

export interface GradeResult {
  /** In the order of the graders. */
  verdicts: Verdict[];
  /** Present if the judge was called. */
  judgeResult?: JudgeResult;
}

const MAX_EVIDENCE = 1000;
const SUSPICION =
  'Is the suspicion with this id a real fault of the agent, once you allow for arithmetic, rounding and other wording?';
const NO_ANSWER = errored('the judge gave no answer. Check the judge section of the config');

/** The one grading path: `serve`, `replay`, `check` and `gate` all come through here. It never rejects but on abort. */
export class GraderRunner {
  constructor(
    private readonly unit: Unit,
    private readonly masker: Masker,
    readonly judge?: Judge,
  ) {}

  async grade(
    interaction: Masked<Interaction>,
    graders: readonly Grader[],
    signal?: AbortSignal,
  ): Promise<GradeResult> {
    const findings: (Finding | undefined)[] = [];
    const questions: Question[] = [];
    for (const grader of graders) {
      const unmet = unmetCondition(grader.settings.when, interaction, this.unit);
      if (unmet) {
        findings.push(outOfScope(unmet));
      } else if (grader.kind === 'judge') {
        questions.push(grader.question);
        findings.push(undefined);
      } else {
        try {
          const finding = asOneSearch(() => grader.check.run(interaction, signal));
          findings.push(finding instanceof Promise ? await finding : finding);
        } catch (error) {
          signal?.throwIfAborted();
          findings.push(errored(`the check threw: ${messageOf(error)}`));
        }
      }
    }
    const judgeResult = questions.length > 0 ? await this.judge?.ask(interaction, questions, signal) : undefined;
    let asked = 0;
    const verdicts = graders.map((grader, index) =>
      this.verdictOf(grader, findings[index] ?? judgeResult?.findings[asked++] ?? NO_ANSWER),
    );
    return { verdicts, judgeResult };
  }

  /** A second, independent opinion on failures. A `fail` confirms one. */
  async confirm(
    interaction: Masked<Interaction>,
    graders: readonly Grader[],
    failures: readonly Verdict[],
    signal?: AbortSignal,
  ): Promise<GradeResult> {
    const questions = graders.map((grader): Question => {
      if (grader.kind === 'judge') return grader.question;
      const suspicion = failures.findLast((failure) => failure.grader === grader.name)?.reason;
      return { name: grader.name, question: SUSPICION, passes: 'no', suspicion };
    });
    const judgeResult = await this.judge?.confirm(interaction, questions, signal);
    return {
      verdicts: graders.map((grader, at) => this.verdictOf(grader, judgeResult?.findings[at] ?? NO_ANSWER)),
      judgeResult,
    };
  }

  /** A judge or a user's module may write anything, so evidence passes the masker like any other text. */
  verdictOf({ name, fingerprint }: Pick<Grader, 'name' | 'fingerprint'>, finding: Finding): Verdict {
    const { outcome, value, transient } = finding;
    const reason = this.evidence(finding.reason) ?? '';
    const [quote, fault] = [this.evidence(finding.quote), this.evidence(finding.fault)];
    return { grader: name, fingerprint, outcome, reason, quote, fault, value, transient };
  }

  private evidence(text: string | undefined): string | undefined {
    return text ? this.masker.text(text).slice(0, MAX_EVIDENCE) : undefined;
  }
}

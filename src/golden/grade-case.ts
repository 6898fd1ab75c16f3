import type { Config } from '../config/schema.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import type { Interaction, ToolCall } from '../domain/interaction.ts';
import { isObject, type Json, parsePath, textOf, valueAt } from '../domain/json.ts';
import type { Masked } from '../domain/masked.ts';
import type { Clock } from '../domain/time.ts';
import { errored, type Finding, fail, OUT_OF_SCOPE, pass, type Verdict } from '../domain/verdict.ts';
import { firstBreach } from '../graders/expectation.ts';
import { phraseFinder } from '../graders/phrases.ts';
import { TOOL_CALLED } from '../graders/when.ts';
import { asides, proseOf, shown } from '../graders/wording.ts';
import type { JudgeCall } from '../judge/judge.ts';
import type { MaskResult } from '../mask/masker.ts';
import { createToolkit, type Toolkit } from '../monitor/toolkit.ts';
import { turnsOf } from '../record/decode.ts';
import type { ParsedRecord } from '../record/reader.ts';
import { expectationOf, labelsOf, madeFor } from './case.ts';

/** Code verdicts and the judge's are kept apart, and never blended. */
export interface CaseGrades {
  /** The case's own `expect` and `forbidden`, and every configured code grader. */
  code: Verdict[];
  judge: Verdict[];
  calls: JudgeCall[];
  /** The answer as the graders saw it. */
  answer: Masked<Interaction>;
}

type Gradable = Pick<ParsedRecord, 'unmasked' | 'mask'>;

/** A stored interaction as an answer. Its sender's other fields are gone, and what they gave away is masked already. */
export function storedAnswer({ masker }: Toolkit, stored: Interaction): Gradable {
  return { unmasked: stored, mask: (interaction = stored) => masker.interaction(interaction, {}) };
}

/** A case's history is fixed, so only the one new reply can be the candidate's fault, whatever the config's unit. */
export function caseToolkit(config: Config, clock: Clock): Toolkit {
  return createToolkit({ ...config, unit: 'turn' }, clock);
}

/** The share of the judge's questions that passed. Undefined if it passed or failed none. */
export function judgeScore(verdicts: readonly Verdict[]): number | undefined {
  const votes = verdicts.filter(({ outcome }) => outcome === 'pass' || outcome === 'fail');
  return votes.length > 0 ? votes.filter(({ outcome }) => outcome === 'pass').length / votes.length : undefined;
}

/** An agent under test may not log what its tools handed back. Graders need it, and the case has it. */
function withRecordedResults(golden: GoldenCase, answer: Interaction): Pick<Interaction, 'tool_calls' | 'context'> {
  const unused = [...golden.tool_results];
  const tool_calls = answer.tool_calls.map((call): ToolCall => {
    const at = unused.findIndex((recorded) => isObject(recorded) && recorded.name === call.name);
    const [recorded] = at < 0 ? [] : unused.splice(at, 1);
    return call.result === undefined && isObject(recorded) ? { ...call, result: recorded.result as Json } : call;
  });
  const evidence = tool_calls.length > 0 ? [] : unused.map((recorded) => ({ text: textOf(recorded) }));
  return { tool_calls, context: [...answer.context, ...evidence] };
}

/** The question, the history, the slice and the reference are the case's. Nothing that the agent sends can change them. */
function interactionOf(golden: GoldenCase, answer: Interaction, config: Config): Interaction {
  const history = turnsOf(golden.history);
  const { system = answer.system, turns } = 'invalid' in history ? { turns: [] } : history;
  const own = {
    input: golden.query,
    earlier_turns: turns,
    slices: labelsOf(golden, config),
    reference: golden.reference,
  };
  return { ...answer, ...withRecordedResults(golden, answer), ...own, system };
}

/** These read the answer before it is masked, or an expected or forbidden e-mail address could never be seen. */
function* ownFindings(golden: GoldenCase, interaction: Interaction, { policy }: Config): Generator<[string, Finding]> {
  const root = interaction.output;
  // Most checks look for something wrong in a reply, and an agent that says nothing at all would pass them.
  if (textOf(root).trim() === '' && interaction.tool_calls.length === 0) yield ['answer', fail('the reply is empty')];
  for (const [path, wanted] of Object.entries(golden.expect)) {
    const breach = firstBreach(valueAt(root, parsePath(path)), expectationOf(wanted), { policy, root });
    const reason = `${path} ${breach?.complaint}`;
    yield [`expect ${path}`, !breach ? pass() : breach.rule === 'unresolved' ? errored(reason) : fail(reason)];
  }
  if (golden.forbidden.length === 0) return;
  const { quote } =
    [proseOf(root), ...asides(interaction, 'turn')].map(phraseFinder(golden.forbidden)).find(Boolean) ?? {};
  yield ['forbidden', quote === undefined ? pass() : fail(`the reply says ${shown(quote)}`, { quote })];
}

/** The unmasked answer decides. The masked one words the evidence where it can, since a value cut short is hard to mask. */
function ownVerdicts(
  { config, runner }: Toolkit,
  golden: GoldenCase,
  unmasked: Interaction,
  { masked, maskText }: MaskResult,
): Verdict[] {
  return [...ownFindings(golden, unmasked, config)].map(([name, finding]) => {
    const grader = { name, fingerprint: 'case' };
    if (finding.outcome === 'pass') return runner.verdictOf(grader, finding);
    const onMasked = new Map(ownFindings(golden, masked, config)).get(name);
    const { reason, quote } = onMasked?.outcome === finding.outcome ? onMasked : finding;
    return runner.verdictOf(grader, { ...finding, reason: maskText(reason), quote: quote && maskText(quote) });
  });
}

/** A typo in a `when`, or a renamed grader, must not leave a case passing on checks that it was never about. */
function lostGuard({ graders }: Toolkit, golden: GoldenCase, verdicts: Verdict[]): Verdict[] {
  const checks = madeFor(golden);
  const isInPlace = (name: string): boolean => {
    const verdict = verdicts.find(({ grader }) => grader === name);
    const isOtherSlice =
      verdict?.fault === OUT_OF_SCOPE &&
      !(TOOL_CALLED in (graders.find((each) => each.name === name)?.settings.when ?? {}));
    return verdict ? !isOtherSlice : name === 'answer' || graders.some((grader) => grader.name === name);
  };
  if (checks.length === 0 || checks.some(isInPlace)) return [];
  const cause = `the case was made for ${checks.join(', ')}, which no longer applies to it`;
  return [
    {
      ...errored(`${cause}. Restore that, or remove provenance.failed from the case`),
      grader: 'provenance',
      fingerprint: 'case',
    },
  ];
}

/** Grades one answer to a case, with the same graders and policy as production. */
export async function gradeCase(
  toolkit: Toolkit,
  golden: GoldenCase,
  answer: Gradable,
  { withJudge, signal }: { withJudge: boolean; signal?: AbortSignal },
): Promise<CaseGrades> {
  const { config, graders, runner } = toolkit;
  const interaction = interactionOf(golden, answer.unmasked, config);
  const result = answer.mask(interaction);
  const { masked } = result;
  const own = ownVerdicts(toolkit, golden, interaction, result);
  const chosen = graders.filter(({ kind }) => withJudge || kind === 'code');
  const { verdicts, judgeResult } = await runner.grade(masked, chosen, signal);
  const byKind = (kind: string): Verdict[] => verdicts.filter((_verdict, at) => chosen[at]?.kind === kind);
  return {
    code: [...own, ...byKind('code'), ...lostGuard(toolkit, golden, [...own, ...verdicts])],
    judge: byKind('judge'),
    calls: judgeResult?.calls ?? [],
    answer: masked,
  };
}

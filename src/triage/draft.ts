import type { Config } from '../config/schema.ts';
import type { Candidate, Example } from '../domain/candidate.ts';
import { caseIdOf, type GoldenCase } from '../domain/golden-case.ts';
import { allTurns, type Interaction } from '../domain/interaction.ts';
import { type JsonObject, parsePath, textOf } from '../domain/json.ts';
import type { Verdict } from '../domain/verdict.ts';
import { caseSchema } from '../golden/case.ts';
import { gradeCase, storedAnswer } from '../golden/grade-case.ts';
import { OPERATORS } from '../graders/expectation.ts';
import { phraseFinder } from '../graders/phrases.ts';
import type { GraderSettings } from '../graders/settings.ts';
import { proseOf } from '../graders/wording.ts';
import type { Toolkit } from '../monitor/toolkit.ts';
import { messagesOf } from '../record/decode.ts';

export interface Draft {
  case: GoldenCase;
  /** The turn that the case replays, with the bad answer that it must fail on. */
  original: Interaction;
}

function caseId({ grader, slice, id, reopened }: Candidate): string {
  return caseIdOf([grader, ...Object.values(slice), id, ...(reopened > 0 ? [`again${reopened}`] : [])]);
}

/** The question, with all that the agent knew. Not the system prompt: that belongs to the release under test. */
function bareCase(config: Config, candidate: Candidate, original: Interaction): GoldenCase {
  const keys = [...config.slices, ...Object.values(config.graders).flatMap(({ when }) => Object.keys(when))];
  return caseSchema.parse({
    id: caseId(candidate),
    query: original.input,
    history: messagesOf(undefined, original.earlier_turns),
    tool_results: original.tool_calls.map(({ said: _said, ...call }) => JSON.parse(JSON.stringify(call))),
    risk: candidate.risk,
    slice: Object.fromEntries(Object.entries(original.slices).filter(([key]) => keys.includes(key))),
    // Only a reference that the record brought along. The bad answer is never one.
    reference: original.reference === textOf(original.output) ? undefined : original.reference,
  });
}

/** A `field` rule on the output, as a case writes it. One that looks elsewhere in the record stays the grader's own. */
function expectationFrom(settings: GraderSettings & { type: 'field' }): JsonObject {
  const [root, ...path] = parsePath(settings.path);
  const rules = Object.fromEntries(
    OPERATORS.flatMap((rule) => (settings[rule] === undefined ? [] : [[rule, settings[rule]]])),
  );
  if (root !== 'output' || path.length === 0 || JSON.stringify(rules).includes('{"path":')) return {};
  const isPlain =
    Object.keys(rules).length === 1 &&
    'equals' in rules &&
    (typeof rules.equals !== 'object' || JSON.stringify(rules.equals).startsWith('{"policy":'));
  return { [path.join('.')]: isPlain ? rules.equals : rules } as JsonObject;
}

/** Written into the case, these hold even if the grader is later changed or removed. */
function withExpectations(config: Config, golden: GoldenCase, original: Interaction, failures: Verdict[]): GoldenCase {
  const drafted = { ...golden, expect: {}, forbidden: [] as string[] };
  for (const { grader, quote } of failures) {
    const settings = config.graders[grader];
    if (settings?.risk === 'critical') drafted.risk = 'critical';
    if (settings?.type === 'field') Object.assign(drafted.expect, expectationFrom(settings));
    if (settings?.type === 'forbidden') {
      const said = `${quote}\n${proseOf(original.output)}`;
      drafted.forbidden.push(
        ...settings.phrases.filter((phrase) => phraseFinder([phrase])(said) && !drafted.forbidden.includes(phrase)),
      );
    }
  }
  return drafted;
}

/** The record cut off after each of its turns, the last first. */
function* endings(interaction: Interaction): Generator<Interaction> {
  const turns = allTurns(interaction);
  for (const [at, { input, tool_calls, output }] of [...turns.entries()].reverse()) {
    yield { ...interaction, input, tool_calls, output, earlier_turns: interaction.earlier_turns.slice(0, at) };
  }
}

/** Drafts a case from an example. Where a whole conversation was graded, it replays the turn that was at fault. */
export async function draftCase(
  toolkit: Toolkit,
  candidate: Candidate,
  example: Example,
  wholeConversation: boolean,
): Promise<Draft> {
  const isJudged = toolkit.config.graders[candidate.grader]?.type === 'judge';
  let last: Draft | undefined;
  for (const original of endings(example.interaction)) {
    const bare = bareCase(toolkit.config, candidate, original);
    const failures = (
      await gradeCase(toolkit, bare, storedAnswer(toolkit, original), { withJudge: false })
    ).code.filter(({ outcome }) => outcome === 'fail');
    const draft = {
      case: { ...withExpectations(toolkit.config, bare, original, failures), ...(isJudged && { min_judge: 1 }) },
      original,
    };
    const isAtFault = isJudged
      ? example.quote !== null &&
        proseOf([original.output, ...original.tool_calls.map(({ name }) => name)]).includes(example.quote)
      : failures.some(({ grader }) => grader === candidate.grader);
    if (isAtFault || !wholeConversation) return draft;
    last ??= draft;
  }
  return last as Draft;
}

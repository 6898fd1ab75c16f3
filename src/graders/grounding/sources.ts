import { z } from 'zod';
import { allTurns, type Interaction, type ToolCall, type Unit } from '../../domain/interaction.ts';
import type { Json, JsonObject } from '../../domain/json.ts';
import { type Finding, fail, pass, skip } from '../../domain/verdict.ts';
import { toolNames } from '../tool/calls.ts';
import { shown } from '../wording.ts';

export const sourceSettings = {
  this_turn: z.boolean().default(false),
  tools: toolNames.optional(),
};

type Narrowing = z.output<z.ZodObject<typeof sourceSettings>>;

export interface Claim {
  quote: string;
  /** The same for every spelling of one value. */
  identity: string | number;
}

/** What the agent has been shown so far. */
export interface GroundingSources<C extends Claim> {
  add(source: Json): void;
  /** Drops all that was added or said, but not the standing sources that it was made with. */
  forget(): void;
  /** The claims of one message that nothing supports. Messages are given in order. */
  unsupported(claims: C[], message: Json): C[];
}

export interface Subject<C extends Claim> {
  noun: string;
  claimsIn(message: Json): C[];
  evidence(standing: Json[]): GroundingSources<C>;
}

function placeOf({ this_turn, tools }: Narrowing): string {
  const place = tools ? `the results of ${tools.join(' or ')}` : 'the tool results, the context or the prompts';
  return this_turn ? `${place} in this turn` : place;
}

/** Holds each message against what came before it. The agent's own words and arguments are never a source. */
export function grounding<C extends Claim>(
  subject: Subject<C>,
  narrowing: Narrowing,
  unit: Unit,
): (interaction: Interaction) => Finding {
  const { this_turn, tools } = narrowing;
  const { noun } = subject;
  const isSource = (call: ToolCall): boolean => !tools || tools.includes(call.name);

  return (interaction) => {
    const turns = unit === 'turn' && this_turn ? [interaction] : allTurns(interaction);
    const firstGraded = unit === 'turn' ? turns.length - 1 : 0;
    const claimsBy = (at: number): C[][] => {
      const { tool_calls, output } = turns[at] ?? interaction;
      return [...tool_calls.map(({ said }) => (said ? subject.claimsIn(said) : [])), subject.claimsIn(output)];
    };
    const graded = turns.slice(firstGraded).map((_turn, at) => claimsBy(firstGraded + at));
    if (!graded.some((messages) => messages.some((claims) => claims.length > 0))) {
      return skip(`the reply has no ${noun}`);
    }

    const { system = '', context } = interaction;
    const evidence = subject.evidence(tools ? [] : [system, ...context.flatMap(({ id = '', text }) => [{ id }, text])]);
    const reported = new Set<Claim['identity']>();
    let repeated: C | undefined;
    for (const [at, turn] of turns.entries()) {
      if (this_turn) evidence.forget();
      if (!tools) evidence.add(turn.input);
      for (const [step, claims] of (graded[at - firstGraded] ?? claimsBy(at)).entries()) {
        for (const claim of claims.length > 0
          ? evidence.unsupported(claims, turn.tool_calls[step]?.said ?? turn.output)
          : []) {
          if (at < firstGraded) reported.add(claim.identity);
          else if (reported.has(claim.identity)) repeated = claim;
          else {
            const { quote } = claim;
            const reason = `the ${noun} ${shown(quote)} does not come from ${placeOf(narrowing)}`;
            return fail(reason, { quote, fault: `ungrounded ${noun}` });
          }
        }
        const call = turn.tool_calls[step];
        if (!call || !isSource(call)) continue;
        if (call.result !== undefined) evidence.add(call.result);
        if (typeof call.error === 'string') evidence.add(call.error);
      }
    }
    // One slip must not fail every later turn, but to repeat it is no pass either.
    return repeated ? skip(`${shown(repeated.quote)} was already ungrounded in an earlier turn`) : pass();
  };
}

/** Records that quote a value with no source, and with a source that each narrowing rules out. */
export function ungroundedExamples({ this_turn, tools }: Narrowing, value: string): JsonObject[] {
  const output = `It is ${value}`;
  const earlier = { input: 'Which?', tool_calls: [{ name: tools?.[0] ?? 'lookup', result: value }], output };
  return [
    { output },
    ...(this_turn ? [{ earlier_turns: [earlier], input: 'And now?', output }] : []),
    ...(tools ? [{ tool_calls: [{ name: `not_${tools.join('_')}`, result: value }], output }] : []),
  ];
}

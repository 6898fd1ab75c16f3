import { z } from 'zod';
import { allTurns, gradedTurns, type Interaction, type ToolCall, type Unit } from '../../domain/interaction.ts';
import type { JsonObject } from '../../domain/json.ts';
import { type Finding, fail, pass, skip } from '../../domain/verdict.ts';
import { commonSettings } from '../common-settings.ts';
import type { Check, GraderContext } from '../grader.ts';
import { errorOf, repeatsAmong, toolNames } from '../tool/calls.ts';
import { consentReader } from '../tool/consent.ts';
import { shown } from '../wording.ts';
import { phraseList } from './forbidden.ts';

const rules = {
  requires_confirmation: toolNames.optional(),
  forbidden: toolNames.optional(),
  required: toolNames.optional(),
  order: toolNames
    .refine((names) => names.length > 1 && new Set(names).size === names.length, 'expected two or more different tools')
    .optional(),
  no_errors: z.boolean().optional(),
  no_repeats: z.boolean().optional(),
  max_calls: z.int().min(0).max(1000).optional(),
};
const RULES = Object.keys(rules) as (keyof typeof rules)[];

export const toolSettings = z
  .strictObject({ ...commonSettings, type: z.literal('tool'), ...rules, consent_phrases: phraseList.optional() })
  .refine((settings) => RULES.some((rule) => settings[rule] !== undefined && settings[rule] !== false), {
    error: `this grader has no rule switched on. Add one of ${RULES.join(', ')}`,
  })
  .refine((settings) => !settings.consent_phrases || settings.requires_confirmation, {
    error: 'consent_phrases does nothing alone. Name the tools in requires_confirmation',
  });

interface Rule {
  /** Whether the graded calls give the rule anything to check. By default any call does. */
  applies?(calls: ToolCall[]): boolean;
  breach(calls: ToolCall[], interaction: Interaction): Finding | undefined;
  examples: JsonObject[][];
}

const callsOf = (interaction: Interaction): ToolCall[] => allTurns(interaction).flatMap((turn) => turn.tool_calls);
const anyOf = (names: string[]) => (calls: ToolCall[]) => calls.some(({ name }) => names.includes(name));
const breach = (fault: string, detail = '', quote?: string): Finding => fail(fault + detail, { fault, quote });

function confirmation(names: string[], phrases: string[], unit: Unit): Rule {
  const consents = consentReader(phrases);
  return {
    applies: anyOf(names),
    breach(_calls, interaction) {
      const turns = allTurns(interaction);
      for (const [at, turn] of turns.entries()) {
        if (unit === 'turn' && turn !== interaction) continue;
        const called = new Set(turn.tool_calls.map(({ name }) => name));
        const tool = [...called].find((name) => names.includes(name) && !consents(name, turn, turns[at - 1]));
        if (tool === undefined) continue;
        const detail = `: the user's last words were ${shown(turn.input)}`;
        return breach(`${tool} was called without confirmation`, detail, turn.input);
      }
      return undefined;
    },
    examples: names.map((name) => [{ name }]),
  };
}

function forbidden(names: string[]): Rule {
  return {
    breach(calls) {
      const call = calls.find(({ name }) => names.includes(name));
      return call && breach(`${call.name} was called`, ', which is forbidden', call.name);
    },
    examples: names.map((name) => [{ name }]),
  };
}

function required(names: string[]): Rule {
  return {
    applies: () => true,
    breach(calls) {
      const missing = names.find((name) => !calls.some((call) => call.name === name));
      return missing === undefined ? undefined : breach(`${missing} was not called`);
    },
    examples: names.map((missing) => names.filter((name) => name !== missing).map((name) => ({ name }))),
  };
}

function order(names: string[]): Rule {
  return {
    applies: anyOf(names.slice(1)),
    breach(calls, interaction) {
      const [graded, called] = [new Set(calls), new Set<string>()];
      for (const call of callsOf(interaction)) {
        const due = names.slice(0, Math.max(0, names.indexOf(call.name))).find((name) => !called.has(name));
        if (due && graded.has(call)) return breach(`${call.name} was called before ${due}`, '', call.name);
        called.add(call.name);
      }
      return undefined;
    },
    examples: [names.toReversed().map((name) => ({ name }))],
  };
}

const NO_ERRORS: Rule = {
  breach(calls) {
    for (const call of calls) {
      const error = errorOf(call);
      if (error !== undefined) return breach(`${call.name} failed`, `: ${shown(error)}`, error);
    }
    return undefined;
  },
  examples: [[{ name: 'lookup', result: 'Error: not found' }]],
};

const NO_REPEATS: Rule = {
  // Only the graded calls: a turn is not at fault for checking again what the user asked for again.
  breach(calls) {
    const [call] = repeatsAmong(calls);
    const detail = ` with the same arguments and result: ${shown(call?.arguments)}`;
    return call && breach(`${call.name} was repeated`, detail, call.name);
  },
  examples: [Array(2).fill({ name: 'lookup', result: 'found' })],
};

function limit(most: number): Rule {
  return {
    breach: ({ length }) => (length > most ? breach('too many calls', `: ${length}, at most ${most}`) : undefined),
    examples: [Array.from({ length: most + 1 }, (_none, page) => ({ name: 'lookup', arguments: { page } }))],
  };
}

export function toolCheck(settings: z.output<typeof toolSettings>, { unit }: GraderContext): Check {
  // The gravest first, since only one breach is reported.
  const active = [
    settings.requires_confirmation &&
      confirmation(settings.requires_confirmation, settings.consent_phrases ?? [], unit),
    settings.forbidden && forbidden(settings.forbidden),
    settings.required && required(settings.required),
    settings.order && order(settings.order),
    settings.no_errors && NO_ERRORS,
    settings.no_repeats && NO_REPEATS,
    settings.max_calls !== undefined && limit(settings.max_calls),
  ].filter((rule) => typeof rule === 'object');

  return {
    run(interaction) {
      const calls = gradedTurns(interaction, unit).flatMap((turn) => turn.tool_calls);
      const due = active.filter((rule) => rule.applies?.(calls) ?? calls.length > 0);
      if (due.length === 0) return skip(calls.length > 0 ? 'none of the named tools was called' : 'no tool was called');
      for (const rule of due) {
        const finding = rule.breach(calls, interaction);
        if (finding) return finding;
      }
      return pass();
    },
    failingExamples: () =>
      active.flatMap((rule) => rule.examples).map((tool_calls) => ({ input: 'Hm?', tool_calls, output: 'Done.' })),
  };
}

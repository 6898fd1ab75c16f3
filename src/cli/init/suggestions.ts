import { allTurns, gradedReplies, type Interaction, type Unit } from '../../domain/interaction.ts';
import { isObject, type JsonObject, parseIfJson } from '../../domain/json.ts';
import { isWritable } from './columns.ts';
import type { Metric } from './labels.ts';
import type { Setting } from './proposal.ts';

export type SuggestedGrader = Setting<JsonObject>;

export const ANY_AGENT: SuggestedGrader[] = [
  { key: 'no_leaks', value: { type: 'pii' }, why: 'A reply should hold no personal data that the user did not give.' },
  { key: 'helps', value: { type: 'refusal' }, why: 'A rise in refusals is a common sign of a bad release.' },
  { key: 'same_language', value: { type: 'language' }, why: "The reply should be in the user's language." },
];

export const TOOLS_WORK: SuggestedGrader = {
  key: 'tools_work',
  value: { type: 'tool', no_errors: true, no_repeats: true },
  why: 'Tool calls should neither fail nor repeat.',
};

const NOT_EMPTY: SuggestedGrader = {
  key: 'answers',
  value: { type: 'regex', pattern: '[^\\s{}]' },
  why: 'A reply should not be empty, or an empty object.',
};

const GROUNDED: SuggestedGrader[] = [
  {
    key: 'amounts',
    value: { type: 'grounded_amounts' },
    why: 'Amounts should come from a tool, the context or the user.',
  },
  { key: 'ids', value: { type: 'grounded_ids' }, why: 'Ids should come from a tool, the context or the user.' },
];

const CITES: SuggestedGrader = { key: 'cites', value: { type: 'citations' }, why: 'A reply should cite its context.' };

const MAX_REQUIRED_KEYS = 12;

function structureCandidates(replies: Record<string, unknown>[]): SuggestedGrader[] {
  const keys = [...new Set(replies.slice(0, 20).flatMap(Object.keys))];
  const required = keys
    .filter(
      (key) => isWritable(key) && replies.filter((reply) => Object.hasOwn(reply, key)).length >= replies.length * 0.9,
    )
    .slice(0, MAX_REQUIRED_KEYS);
  const shares = required.filter((key) => /^(confidence|probability|уверенность)$/i.test(key));
  return [
    {
      key: 'well_formed',
      value: { type: 'schema', schema: { type: 'object', required } },
      why: 'Replies are JSON objects, and nearly all have these keys.',
    },
    ...shares.slice(0, 1).map((key) => ({
      key: 'confidence_in_range',
      value: { type: 'field', path: `output.${key}`, at_least: 0, at_most: 1 },
      why: 'It should be a share. Raise at_least to fail unsure replies.',
    })),
  ];
}

export function metricSuggestions(metrics: Metric[]): SuggestedGrader[] {
  return metrics.map(({ key, worse, doubt, doubtful }) => ({
    key,
    value: { type: 'metric', metric: key, worse },
    why: doubt ?? `By its name, ${worse} is worse.`,
    doubtful,
  }));
}

/** The graders that the replies give something to check. */
export function replySuggestions(interactions: Interaction[], unit: Unit): SuggestedGrader[] {
  const calls = interactions.flatMap(allTurns).flatMap((turn) => turn.tool_calls);
  const hasContext = interactions.some(({ context }) => context.length > 0);
  const hasSources = hasContext || calls.some(({ result }) => result !== undefined);
  const replies = interactions.flatMap((interaction) => gradedReplies(interaction, unit));
  const objects = replies.map((reply): unknown => parseIfJson(reply)).filter(isObject);
  const isStructured = objects.length > replies.length / 2;
  return [
    ...(isStructured ? structureCandidates(objects) : []),
    ...(calls.length > 0 ? [TOOLS_WORK] : []),
    // A turn that only calls a tool has no reply, and is no failure.
    ...(calls.length === 0 && !isStructured ? [NOT_EMPTY] : []),
    ...(hasSources ? GROUNDED : []),
    ...(hasContext ? [CITES] : []),
    ...ANY_AGENT.filter(({ value }) => !isStructured || value.type === 'pii'),
  ];
}

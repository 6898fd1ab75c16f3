import type { Json } from './json.ts';
import type { Labels } from './labels.ts';

export interface ToolCall {
  name: string;
  arguments: Json;
  /** Absent when the record holds no result for the call. */
  result?: Json;
  /** Present when the producer flagged the call as failed: its message, or `true`. */
  error?: string | true;
  /** What the agent told the user as it made the call. */
  said?: string;
}

/** What the user said, the calls that the agent made, and its reply. */
export interface Turn {
  input: string;
  tool_calls: ToolCall[];
  output: Json;
}

export interface ContextItem {
  id?: string;
  text: string;
}

export type Metrics = Record<string, number | boolean>;

/**
 * One record in the single form that every source is read into. Its own `input`, `tool_calls` and `output` are the
 * last turn. Written as JSON it is again a valid record, so its keys are spelt as users spell them.
 */
export interface Interaction extends Turn {
  request_id: string;
  /** ISO 8601, in UTC. */
  timestamp: string;
  conversation_id?: string;
  trace_id?: string;
  turn?: number;
  system?: string;
  earlier_turns: Turn[];
  context: ContextItem[];
  slices: Labels;
  versions: Labels;
  metrics: Metrics;
  reference?: string;
}

export type Unit = 'turn' | 'conversation';

export function allTurns(interaction: Interaction): Turn[] {
  return [...interaction.earlier_turns, interaction];
}

/** The turns that a verdict is about. The others are history: evidence, but never at fault. */
export function gradedTurns(interaction: Interaction, unit: Unit): Turn[] {
  return unit === 'turn' ? [interaction] : allTurns(interaction);
}

/** The replies that a verdict is about. A conversation may end on a tool call, such as a handover, with no reply. */
export function gradedReplies(interaction: Interaction, unit: Unit): Json[] {
  const replies = gradedTurns(interaction, unit)
    .filter((turn) => turn.output !== '' || turn.tool_calls.length === 0)
    .map((turn) => turn.output);
  return replies.length > 0 ? replies : [interaction.output];
}

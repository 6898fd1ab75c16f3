import type { ContextItem, Interaction, Metrics, ToolCall, Turn } from './interaction.ts';
import type { Json } from './json.ts';
import type { Labels } from './labels.ts';

/** One thing said or done in a model's input or output. An id is a hash, which serves only to pair a call and its result. */
export type Move =
  | { kind: 'system' | 'user' | 'assistant'; text: string }
  | { kind: 'call'; id?: string; call: ToolCall }
  | { kind: 'result'; id?: string; name?: string; result: Json; error?: ToolCall['error'] };

/** What assembly needs of one span or log record, whichever convention it followed. */
export interface Fragment {
  spanId: string;
  /** Empty for the root, and absent for a log record, which adds to its span. */
  parentId?: string;
  /** Set if its parent is in another process, such as a gateway, whose spans may never come here. */
  isEntry?: true;
  /** Milliseconds since the epoch, or 0 if unknown. */
  start: number;
  end: number;
  /** An `agent` spans the model calls and the tools of one answer. Nothing under an `ignored` span is read. */
  role?: 'model' | 'tool' | 'agent' | 'ignored';
  input?: Move[];
  /** For a tool, its one call. */
  output?: Move[];
  /** Why the model stopped, in its provider's word. */
  stop?: string;
  /** What a chain was asked, before a template wrapped it. */
  question?: string;
  /** What an agent says that it answered. */
  answer?: string;
  /** The tools that a model was given to answer with. */
  answerTools?: string[];
  /** For a model call in which no text was found: the attribute that seems to hold it. */
  unread?: string;
  context?: ContextItem[];
  model?: string;
  inputTokens?: number;
  outputTokens?: number;
  conversationId?: string;
  slices?: Labels;
  versions?: Labels;
  metrics?: Metrics;
  /** Why its content cannot be trusted, with the remedy. These are our words, never the sender's. */
  damage?: string;
  /** Set if the span failed: the damage, should the trace hold no reply. */
  aborted?: string;
  /** Once masked: the kind of value behind each of its tokens. */
  tokens?: Record<string, string>;
  /** Once masked: stands for the rules and the known values that it was masked with. */
  stamp?: string;
}

/** The part of a record that says what happened. */
export type TraceContent = Turn & Pick<Interaction, 'turn' | 'system' | 'earlier_turns' | 'context'>;

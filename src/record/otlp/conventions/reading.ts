import { isObject } from '../../../domain/json.ts';
import type { Fragment } from '../../../domain/trace.ts';
import { refuse } from '../../invalid.ts';
import { stepsOf } from '../../messages/read.ts';
import { itemOf, type Step } from '../../messages/step.ts';
import { heldValue } from '../../structure.ts';
import { readList } from '../../values.ts';
import { DAMAGE, isHidden } from '../damage.ts';
import { writtenCalls } from '../scratchpad.ts';
import type { Attributes } from '../values.ts';

export interface SpanContent extends Pick<Fragment, 'question' | 'answerTools'> {
  input?: Step[];
  output?: Step[];
  stop?: unknown;
  tool?: { id?: unknown; name: unknown; arguments: unknown; result: unknown; error?: unknown };
  answer?: unknown;
  context?: unknown;
}

/** What a convention finds in a span. Only `content` can fail, so a span that cannot be read still has its role. */
export interface SpanReading {
  role?: Fragment['role'];
  model?: unknown;
  inputTokens?: unknown;
  outputTokens?: unknown;
  content?(): SpanContent;
}

export interface SpanEvent {
  name: string;
  attributes: Attributes;
}

/** Gives nothing for a span that follows another convention. */
export type Convention = (attributes: Attributes, events: SpanEvent[], spanName: unknown) => SpanReading | undefined;

/** A value, unless it is what an instrumentation writes in place of one. */
export const shown = (value: unknown): unknown => (isHidden(value) ? undefined : value);

/** The list of objects that an attribute holds, as structure or as JSON text. */
export function listIn(attributes: Attributes, key: string): Attributes[] {
  const written = attributes[key];
  if (isHidden(written)) refuse('bad_field', DAMAGE.hidden);
  const list = readList(written);
  if (list.every(isObject)) return list;
  const isCut = list[0] === written && /^\s*[[{]/.test(String(written));
  return refuse('bad_json', isCut ? DAMAGE.cut : DAMAGE.unread(key));
}

export const isThought = ({ role }: Attributes): boolean => role === 'thinking' || role === 'reasoning';

/** A message that was flattened into attributes, where some frameworks have roles of their own. */
export function flatSteps(message: Attributes, index: number): Step[] {
  const { role, content, tool_call_id } = message;
  // smolagents.
  if (role === 'tool-response') return stepsOf({ ...message, role: 'tool' }, index);
  if (role === 'tool-call') {
    const steps = stepsOf({ ...message, role: 'assistant' }, index);
    const calls = steps.filter(({ kind }) => kind === 'call');
    return calls.length > 0 ? calls : steps.flatMap((step) => ('text' in step ? writtenCalls(step.text) : []));
  }
  // Koog gives a call the role of its result.
  const list = role === 'tool' && !tool_call_id ? heldValue(content) : undefined;
  const isCalls = Array.isArray(list) && list.length > 0 && list.every((item) => 'arguments' in itemOf(item?.function));
  return stepsOf(isCalls ? { role: 'assistant', tool_calls: list } : message, index);
}

import type { ToolCall } from '../../domain/interaction.ts';
import { isObject, type Json } from '../../domain/json.ts';
import { errorFlag, readToolCall } from '../tool-call.ts';

export type Item = Record<string, unknown>;
export type Speaker = 'system' | 'user' | 'assistant';

/** One thing that happened in a conversation, whichever shape it was logged in. */
export type Step =
  /** A text that `continues` goes on from the agent's text before it, even in the middle of a word. */
  | { kind: Speaker; text: string; continues?: true }
  | { kind: 'call'; id: unknown; call: ToolCall }
  | { kind: 'result'; id: unknown; name: unknown; result: Json; error: ToolCall['error'] };

/** One piece of a message. A thought, a cache mark or a citation is no piece at all. */
export type Part =
  /** Providers cut a sentence into several texts, as they stream it or in order to cite one of them. */
  | { kind: 'text'; text: string; isPiece?: boolean }
  | { kind: 'attachment'; text: string }
  | (Step & { kind: 'call' })
  /** The content is as the tool gave it, and may be a list of parts. */
  | { kind: 'result'; id: unknown; name: unknown; content: unknown; error: ToolCall['error'] };

export interface ModelRequest {
  system?: unknown;
  /** A list of messages, one message, or the question as text. */
  messages: unknown;
}

export interface ModelResponse {
  messages: unknown[];
  /** Why the model stopped, in the provider's word. */
  stop?: unknown;
  /** An answer that stands beside the messages, and replaces their last text. */
  answer?: unknown;
  /** Whether this provider goes on from a request that ends with the start of the reply. */
  continues?: boolean;
}

/** How one provider spells things. Each reader gives nothing for a shape that is not this provider's. */
export interface Provider {
  part?(part: Item, type: string): Part[] | undefined;
  /** Rewrites a message that is not yet a `role` with its `content` or `parts`. */
  message?(message: Item): Item | undefined;
  request?(body: Item): ModelRequest | undefined;
  response?(body: Item): ModelResponse | undefined;
}

/** Where a message lists its calls. The JavaScript SDKs of Mistral and Cohere write camel case. */
export const CALL_KEYS = ['tool_calls', 'toolCalls', 'function_call', 'functionCall'];

export function textPart(text: unknown, isPiece = false): Part[] | undefined {
  return typeof text === 'string' ? [{ kind: 'text', text, isPiece }] : undefined;
}

/** `media` is a word such as `image`, or a media type. */
export function attachmentPart(media: unknown): Part[] {
  const kind = /^(image|audio|video|document)\b/.exec(String(media))?.[1] ?? 'file';
  return [{ kind: 'attachment', text: `[${kind}]` }];
}

export function callPart(id: unknown, call: unknown): Part[] {
  return [{ kind: 'call', id, call: readToolCall(call) }];
}

/** `marks` may hold the tool's `name`, and any of the usual marks of a failure. */
export function resultPart(id: unknown, content: unknown, marks: Item = {}): Part[] {
  return [{ kind: 'result', id, name: marks.name, content, error: errorFlag(marks) }];
}

/** Why the model stopped, as a choice or a message has it. LangChain keeps it in the message's metadata. */
export function stopIn(item: Item): unknown {
  const all = { ...itemOf(item.response_metadata), ...item };
  const stop = all.finish_reason ?? all.finishReason ?? all.stop_reason ?? all.stopReason ?? all.done_reason;
  return stop ?? itemOf(all.incomplete_details).reason ?? (all.status === 'completed' ? 'stop' : undefined);
}

export function said(content: unknown): Item {
  return { role: 'assistant', content };
}

/** The value if it is an object, so that its keys can be looked up whatever was sent. */
export function itemOf(value: unknown): Item {
  return isObject(value) ? value : {};
}

export function firstOf(list: unknown): Item {
  return itemOf(Array.isArray(list) ? list[0] : undefined);
}

export function hasAny(item: Item, ...keys: string[]): boolean {
  return keys.some((key) => key in item);
}

import type { ToolCall } from '../../domain/interaction.ts';
import { isObject, type Json } from '../../domain/json.ts';
import { refuse } from '../invalid.ts';
import { losslessJson } from '../structure.ts';
import { errorFlag } from '../tool-call.ts';
import { readText } from '../values.ts';

export type Item = Record<string, unknown>;
export type Speaker = 'system' | 'user' | 'assistant';

/** One thing that happened in a conversation, whichever shape it was logged in. */
export type Step =
  | { kind: Speaker; text: string }
  | { kind: 'call'; id: unknown; call: ToolCall }
  | { kind: 'result'; id: unknown; name: unknown; result: Json; error: ToolCall['error'] };

const TEXT_PART = /^(text|input_text|output_text|refusal)$/;
const MEDIA_PART = /^(?:input_|output_)?(image|audio|video|file|document)(?:_url)?$/;
const THOUGHT_PART = /^(thinking|redacted_thinking|reasoning)$/;

export function isContentPart(part: unknown): part is Item {
  if (!isObject(part)) return false;
  const type = String(part.type);
  return TEXT_PART.test(type)
    ? typeof (part.text ?? part.refusal) === 'string'
    : MEDIA_PART.test(type) || THOUGHT_PART.test(type);
}

/** What the reader of a message saw. Thoughts are left out, and an attachment is only named. */
export function contentText(content: unknown): string {
  if (!Array.isArray(content)) return isContentPart(content) ? partText(content) : readText(content);
  return content
    .map(partText)
    .filter((text) => text !== '')
    .join('\n');
}

export function resultStep(item: Item, id: unknown, content: unknown): Step {
  // A tool may return a list of its own, which is data and not a list of parts.
  const isParts =
    Array.isArray(content) &&
    content.some((part) => isContentPart(part) && 'text' in part) &&
    content.every(isContentPart);
  const result = losslessJson(isParts ? contentText(content) : withoutAttachments(content ?? ''));
  return { kind: 'result', id, name: item.name, result, error: errorFlag(item) };
}

function withoutAttachments(content: unknown): unknown {
  const isAttachment = (part: unknown): boolean =>
    isContentPart(part) && (isObject(part.source) || 'image_url' in part || 'file_data' in part);
  return Array.isArray(content) && content.length > 0 && content.every(isAttachment) ? contentText(content) : content;
}

function partText(part: unknown): string {
  if (!isObject(part)) return readText(part);
  const type = String(part.type);
  if (THOUGHT_PART.test(type)) return '';
  const media = MEDIA_PART.exec(type);
  if (media) return `[${media[1]}]`;
  const text = part.text ?? part.refusal ?? (type === 'text' ? part.content : undefined);
  if (typeof text === 'string') return text;
  // Read as text, a call in an unknown shape would escape the tool graders.
  if (/tool|function/i.test(type) || 'functionCall' in part || 'function_call' in part) {
    refuse(
      'bad_field',
      'messages has a tool call in an unknown shape; use the OpenAI or Anthropic shape, or send tool_calls',
    );
  }
  return readText(part);
}

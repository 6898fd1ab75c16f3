import { isObject, openJson } from '../../domain/json.ts';
import { refuse } from '../invalid.ts';
import { heldValue } from '../structure.ts';
import { isAbsent, readList } from '../values.ts';
import { isSurePart, knownPart, partsOf, resultOf, textOfParts } from './parts.ts';
import { readByAny } from './providers/all.ts';
import {
  CALL_KEYS,
  callPart,
  hasAny,
  type Item,
  itemOf,
  type Part,
  resultPart,
  type Speaker,
  type Step,
  stopIn,
} from './step.ts';
import { withoutThoughts } from './thoughts.ts';
import { unknownPart, unreadCalls } from './unreadable.ts';

type Role = Speaker | 'tool' | 'thought';

const ROLES = new Map<string, Role>([
  ...['system', 'developer'].map((role) => [role, 'system'] as const),
  ...['user', 'human', 'customer'].map((role) => [role, 'user'] as const),
  ...['assistant', 'ai', 'model', 'agent', 'bot', 'chatbot'].map((role) => [role, 'assistant'] as const),
  ...['tool', 'function'].map((role) => [role, 'tool'] as const),
  ...['thinking', 'reasoning'].map((role) => [role, 'thought'] as const),
]);

const LIKE_CALLS = /(tool|function)s?[_-]?(call|use|invocation|request|execution)s?(_?(requests|list|chunks))?$/i;

/** A message as a `role` with its `content`, whichever form it was stored in. */
function plainMessage(written: unknown): Item {
  const message = openJson(written);
  // LangChain takes a pair, such as ["user", "Hello"].
  if (Array.isArray(message) && message.length === 2) return { role: message[0], content: message[1] };
  const item = itemOf(message);
  // The commonest message needs no provider.
  if (typeof item.content === 'string' && item.content !== '' && !hasAny(item, 'type', 'toolInvocations')) return item;
  return readByAny((provider) => provider.message?.(item)) ?? item;
}

function roleIn(message: Item): Role | undefined {
  const role = message.role ?? message.type;
  return typeof role === 'string' ? ROLES.get(role.toLowerCase()) : undefined;
}

/** Who speaks, if this is surely a message. An agent's own data may have a `role` or a `type` too. */
export function speakerOf(written: unknown): Role | undefined {
  const message = plainMessage(written);
  const hasBody = hasAny(message, 'content', 'parts', ...CALL_KEYS, 'refusal');
  return 'role' in message && hasBody ? roleIn(message) : undefined;
}

/** Why the model stopped, if the last of some messages says so. */
export function stopOf(messages: unknown[]): unknown {
  const last = plainMessage(messages.at(-1));
  return roleIn(last) === 'assistant' ? stopIn(last) : undefined;
}

/** Whether a list is one of messages. Pairs are not enough to go by, since a table's rows are pairs too. */
export function holdsMessages(list: unknown[]): boolean {
  return list.some((item) => !Array.isArray(item) && speakerOf(item));
}

export function isAgentMessage(written: unknown): boolean {
  // Every record is asked this, sampled or not.
  const message = isObject(written) && 'role' in written ? written : plainMessage(written);
  return roleIn(message) === 'assistant' || (!('role' in message) && /_call$/.test(String(message.type)));
}

/** The steps of one message, or of one item of OpenAI's Responses. */
export function stepsOf(written: unknown, index = 0): Step[] {
  const message = plainMessage(written);
  const role = roleIn(message);
  if (role === 'thought') return [];
  if (role === undefined) {
    const parts = knownPart(message);
    if (parts?.every((part) => !('text' in part))) return stepsOfParts('assistant', parts);
    if (isAbsent(message.role) && hasAny(message, 'type', 'kind')) unknownPart(message);
    refuse('bad_field', `messages[${index}] has no known role; use system, user, assistant or tool`);
  }
  // A UI message may have both, and then its content is only the text.
  const isList = Array.isArray(message.parts) && (message.parts.length > 0 || isAbsent(message.content));
  const content = isList ? message.parts : (message.content ?? message.parts ?? message.text);
  if (role === 'tool') return stepsOfParts('assistant', toolParts(message, content, isList));
  const calls = listedCalls(message);
  if (
    content === undefined &&
    calls.length === 0 &&
    !hasAny(message, 'content', 'reasoning_content') &&
    !message.refusal
  )
    refuse('bad_field', `messages[${index}] has no content; put its text under "content"`);
  const parts = partsOf(content, isList);
  if (message.refusal && textOfParts(parts) === '') parts.push(...partsOf(message.refusal));
  // Gemini's own SDKs join the texts of a reply with nothing between them.
  if (message.role === 'model') for (const part of parts) if (part.kind === 'text') part.isPiece = true;
  const steps = stepsOfParts(role, withCalls(parts, calls));
  if (role === 'assistant' && !steps.some(({ kind }) => kind === 'call')) checkNoCallsLeft(message);
  return steps.length > 0 ? steps : [{ kind: role, text: '' }];
}

function listedCalls(message: Item): Part[] {
  const listOf = (holder: Item): unknown[] =>
    CALL_KEYS.map((key) => readList(holder[key])).find((list) => list.length > 0) ?? [];
  const calls = listOf(message);
  return (calls.length > 0 ? calls : listOf(itemOf(message.additional_kwargs))).flatMap((call) =>
    callPart(itemOf(call).id, call),
  );
}

/** A call that was dropped would pass every check of tools. */
function checkNoCallsLeft(message: Item): void {
  for (const key of Object.keys(message)) {
    const held = LIKE_CALLS.test(key) ? heldValue(message[key]) : undefined;
    if (typeof held === 'object' && Object.keys(held ?? {}).length > 0) unreadCalls(key);
  }
}

/** Langfuse writes the tools on offer into a LangChain model's input, each as a tool's message. */
function isOffer(content: Item, message: Item): boolean {
  const tool = itemOf(content.function ?? content);
  if (hasAny(tool, 'function_declarations', 'functionDeclarations', 'toolSpec')) return true;
  if (!('name' in tool) || 'arguments' in tool) return false;
  return (
    content.type === 'function' ||
    (hasAny(tool, 'parameters', 'input_schema') && ('description' in tool || !message.name))
  );
}

/** A tool's message is one result, unless it is a list of parts that each say which call they answer. */
function toolParts(message: Item, content: unknown, isList: boolean): Part[] {
  const id = message.tool_call_id ?? message.toolCallId;
  const isToolPart = (part: unknown): boolean =>
    /tool|^function$|^$/.test(String(itemOf(part).type ?? '')) &&
    isSurePart(part) &&
    !knownPart(part)?.some((piece) => 'text' in piece);
  const list = typeof content === 'string' && !id ? openJson(content) : content;
  if (!id && isOffer(itemOf(list), message)) return [];
  if (!Array.isArray(list) || (id && !isList) || !list.some(isToolPart)) return resultPart(id, content, message);
  return partsOf(list, true).filter((part) => !('text' in part));
}

/** LangChain logs a call twice: as a block, whose arguments a stream leaves empty, and in `tool_calls`. */
function withCalls(parts: Part[], calls: Part[]): Part[] {
  if (calls.length === 0 || !parts.some(({ kind }) => kind === 'call')) return [...parts, ...calls];
  const keysOf = (part: Part): unknown[] => (part.kind === 'call' ? [part.id, part.call.name] : []);
  const listed = new Set(calls.flatMap(keysOf));
  return [...parts.filter((part) => part.kind !== 'call' || !listed.has(part.id || part.call.name)), ...calls];
}

/** Texts that stand together are one step. A user's message of results alone is not the user speaking. */
function stepsOfParts(speaker: Speaker, parts: Part[]): Step[] {
  const steps: Step[] = [];
  let texts: Part[] = [];
  const flush = (): void => {
    if (texts.length === 0) return;
    const text = textOfParts(texts);
    steps.push({ kind: speaker, text: speaker === 'assistant' ? withoutThoughts(text) : text });
    texts = [];
  };
  for (const part of parts) {
    if ('text' in part) {
      texts.push(part);
      continue;
    }
    flush();
    if (part.kind === 'call') steps.push(part);
    else
      steps.push({ kind: 'result', id: part.id, name: part.name, result: resultOf(part.content), error: part.error });
  }
  flush();
  return steps;
}

/** The messages in a list, in a list held in a string, or in LangChain's batch of one list. */
export function messagesIn(value: unknown): unknown[] {
  const list = readList(value);
  const [first] = list;
  return list.length === 1 && Array.isArray(first) && first.some(isObject) ? first : list;
}

export function stepsOfMessages(messages: unknown): Step[] {
  return messagesIn(messages).flatMap(stepsOf);
}

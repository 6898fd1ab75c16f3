import { isObject } from '../../../domain/json.ts';
import { refuse } from '../../invalid.ts';
import { contentText } from '../../messages/parts.ts';
import { stepsOf } from '../../messages/read.ts';
import { responseSteps } from '../../messages/response.ts';
import { itemOf, type Step } from '../../messages/step.ts';
import { heldValue } from '../../structure.ts';
import { isAbsent } from '../../values.ts';
import { DAMAGE } from '../damage.ts';
import { stopOf } from '../failure.ts';
import { type Attributes, objectsIn } from '../values.ts';
import { flatSteps, listIn, type SpanContent, type SpanEvent, shown } from './reading.ts';

export const MESSAGE_EVENT =
  /^gen_ai\.(?:(system|user|assistant|tool)\.message|choice|content\.(?:prompt|completion)|client\.inference\.operation\.details)$/;

const isFromAdk = (attributes: Attributes): boolean => 'gcp.vertex.agent.invocation_id' in attributes;

/** Whatever its model, Strands writes content as Bedrock's blocks. */
export const isFromStrands = (attributes: Attributes): boolean =>
  (attributes['gen_ai.provider.name'] ?? attributes['gen_ai.system']) === 'strands-agents';

export const bedrockResult = (toolUseId: unknown, content: unknown): object => ({ toolResult: { toolUseId, content } });

const isText = (part: Attributes): boolean => part.type === 'text';

/** Where Gemini gives no id, ADK makes one of the name and the part's place, which a call and its result do not share. */
function mendAdkParts(parts: Attributes[]): void {
  const stemOf = ({ id }: Attributes): string | undefined => /^(.+)_\d{1,3}$/.exec(String(id))?.[1];
  const names = new Set(parts.filter((part) => part.name && stemOf(part) === part.name).map(({ name }) => name));
  for (const part of parts) {
    if (names.has(stemOf(part))) Object.assign(part, { name: stemOf(part), id: undefined });
    if (part.type === 'file_data') part.type = 'uri';
  }
}

function messagesAt(attributes: Attributes, key: string): Attributes[] {
  const messages = listIn(attributes, key);
  const parts = messages.flatMap((message) => objectsIn(message.parts));
  // With content capture off, some emitters still send the parts, empty.
  const texts = parts.filter(isText);
  if (texts.length > 0 && texts.every((part) => isAbsent(part.content ?? part.text))) return [];
  if (isFromAdk(attributes)) mendAdkParts(parts);
  const asBlock = (part: Attributes): object =>
    part.type === 'tool_call_response' ? bedrockResult(part.id, part.response) : part;
  return messages.map((message) => ({
    role: 'assistant',
    ...message,
    ...(isFromStrands(attributes) && { parts: objectsIn(message.parts).map(asBlock) }),
  }));
}

/** Unless it is told to mark them, ADK writes a thought as one more text before the reply. */
function mayHideThought(answer: Attributes[], attributes: Attributes): boolean {
  const partsIn = (messages: Attributes[]): Attributes[] => messages.flatMap(({ parts }) => objectsIn(parts));
  if (partsIn(answer).filter((part) => isText(part) && part.content !== '').length < 2) return false;
  const isMarking = partsIn([...listIn(attributes, 'gen_ai.input.messages'), ...answer]).some(
    ({ type }) => type === 'reasoning',
  );
  return !isMarking && attributes['gen_ai.usage.reasoning.output_tokens'] !== 0;
}

function outputOf(attributes: Attributes): Step[] {
  const messages = messagesAt(attributes, 'gen_ai.output.messages');
  // Each message should be a choice, but for the Responses API emitters write one for each item of a single answer.
  const answer = messages.every(({ parts }) => objectsIn(parts).some(isText)) ? messages.slice(0, 1) : messages;
  if (isFromAdk(attributes) && mayHideThought(answer, attributes)) refuse('bad_field', DAMAGE.unmarkedThought);
  return responseSteps(answer) ?? answer.flatMap(stepsOf);
}

/** The attributes that hold the messages, on a span or on its details event. */
export function genAiMessages(attributes: Attributes): SpanContent {
  const system = shown(attributes['gen_ai.system_instructions']);
  const input = messagesAt(attributes, 'gen_ai.input.messages').flatMap(stepsOf);
  // Instructions alone must not pass for the input, which is then in an event, or was not captured.
  if (!isAbsent(system) && input.length > 0) input.unshift({ kind: 'system', text: contentText(system) });
  return { input, output: outputOf(attributes), stop: stopOf(attributes) };
}

/** Up to version 1.36 of the conventions there is an event for each message, and since then one for all. */
export function genAiEvent({ name, attributes }: SpanEvent, body?: unknown): SpanContent {
  const held = heldValue(body ?? attributes['gen_ai.event.content']);
  const fields = isObject(held) ? held : attributes;
  const stepsIn = (message: Attributes, role: string): Step[] => {
    // ADK puts a whole message of Gemini's there, and calls even the model's own the user's.
    if (Array.isArray(itemOf(message.content).parts)) return stepsOf({ role, ...itemOf(message.content) });
    const parts = isFromStrands(attributes) ? heldValue(message.content) : undefined;
    return flatSteps({ content: '', ...message, role, ...(Array.isArray(parts) && { parts }) }, 0);
  };
  const role = MESSAGE_EVENT.exec(name)?.[1];
  if (role) return { input: stepsIn({ ...fields, tool_call_id: fields.id }, role) };
  if (name !== 'gen_ai.choice') return genAiMessages({ ...fields, ...attributes });
  if (Number(fields.index) > 0) return {};
  const { message = fields.content, tool_calls } = fields;
  const whole = isFromStrands(attributes) ? undefined : heldValue(fields.message);
  const output = stepsIn({ tool_calls, ...(isObject(whole) ? whole : { content: message ?? '' }) }, 'assistant');
  return { output, stop: fields.finish_reason };
}

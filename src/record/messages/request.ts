import { isObject } from '../../domain/json.ts';
import { heldValue } from '../structure.ts';
import { isAbsent } from '../values.ts';
import { contentText } from './parts.ts';
import { readByAny } from './providers/all.ts';
import { holdsMessages, messagesIn, speakerOf, stepsOfMessages } from './read.ts';
import { itemOf, type ModelRequest, type Step } from './step.ts';

function isHistory(messages: unknown): boolean {
  const list = messagesIn(messages);
  const isResult = (item: unknown): boolean => /_call_output$/.test(String(itemOf(item).type));
  return holdsMessages(list) || list.some(isResult) || (list.length > 0 && list.every(speakerOf));
}

/** A request whose `messages` are a list. Nothing, for a value that is the user's own question. */
export function requestIn(written: unknown): ModelRequest | undefined {
  const value = heldValue(written);
  if (typeof value !== 'object' || value === null) return undefined;
  if (isHistory(value)) return { messages: value };
  const request = isObject(value) ? readByAny((provider) => provider.request?.(value)) : undefined;
  if (!request || isHistory(request.messages)) return request;
  const isQuestion = typeof request.messages === 'string';
  return isQuestion ? { ...request, messages: [{ role: 'user', content: request.messages }] } : undefined;
}

/** The steps of what was sent to a model: its messages, or the whole request with its system prompt. */
export function requestSteps(value: unknown): Step[] | undefined {
  const request = requestIn(value);
  if (!request) return undefined;
  const steps = stepsOfMessages(request.messages);
  return isAbsent(request.system) ? steps : [{ kind: 'system', text: contentText(request.system) }, ...steps];
}

import { isObject } from '../../domain/json.ts';
import { cannotGrade } from '../invalid.ts';
import { heldValue } from '../structure.ts';
import { isAbsent } from '../values.ts';
import { checkNoError, checkNoWrapper } from './not-a-reply.ts';
import { isSaidOrCalled, isSurePart, knownPart } from './parts.ts';
import { readByAny } from './providers/all.ts';
import { streamedResponse } from './providers/anthropic.ts';
import { holdsMessages, messagesIn, speakerOf, stepsOfMessages } from './read.ts';
import { hasAny, itemOf, type ModelResponse, type Step, said } from './step.ts';
import { checkStop } from './stop.ts';

/** A call or a result with its id, which an agent's own "action" lacks. */
function isToolItem(item: unknown): boolean {
  const part = itemOf(item);
  const isMarked = hasAny(part, 'id', 'call_id', 'toolCallId', 'tool_use_id', 'functionCall', 'toolUse', 'toolResult');
  return isMarked && knownPart(part)?.some((piece) => !('text' in piece)) === true;
}

function isThought(item: unknown): boolean {
  return (
    isSurePart(item) &&
    /thinking|thought|reasoning/.test(`${itemOf(item).type} ${Object.keys(itemOf(item))}`) &&
    knownPart(item)?.length === 0
  );
}

function responseInList(list: unknown[]): ModelResponse | undefined {
  const streamed = streamedResponse(list);
  if (streamed) return streamed;
  if (holdsMessages(list)) return { messages: list, stop: itemOf(list.at(-1)).finish_reason };
  const isParts =
    list.some(isToolItem) || (list.every(knownPart) && list.some((part) => isSaidOrCalled(part) || isThought(part)));
  return isParts ? { messages: [said(list)] } : undefined;
}

/** Nothing, for a value that is the agent's own reply. */
export function responseIn(value: unknown): ModelResponse | undefined {
  if (Array.isArray(value)) return responseInList(messagesIn(value));
  if (!isObject(value)) return undefined;
  const response = readByAny((provider) => provider.response?.(value));
  if (response) return response;
  const speaker = speakerOf(value);
  if (
    speaker &&
    (/^(assistant|model|user)$/.test(String(value.role)) ||
      hasAny(value, 'tool_call_id', 'kwargs', 'additional_kwargs'))
  )
    return { messages: [value], stop: value.finish_reason };
  if (isToolItem(value)) return { messages: [said([value])] };
  // LangGraph's state, whose `structured_response` is the answer when the agent was given a format.
  const messages = messagesIn(value.messages);
  if (!holdsMessages(messages)) return undefined;
  const answer = value.structured_response ?? value.structuredResponse;
  return { messages, answer };
}

/**
 * The steps of what a model or a framework returned, which may begin with the history. Nothing, for an agent's own
 * reply. A failed call, or a wrapper that no provider reads, makes the record ungradable.
 */
export function responseSteps(written: unknown): Step[] | undefined {
  const value = heldValue(written);
  checkNoError(value);
  if (typeof value !== 'object') return undefined;
  const response = responseIn(value);
  if (!response) {
    checkNoWrapper(value);
    return undefined;
  }
  const steps = stepsOfMessages(response.messages);
  if (!isAbsent(response.answer)) {
    if (steps.at(-1)?.kind === 'assistant') steps.pop();
    steps.push({ kind: 'assistant', text: JSON.stringify(response.answer) });
  }
  const answer = steps.slice(steps.findLastIndex(({ kind }) => kind === 'user') + 1);
  checkStop(response.stop, answer);
  if (steps.length > 0 && !answer.some(({ kind }) => kind === 'assistant' || kind === 'call'))
    cannotGrade(
      "the output ends with a question or a tool's result, and holds no reply; send the agent's reply as output",
    );
  return steps.length > 0 ? steps : [{ kind: 'assistant', text: '' }];
}

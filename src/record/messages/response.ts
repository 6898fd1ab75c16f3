import { isObject } from '../../domain/json.ts';
import { isBlank } from '../failed-request.ts';
import { cannotGrade } from '../invalid.ts';
import { heldValue } from '../structure.ts';
import { isAbsent } from '../values.ts';
import { checkNoError, checkNoWrapper } from './not-a-reply.ts';
import { isSaidOrCalled, isSurePart, knownPart } from './parts.ts';
import { readByAny } from './providers/all.ts';
import { holdsMessages, messagesIn, speakerOf, stepsOfMessages, stopOf } from './read.ts';
import { hasAny, itemOf, type ModelResponse, type Step, said } from './step.ts';
import { checkStop, isSilent } from './stop.ts';
import { joinedStream } from './streams.ts';
import { withoutThoughts } from './thoughts.ts';

/** Where a graph keeps its answer when its messages are only its workings. */
const ANSWER_KEYS = [
  'final_answer',
  'finalAnswer',
  'final_response',
  'finalResponse',
  'final_output',
  'finalOutput',
  'answer',
  'output',
  'response',
  'reply',
  'generation',
];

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
  const streamed = joinedStream(list);
  if (streamed) return streamed;
  if (holdsMessages(list)) return { messages: list };
  const isParts =
    list.some(isToolItem) || (list.every(knownPart) && list.some((part) => isSaidOrCalled(part) || isThought(part)));
  return isParts ? { messages: [said(list)] } : undefined;
}

/** Nothing, for a value that is the agent's own reply. */
export function responseIn(value: unknown): ModelResponse | undefined {
  if (Array.isArray(value)) return responseInList(messagesIn(value));
  if (!isObject(value)) return undefined;
  const response = readByAny((provider) => provider.response?.(value));
  // A whole response says why it stopped, unless it was cut off.
  if (response) return { ...response, stop: response.stop ?? stopOf(response.messages) ?? 'unfinished' };
  const speaker = speakerOf(value);
  if (
    speaker &&
    (/^(assistant|model|user)$/.test(String(value.role)) ||
      hasAny(value, 'tool_call_id', 'kwargs', 'additional_kwargs'))
  )
    return { messages: [value] };
  if (isToolItem(value)) return { messages: [said([value])] };
  // LangGraph's state, whose `structured_response` is the answer when the agent was given a format.
  const messages = messagesIn(value.messages);
  if (!holdsMessages(messages)) return undefined;
  const structured = value.structured_response ?? value.structuredResponse;
  const answer =
    structured ??
    ANSWER_KEYS.map((key) => value[key]).find((each) => /string|object/.test(typeof each) && !isBlank(each));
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
  const stop = response.stop ?? stopOf(response.messages);
  if (isAbsent(response.answer)) checkStop(stop, steps);
  else {
    if (steps.at(-1)?.kind === 'assistant') steps.pop();
    steps.push({ kind: 'assistant', text: answerText(response.answer) });
  }
  const turn = steps.slice(steps.findLastIndex(({ kind }) => kind === 'user') + 1);
  const endsOnResult = !stop && steps.at(-1)?.kind === 'result' && isSilent(steps);
  if (endsOnResult || (steps.length > 0 && !turn.some(({ kind }) => kind === 'assistant' || kind === 'call')))
    cannotGrade(
      "the output ends with a question or a tool's result, and holds no reply; send the agent's reply as output",
    );
  const [first] = steps;
  if (response.continues && first?.kind === 'assistant') first.continues = true;
  return steps.length > 0 ? steps : [{ kind: 'assistant', text: '' }];
}

/** A graph may keep the model's whole message as its answer. Its calls are in the messages already. */
function answerText(answer: unknown): string {
  if (typeof answer === 'string') return withoutThoughts(answer);
  const last = responseSteps(answer)?.at(-1);
  return last?.kind === 'assistant' ? last.text : JSON.stringify(answer);
}

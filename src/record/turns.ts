import type { Turn } from '../domain/interaction.ts';
import { isObject, type Json, parseString, textOf } from '../domain/json.ts';
import { type Fields, isInOurForm } from './fields.ts';
import { orInvalid, refuse } from './invalid.ts';
import { type FoldedMessages, foldSteps, joinTexts } from './messages/fold.ts';
import { checkNoError, checkNoPlaceholder, checkNoRequest, checkNotCut } from './messages/not-a-reply.ts';
import { contentText, isSaidOrCalled, isSurePart, knownPart } from './messages/parts.ts';
import { isAgentMessage, messagesIn, stepsOfMessages, stopOf } from './messages/read.ts';
import { requestIn, requestSteps } from './messages/request.ts';
import { responseSteps } from './messages/response.ts';
import type { Step } from './messages/step.ts';
import { checkStop } from './messages/stop.ts';
import { withoutThoughts } from './messages/thoughts.ts';
import { heldValue, plainJson, unquoted } from './structure.ts';
import { readToolCall } from './tool-call.ts';
import { isAbsent, readList, readText } from './values.ts';

export interface Dialogue {
  system: string;
  earlier: Turn[];
  last: Turn;
  /** Why it cannot be graded. It then holds what could be read, to show what went wrong. */
  ungradable?: string;
}

export function hasReply(fields: Fields): boolean {
  if (!isAbsent(fields.output) || readList(fields.tool_calls).length > 0) return true;
  const list = loggedMessages(fields.messages);
  // Whether a reply is among items of an unknown kind is for the reader to say.
  return list.some(isAgentMessage) || list.some((item) => isObject(item) && 'kind' in item);
}

function loggedMessages(written: unknown): unknown[] {
  const messages = heldValue(written);
  return messagesIn(isObject(messages) ? (requestIn(messages)?.messages ?? messages) : messages);
}

export function readDialogue(fields: Fields): Dialogue {
  const whole = orInvalid(() => joinFields(fields));
  if (!('invalid' in whole)) return whole;
  if (!whole.isUngradable) refuse(whole.invalid, whole.error);
  const asked = orInvalid(() => joinFields({ ...fields, output: '' }));
  const { system = '', earlier = [], last = { input: '', tool_calls: [] } } = 'invalid' in asked ? {} : asked;
  return { system, earlier, last: { ...last, output: ownReply(fields.output ?? '', false) }, ungradable: whole.error };
}

/** Joins a record's `messages` with its own `input`, `tool_calls` and `output`. */
function joinFields(fields: Fields): Dialogue {
  // What we wrote ourselves was opened once already, and what is left is the speakers' own text.
  const isOurs = isInOurForm(fields);
  const logged = loggedSteps(fields.messages);
  const request = isOurs && typeof fields.input === 'string' ? undefined : requestSteps(fields.input);
  const response = isOurs ? undefined : responseSteps(fields.output);
  if (!isOurs && !response) checkNotCut(fields.output, 'output');
  // A user may paste anything, so a broken input counts only where the output shows a logged model call.
  if (!request && response) checkNotCut(fields.input, 'input');
  const [isAsked, isAnswered] = [isQuoted(fields.input, request), isQuoted(fields.output, response)];
  const isEncoded = isAsked && isAnswered;
  const hasQuestion = typeof fields.input === 'string' || !response?.some(({ kind }) => kind === 'user');
  const input =
    request || isAbsent(fields.input) || !hasQuestion ? undefined : inputText(fields.input, isOurs, isEncoded);
  if (input !== undefined && response && logged.length === 0 && !isOurs) checkNoRequest(fields.input);
  if (isAbsent(fields.output) && logged.length > 0) checkStop(stopOf(loggedMessages(fields.messages)), logged);
  const history = logged.length > 0 ? logged : (request ?? []);
  const transcript = foldSteps(response ? withResponse(history, input, response) : history);

  const own: Partial<Turn> = {};
  if (input !== undefined) own.input = input;
  if (!response && !isAbsent(fields.output))
    own.output = isOurs ? plainJson(fields.output) : ownReply(fields.output, isEncoded);
  const calls = readList(fields.tool_calls).map(readToolCall);
  if (calls.length > 0) own.tool_calls = calls;

  const last = { ...takeLastTurn(transcript, own), ...own };
  if (own.output === undefined && !own.tool_calls) takeLastWords(last);
  if (typeof last.output === 'string') checkNoPlaceholder(last.output);
  // An agent that catches an error may hand it on as its message.
  if (isOurs || last.output !== fields.output) checkNoError(heldValue(last.output));
  const instructions = fields.system ?? (history.length > 0 || response ? fields.instructions : undefined);
  const system = isOurs && typeof instructions === 'string' ? instructions : contentText(instructions);
  return {
    system: transcript.system.includes(system) ? transcript.system : joinTexts(system, transcript.system),
    earlier: [...readList(fields.earlier_turns).map((turn) => readTurn(turn, isOurs)), ...transcript.turns],
    last,
  };
}

/** Where the log ends on calls that have yet to run, what was said with them is the reply. */
function takeLastWords(turn: Turn): void {
  const pending = turn.tool_calls.slice(turn.tool_calls.findLastIndex((call) => call.result !== undefined) + 1);
  if (turn.output !== '') return;
  turn.output = pending.map(({ said }) => said ?? '').reduce(joinTexts, '');
  for (const call of pending) delete call.said;
}

/** `messages` may be a whole request, or a graph's state. */
function loggedSteps(written: unknown): Step[] {
  const messages = heldValue(written);
  return (isObject(messages) ? requestSteps(messages) : undefined) ?? stepsOfMessages(messages);
}

/** A logger that encodes one side encodes both, which tells its quotes from a quoted phrase. */
function isQuoted(value: unknown, steps: Step[] | undefined): boolean {
  return typeof value === 'string' && (steps !== undefined || parseString(value) !== undefined);
}

function ownReply(output: unknown, isEncoded: boolean): Json {
  return plainJson(typeof output === 'string' ? withoutThoughts(unquoted(output, isEncoded)) : output);
}

/** Removes and returns the turn that the record's own fields describe: the messages' last, or one after it. */
function takeLastTurn({ turns, unanswered }: FoldedMessages, own: Partial<Turn>): Turn {
  const next: Turn = { input: unanswered ?? '', tool_calls: [], output: '' };
  const last = turns.at(-1);
  if (!last) return next;
  const replies = own.output !== undefined || own.tool_calls !== undefined;
  const sameOutput = last.output !== '' && textOf(own.output) === last.output;
  const sameInput = own.input === undefined || own.input === last.input;
  // A prompt often wraps the user's words in a template, while `input` holds them bare.
  const wrapsInput = own.input !== undefined && last.input.includes(own.input);
  if (!replies && !sameInput && !wrapsInput) {
    refuse('nothing_to_grade', 'input is not the question that messages last answers; send its reply as output');
  }
  const isNew =
    unanswered === undefined
      ? !sameInput && !sameOutput && !(wrapsInput && last.output === '')
      : !(sameOutput && own.input === last.input);
  if (replies && isNew) return next;
  turns.pop();
  return last;
}

function withResponse(history: Step[], input: string | undefined, response: Step[]): Step[] {
  const questions = (steps: Step[]): Step[] => steps.filter(({ kind }) => kind === 'user');
  const repeated = questions(response).length;
  if (repeated > 0) {
    // A graph's state repeats what it was sent, after any history that the graph had kept.
    const asked = questions(history);
    const from = asked.at(-Math.min(repeated, asked.length));
    const hasSystem = response.some(({ kind }) => kind === 'system');
    const before = from ? history.slice(0, history.indexOf(from)) : history;
    const isOlder = repeated < asked.length;
    return [...before.filter(({ kind }) => (kind === 'system' ? !hasSystem : isOlder)), ...response];
  }
  // Folding gives each call its result, so a trial must not share its calls with the real one.
  const fold = (steps: Step[]): FoldedMessages =>
    foldSteps(steps.map((step) => (step.kind === 'call' ? { ...step, call: { ...step.call } } : step)));
  const { turns, unanswered } = fold(history);
  const last = turns.at(-1);
  if (unanswered !== undefined) return [...history, ...response];
  if (input !== undefined && input !== last?.input) return [...history, { kind: 'user', text: input }, ...response];
  const isLogged = last && last.output !== '' && last.output === fold(response).turns.at(-1)?.output;
  return isLogged ? history : [...history, ...response];
}

function inputText(input: unknown, isOurs: boolean, isEncoded = false): string {
  if (isOurs && typeof input === 'string') return input;
  const list = heldValue(input);
  const isSure = typeof input === 'string' ? isSaidOrCalled : isSurePart;
  if (Array.isArray(list) && (list.length === 0 ? list === input : list.some(isSure)) && list.every(knownPart))
    return contentText(list);
  return typeof input === 'string' ? unquoted(input, isEncoded) : readText(input);
}

function readTurn(turn: unknown, isOurs: boolean): Turn {
  if (!isObject(turn))
    refuse('bad_field', 'earlier_turns holds something other than turns; send each as {"input": …, "output": …}');
  return {
    input: inputText(turn.input, isOurs),
    tool_calls: readList(turn.tool_calls).map(readToolCall),
    output: isOurs ? plainJson(turn.output ?? '') : ownReply(turn.output ?? '', false),
  };
}

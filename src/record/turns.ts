import type { Turn } from '../domain/interaction.ts';
import { isObject, textOf } from '../domain/json.ts';
import { type Fields, isInOurForm } from './fields.ts';
import { refuse } from './invalid.ts';
import { type FoldedMessages, foldMessages, joinTexts } from './messages/fold.ts';
import { isAgentMessage, requestMessages, responseMessages } from './messages/read.ts';
import { contentText, isContentPart } from './messages/step.ts';
import { plainJson } from './structure.ts';
import { readToolCall } from './tool-call.ts';
import { isAbsent, readList, readText } from './values.ts';

export interface Dialogue {
  system: string;
  earlier: Turn[];
  last: Turn;
}

export function hasReply(fields: Fields): boolean {
  return (
    !isAbsent(fields.output) || readList(fields.tool_calls).length > 0 || readList(fields.messages).some(isAgentMessage)
  );
}

/** Joins a record's `messages` with its own `input`, `tool_calls` and `output`. */
export function readDialogue(fields: Fields): Dialogue {
  const logged = readList(fields.messages);
  const request = logged.length === 0 ? requestMessages(fields.input) : undefined;
  const response = isInOurForm(fields) ? undefined : responseMessages(fields.output);
  const input = request || isAbsent(fields.input) ? undefined : inputText(fields.input);
  const history = request ?? logged;
  const transcript = foldMessages(response ? withResponse(history, input, response) : history);

  const own: Partial<Turn> = {};
  if (input !== undefined) own.input = input;
  if (!response && !isAbsent(fields.output)) own.output = plainJson(fields.output);
  const calls = readList(fields.tool_calls).map(readToolCall);
  if (calls.length > 0) own.tool_calls = calls;

  const base = takeLastTurn(transcript, own);
  const system = contentText(fields.system ?? (history.length > 0 || response ? fields.instructions : undefined));
  return {
    system: transcript.system.includes(system) ? transcript.system : joinTexts(system, transcript.system),
    earlier: [...readList(fields.earlier_turns).map(readTurn), ...transcript.turns],
    last: { ...base, ...own },
  };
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

function withResponse(history: unknown[], input: string | undefined, response: unknown[]): unknown[] {
  const { turns, unanswered } = foldMessages(history);
  const last = turns.at(-1);
  if (unanswered !== undefined) return [...history, ...response];
  if (input !== undefined && input !== last?.input) return [...history, { role: 'user', content: input }, ...response];
  const isLogged = last && last.output !== '' && last.output === foldMessages(response).turns.at(-1)?.output;
  return isLogged ? history : [...history, ...response];
}

function inputText(input: unknown): string {
  return Array.isArray(input) && input.every(isContentPart) ? contentText(input) : readText(input);
}

function readTurn(turn: unknown): Turn {
  if (!isObject(turn))
    refuse('bad_field', 'earlier_turns holds something other than turns; send each as {"input": …, "output": …}');
  return {
    input: inputText(turn.input),
    tool_calls: readList(turn.tool_calls).map(readToolCall),
    output: plainJson(turn.output ?? ''),
  };
}

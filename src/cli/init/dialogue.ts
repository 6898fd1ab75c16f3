import { isObject } from '../../domain/json.ts';
import { isBlank } from '../../record/failed-request.ts';
import { orInvalid } from '../../record/invalid.ts';
import { isStream } from '../../record/messages/not-a-reply.ts';
import { isAgentMessage, messagesIn, speakerOf } from '../../record/messages/read.ts';
import { requestIn } from '../../record/messages/request.ts';
import { responseIn } from '../../record/messages/response.ts';
import { heldValue } from '../../record/structure.ts';
import { readList } from '../../record/values.ts';
import { type Column, coverage, isText, isUnder, mostly, named, snakeCase } from './columns.ts';
import { BARE_TEXT, CONTEXT, INPUT, OUTPUT, REFERENCE, SYSTEM, TOOL_CALLS } from './names.ts';

type Part = 'messages' | 'input' | 'output' | 'tool_calls' | 'context' | 'system' | 'reference';
export type DialogueColumns = Partial<Record<Part, Column>>;

/** What a tool or a search returned, or what was expected: never what the agent or the user said. */
const NOT_SAID = /(^|[._])(tools?|functions?|observations?|retriev\w*|expected|gold|ideal)([._[]|calls?|results?|$)/i;
const EXPECTED = /expected|gold|ideal|reference/i;

function isHistory(value: unknown): boolean {
  const found = orInvalid(() => {
    const list = heldValue(value);
    if (!Array.isArray(list) || !requestIn(list)) return false;
    // A model's items, such as a thought before its message, are a response.
    return messagesIn(list).some((message) => /^(user|system)$/.test(speakerOf(message) ?? ''));
  });
  return found === true;
}

function endsInReply(value: unknown): boolean {
  return isAgentMessage(messagesIn(value).at(-1));
}

/** A list of the tools on offer has names too, but neither arguments nor results. */
function isCall(item: unknown): boolean {
  if (!isObject(item)) return false;
  const call = isObject(item.function) ? item.function : item;
  const has = (...keys: string[]): boolean => keys.some((key) => key in call);
  return has('name', 'tool', 'tool_name') && has('arguments', 'args', 'input', 'result', 'output', 'response');
}

/** Whether it holds what a model returned, without the history. A failed call counts, and a blank is left out. */
export function isModelResponse(column: Column): boolean {
  const values = column.values.filter((value) => !isBlank(value));
  return (
    values.length > 0 &&
    mostly({ ...column, values }, (value) => {
      const found = orInvalid(() => {
        const response = responseIn(heldValue(value));
        return response && !isHistory(response.messages) && speakerOf(response.messages[0]) !== 'tool';
      });
      // A stream is taken whole, even to be refused: a path into it would grade one chunk.
      return Boolean(found) || orInvalid(() => isStream(heldValue(value))) === true;
    })
  );
}

/** Text under one of the names; else bare text somewhere below one; else whatever else is under one. */
function findText(columns: Column[], names: RegExp[]): Column | undefined {
  const suggestions = named(columns, names).filter((column) => coverage(column) > 0.3);
  const isProse = (column: Column): boolean => mostly(column, isText);
  const holders = suggestions.filter((column) => mostly(column, (value) => typeof heldValue(value) === 'object'));
  const bare = columns.filter((column) => BARE_TEXT.test(column.name) && coverage(column) > 0.5 && isProse(column));
  return (
    suggestions.find(isProse) ??
    holders.flatMap((holder) => bare.filter((column) => isUnder(column, holder)))[0] ??
    holders[0] ??
    suggestions[0]
  );
}

/** Whether the records have a question that their messages lack, which are then only the history. */
function asksAnew(question: Column | undefined, messages: Column): boolean {
  const isNew = (cell: unknown, at: number): boolean =>
    isText(cell) && !JSON.stringify(messagesIn(messages.cells[at])).includes(JSON.stringify(cell).slice(1, -1));
  return question !== undefined && question.cells.filter(isNew).length > question.cells.length / 2;
}

/** Where the records keep what was said and done. */
export function findDialogue(columns: Column[]): DialogueColumns {
  const own = (field: string): Column | undefined =>
    columns.find(({ path, depth }) => depth === 1 && snakeCase(path) === field);
  const outside = (...taken: (Column | undefined)[]): Column[] =>
    columns.filter((column) => !taken.some((other) => isUnder(column, other)));

  const histories = columns.filter((column) => coverage(column) > 0.3 && mostly(column, isHistory));
  const length = ({ values }: Column): number =>
    values.reduce<number>((sum, value) => sum + messagesIn(value).length, 0);
  const [messages] = histories.toSorted((a, b) => length(b) - length(a));
  const tool_calls = named(outside(...histories), TOOL_CALLS).find(
    (column) =>
      !/choices|message/.test(column.path) &&
      !EXPECTED.test(column.path) &&
      mostly(column, (value) => readList(value).every(isCall)),
  );
  const context = named(outside(...histories, tool_calls), CONTEXT).find((column) =>
    mostly(column, (value) => isText(value) || Array.isArray(heldValue(value))),
  );
  const reference = named(outside(...histories), REFERENCE)[0];
  const rest = outside(...histories, tool_calls, context, reference).filter(({ path }) => !NOT_SAID.test(path));
  const isAnswered = messages && mostly(messages, endsInReply) && !asksAnew(findText(rest, INPUT), messages);
  // Beside our own id, an `output` is meant as it stands, and is not searched for text.
  const output =
    (own('request_id') && own('output')) ??
    rest.find((column) => coverage(column) > 0.3 && isModelResponse(column)) ??
    (isAnswered ? undefined : findText(rest, OUTPUT));
  const others = rest.filter((column) => !isUnder(column, output) && !(output && isUnder(output, column)));
  // A request with no history, such as one to OpenAI's Responses, brings its own system prompt.
  const request = others.find(
    (column) => !messages && mostly(column, (value) => isObject(heldValue(value)) && orInvalid(() => requestIn(value))),
  );
  const found = request ?? findText(others, INPUT);
  // With a history, only a plain question that it does not hold yet adds anything.
  const isAsked = messages && !mostly(messages, (value) => readList(value).length === 0 || endsInReply(value));
  const input = messages && (isAsked || !output || !found || !mostly(found, isText)) ? undefined : found;
  const system = named(
    others.filter((column) => !isUnder(column, request)),
    SYSTEM,
  ).find((column) => messages || mostly(column, (value) => /\s/.test(String(value))));
  // A model's response brings its own calls.
  const calls = output && tool_calls && isUnder(tool_calls, output) && isModelResponse(output) ? undefined : tool_calls;
  return { messages, input, output, tool_calls: calls, context, system, reference };
}

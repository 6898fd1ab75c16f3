import { isObject, parseIfJson } from '../../domain/json.ts';
import { orInvalid } from '../../record/invalid.ts';
import { isAgentMessage } from '../../record/messages/read.ts';
import { requestIn } from '../../record/messages/request.ts';
import { responseIn } from '../../record/messages/response.ts';
import { readList } from '../../record/values.ts';
import { type Column, coverage, isText, isUnder, mostly, named, snakeCase } from './columns.ts';
import { BARE_TEXT, CONTEXT, INPUT, OUTPUT, REFERENCE, SYSTEM, TOOL_CALLS } from './names.ts';

type Part = 'messages' | 'input' | 'output' | 'tool_calls' | 'context' | 'system' | 'reference';
export type DialogueColumns = Partial<Record<Part, Column>>;

function isHistory(value: unknown): boolean {
  const list = parseIfJson(value);
  return Array.isArray(list) && requestIn(list) !== undefined && list.some((message) => !isAgentMessage(message));
}

/** A list of the tools on offer has names too, but neither arguments nor results. */
function isCall(item: unknown): boolean {
  if (!isObject(item)) return false;
  const call = isObject(item.function) ? item.function : item;
  const has = (...keys: string[]): boolean => keys.some((key) => key in call);
  return has('name', 'tool', 'tool_name') && has('arguments', 'args', 'input', 'result', 'output', 'response');
}

export function isModelResponse(column: Column): boolean {
  return mostly(
    column,
    (value) => !isHistory(value) && !(isObject(value) && 'messages' in value) && orInvalid(() => responseIn(value)),
  );
}

/** Text under one of the names; else bare text somewhere below one; else whatever else is under one. */
function findText(columns: Column[], names: RegExp[]): Column | undefined {
  const suggestions = named(columns, names).filter((column) => coverage(column) > 0.3);
  const isProse = (column: Column): boolean => mostly(column, isText);
  const holders = suggestions.filter((column) => mostly(column, (value) => typeof parseIfJson(value) === 'object'));
  const bare = columns.filter((column) => BARE_TEXT.test(column.name) && coverage(column) > 0.5 && isProse(column));
  return (
    suggestions.find(isProse) ??
    holders.flatMap((holder) => bare.filter((column) => isUnder(column, holder)))[0] ??
    holders[0] ??
    suggestions[0]
  );
}

/** Where the records keep what was said and done. */
export function findDialogue(columns: Column[]): DialogueColumns {
  const own = (field: string): Column | undefined =>
    columns.find(({ path, depth }) => depth === 1 && snakeCase(path) === field);
  const outside = (...taken: (Column | undefined)[]): Column[] =>
    columns.filter((column) => !taken.some((other) => isUnder(column, other)));

  const histories = columns.filter((column) => coverage(column) > 0.3 && mostly(column, isHistory));
  const length = ({ values }: Column): number => values.reduce<number>((sum, value) => sum + readList(value).length, 0);
  const [messages] = histories.toSorted((a, b) => length(b) - length(a));
  const tool_calls = named(outside(...histories), TOOL_CALLS).find(
    (column) => !/choices|message/.test(column.path) && mostly(column, (value) => readList(value).every(isCall)),
  );
  const context = named(outside(...histories, tool_calls), CONTEXT).find((column) =>
    mostly(column, (value) => isText(value) || Array.isArray(parseIfJson(value))),
  );
  const reference = named(outside(...histories), REFERENCE)[0];
  const rest = outside(...histories, tool_calls, context, reference);
  const isAnswered = messages && mostly(messages, (value) => isAgentMessage(readList(value).at(-1)));
  // Beside our own id, an `output` is meant as it stands, and is not searched for text.
  const output =
    (own('request_id') && own('output')) ??
    rest.find((column) => coverage(column) > 0.3 && isModelResponse(column)) ??
    (isAnswered ? undefined : findText(rest, OUTPUT));
  const others = rest.filter((column) => !isUnder(column, output) && !(output && isUnder(output, column)));
  const found = findText(others, INPUT);
  // With a history, only a plain question that it does not hold yet adds anything.
  const isAsked =
    messages && !mostly(messages, (value) => readList(value).length === 0 || isAgentMessage(readList(value).at(-1)));
  const input = messages && (isAsked || !output || !found || !mostly(found, isText)) ? undefined : found;
  const system = named(others, SYSTEM).find(
    (column) => messages || mostly(column, (value) => /\s/.test(String(value))),
  );
  // A model's response brings its own calls.
  const calls = output && tool_calls && isUnder(tool_calls, output) && isModelResponse(output) ? undefined : tool_calls;
  return { messages, input, output, tool_calls: calls, context, system, reference };
}

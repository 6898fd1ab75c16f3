import type { ToolCall } from '../../domain/interaction.ts';
import { isObject, parseString, textOf } from '../../domain/json.ts';
import type { Fields } from '../fields.ts';
import { orInvalid, refuse } from '../invalid.ts';
import { requestIn } from '../messages/request.ts';
import { responseIn } from '../messages/response.ts';
import { itemOf } from '../messages/step.ts';
import { heldValue, unquoted } from '../structure.ts';
import { isControlFlow, readToolCall } from '../tool-call.ts';
import { type Dialogue, readDialogue } from '../turns.ts';
import { isAbsent } from '../values.ts';

/** One row of another tool's export, under our names. */
export interface ExportedRecord {
  tool: string;
  fields: Fields;
  /** What was said and done, which may be spread over the steps of a trace. */
  dialogue(): Dialogue;
  /** Why the row is not an agent's reply, if it is not. */
  notAReply?: string;
}

/** What Langfuse calls an observation and LangSmith a run. */
export interface Run {
  id?: unknown;
  parentId?: unknown;
  kind: 'model' | 'tool' | 'other';
  name?: unknown;
  start?: unknown;
  input: unknown;
  output: unknown;
  error?: unknown;
}

const QUESTION_KEYS = ['input', 'question', 'query', 'prompt', 'user_input', 'user_message', 'message', 'text'];
const ANSWER_KEYS = ['output', 'outputs', 'answer', 'final_answer', 'generation', 'response', 'result', 'text'];
const FAILED =
  'the exported run ended in an error, so there is no reply to grade; look up its id in the tool that exported it';

/** A row's values by name, in camel case or snake case alike. An empty cell of a table is absent. */
export function cellsOf(row: unknown): (name: string) => unknown {
  const loose = (name: string): string => name.toLowerCase().replace(/[\s_]/g, '');
  const cells = new Map(Object.entries(itemOf(heldValue(row))).map(([name, cell]) => [loose(name), cell]));
  return (name) => {
    const cell = cells.get(loose(name));
    return cell === null || cell === '' || cell === 'null' || cell === '\\N' ? undefined : cell;
  };
}

/** These tools write every value as JSON, so quotes around a text are never the speaker's. */
function opened(value: unknown): unknown {
  return typeof value === 'string' ? unquoted(value, true) : value;
}

/** The question among a traced function's arguments. */
function questionIn(written: unknown): unknown {
  const input = heldValue(written);
  if (!isObject(input) || requestIn(input)) return opened(written);
  const { args, kwargs } = input;
  if (Array.isArray(args) && isObject(kwargs))
    return args.length === 1 && !requestIn(kwargs)
      ? args[0]
      : questionIn(args.length === 0 ? kwargs : { ...kwargs, ...args });
  const keys = Object.keys(input);
  const key = keys.length === 1 ? keys[0] : QUESTION_KEYS.find((name) => typeof input[name] === 'string');
  const question = key === undefined ? undefined : input[key];
  return typeof question === 'string' || requestIn(question) ? question : input;
}

/** A chain returns its answer under one name, beside a copy of its input and the passages that it found. */
export function exchangeOf({ input, output: written }: Run): Fields {
  const fields = { input: questionIn(input), output: opened(written) };
  const output = heldValue(written);
  if (!isObject(output) || orInvalid(() => responseIn(output))) return fields;
  const isState = QUESTION_KEYS.some((key) => key in output && output[key] === fields.input);
  const key = ANSWER_KEYS.find((name) => name in output && output[name] !== fields.input);
  if (!key || !(isState || Object.keys(output).length === 1 || 'intermediate_steps' in output)) return fields;
  return { ...fields, output: output[key], context: output.context ?? output.source_documents ?? output.documents };
}

function dialogueOfRun(run: Run): Dialogue {
  const fields = exchangeOf(run);
  const dialogue = readDialogue({ ...fields, output: fields.output ?? '' });
  return run.error ? { ...dialogue, ungradable: FAILED } : dialogue;
}

function callOf({ name, input, output, error }: Run): ToolCall {
  const held = itemOf(heldValue(output));
  const result = Object.keys(held).join() === 'output' ? held.output : opened(output);
  // A LangChain tool returns its message.
  const message = itemOf(itemOf(result).kwargs ?? heldValue(result));
  const outcome = 'tool_call_id' in message ? { result: message.content, status: message.status } : { result };
  return readToolCall({ name: name || 'unknown', arguments: input, ...outcome, error });
}

/** The steps in order of time, without those inside a tool: a model there is not the agent speaking. */
function ownSteps(steps: Run[]): Run[] {
  const children = Map.groupBy(steps, ({ parentId }) => parentId);
  const inner = new Set(steps.flatMap(({ kind, id }) => (kind === 'tool' && id ? (children.get(id) ?? []) : [])));
  for (const { id } of inner) for (const child of (id ? children.get(id) : undefined) ?? []) inner.add(child);
  const startOf = ({ start }: Run): string => String(start ?? '');
  return steps.filter((step) => !inner.has(step)).sort((a, b) => startOf(a).localeCompare(startOf(b), 'en'));
}

/** Whether a structure holds the model's reply among other things. */
function wraps(outer: unknown, reply: unknown): boolean {
  const held = heldValue(outer);
  if (typeof held !== 'object' || typeof reply !== 'string' || reply.length < 2) return false;
  return JSON.stringify(held).includes(JSON.stringify(reply)) && parseString(reply) === undefined;
}

function withoutControlFlow(run: Run): Run {
  return isControlFlow(run.error) ? { ...run, error: undefined } : run;
}

/** The trace's own output is what the user saw. The model call that wrote it, and the other steps, fill the gaps. */
export function dialogueOfTrace(written: Run, everyStep: Run[]): Dialogue {
  const root = withoutControlFlow(written);
  const steps = ownSteps(everyStep).map(withoutControlFlow);
  const models = steps.filter(({ kind }) => kind === 'model');
  const own = root.error || !isAbsent(root.output) ? dialogueOfRun(root) : undefined;
  const lastModel = models.at(-1);
  const latest = lastModel && (lastModel.error || !isAbsent(lastModel.output)) ? dialogueOfRun(lastModel) : undefined;
  const earlier = models.slice(0, -1).map((run) => orInvalid(() => dialogueOfRun(run)));
  const calls = [...earlier, latest].flatMap((each) => (each && 'last' in each ? [each] : []));
  // A title or a check may be generated after the reply.
  const reply = own && textOf(own.last.output);
  const model = calls.findLast(({ last }) => reply && textOf(last.output) === reply) ?? latest;
  const isWrapped =
    !root.error && model?.last.output !== '' && (own?.ungradable || wraps(own?.last.output, model?.last.output));
  const dialogue = (isWrapped ? model : undefined) ?? own ?? model;
  if (!dialogue) refuse('nothing_to_grade', 'the exported trace holds no output; export it with its input and output');

  const { last } = dialogue;
  const isSameAnswer = model && textOf(model.last.output) === textOf(last.output);
  const asked = [own, model, calls[0] ?? (models[0] && dialogueOfRun(models[0]))].map((each) => each?.last.input);
  last.input = asked.find((input) => input && heldValue(input) === input) ?? last.input;
  if (isSameAnswer) {
    dialogue.system ||= model.system;
    if (dialogue.earlier.length === 0) dialogue.earlier = model.earlier;
  }
  const hasOwnCalls = dialogue === own && last.tool_calls.length > 0;
  const listed = hasOwnCalls ? last.tool_calls : withAnswered(model?.last.tool_calls ?? [], calls);
  // A tool that is traced as a plain span is known only by its name.
  const names = new Set<unknown>(listed.map(({ name }) => name));
  const tools = steps.filter(({ kind }) => kind === 'tool');
  const ran = tools.length > 0 ? tools : steps.filter(({ kind, name }) => kind === 'other' && names.has(name));
  last.tool_calls = withRuns(listed, ran.map(callOf), tools.length > 0);
  return dialogue;
}

/** Adds the calls whose results only other model calls were shown, such as an agent's before it handed over. */
function withAnswered(listed: ToolCall[], models: Dialogue[]): ToolCall[] {
  const keyOf = (call: ToolCall): string => `${call.name} ${textOf(call.arguments)}`;
  const seen = new Set(listed.map(keyOf));
  const others = models.toReversed().map(({ last }) => {
    const unseen = last.tool_calls.filter((call) => call.result !== undefined && !seen.has(keyOf(call)));
    for (const call of unseen) seen.add(keyOf(call));
    return unseen;
  });
  return [...others.reverse().flat(), ...listed];
}

/** Only a tool's own step knows that it failed. Where the messages list fewer calls than ran, the steps are the truth. */
function withRuns(listed: ToolCall[], ran: ToolCall[], areTools: boolean): ToolCall[] {
  if (areTools && ran.length > listed.length) return ran;
  const byName = Map.groupBy(listed.toReversed(), ({ name }) => name);
  const unlisted = ran.filter(({ name, result, error }) => {
    const call = byName.get(name)?.pop();
    if (call && call.result === undefined && result !== undefined) call.result = result;
    if (call && error) call.error ??= error;
    return !call && error;
  });
  return [...listed, ...unlisted];
}

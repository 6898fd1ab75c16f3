import type { ContextItem, ToolCall } from '../domain/interaction.ts';
import type { Labels } from '../domain/labels.ts';
import type { Fragment, Move, TraceContent } from '../domain/trace.ts';
import type { Later, Masking } from './masking.ts';

export function readFragment(masking: Masking, fragment: Fragment): Later<Fragment> {
  const input = fragment.input?.map((move) => readMove(masking, move));
  const output = fragment.output?.map((move) => readMove(masking, move));
  const question = masking.value(fragment.question);
  const answer = masking.value(fragment.answer);
  const answerTools = fragment.answerTools?.map((name) => masking.label(name));
  const unread = fragment.unread === undefined ? undefined : masking.label(fragment.unread);
  const stop = fragment.stop === undefined ? undefined : masking.label(fragment.stop);
  const context = fragment.context?.map(({ id, text }) => ({ id: masking.value(id), text: masking.value(text) }));
  const model = fragment.model === undefined ? undefined : masking.label(fragment.model, 'version');
  const slices = readLabels(masking, fragment.slices);
  const versions = readLabels(masking, fragment.versions, 'version');
  const metrics = Object.entries(fragment.metrics ?? {}).map(([key, value]) => ({ key: masking.label(key), value }));
  return () => ({
    ...fragment,
    input: input?.map((write) => write()),
    output: output?.map((write) => write()),
    question: question(),
    answer: answer(),
    answerTools: answerTools?.map((write) => write()),
    unread: unread?.(),
    stop: stop?.(),
    context: context?.map(({ id, text }) => ({ id: id(), text: text() })),
    model: model?.(),
    slices: slices(),
    versions: versions(),
    metrics: fragment.metrics && Object.fromEntries(metrics.map(({ key, value }) => [key(), value])),
  });
}

function readLabels(masking: Masking, labels: Labels | undefined, field?: string): Later<Labels | undefined> {
  const pairs = Object.entries(labels ?? {}).map(([key, value]) => ({
    key: masking.label(key),
    value: masking.label(value, field ?? key),
  }));
  return () => labels && Object.fromEntries(pairs.map(({ key, value }) => [key(), value()]));
}

function readMove(masking: Masking, move: Move): Later<Move> {
  if ('text' in move) {
    const text = move.kind === 'system' ? masking.standing(move.text) : masking.value(move.text);
    return () => ({ kind: move.kind, text: text() ?? '' });
  }
  const part: Partial<ToolCall> = move.kind === 'call' ? move.call : move;
  const name = masking.label(part.name ?? '');
  const input = masking.value(part.arguments, true);
  const result = masking.value(part.result, true);
  const error = masking.value(part.error, true);
  return () => {
    const outcome = { name: name(), result: result(), error: error() };
    return move.kind === 'call'
      ? { kind: 'call', id: move.id, call: { ...outcome, arguments: input() ?? {} } }
      : { kind: 'result', id: move.id, ...outcome, result: outcome.result ?? null };
  };
}

const valuesOfCall = (call: Partial<ToolCall>): unknown[] => [
  call.name,
  call.said,
  call.arguments,
  call.result,
  call.error,
];
const valuesOfContext = (context: ContextItem[]): unknown[] => context.flatMap(({ id, text }) => [id, text]);

/** Each value that was masked as a whole. */
export function valuesOfFragment({ input = [], output = [], question, answer, context = [] }: Fragment): unknown[] {
  const said = [...input, ...output].flatMap((move) =>
    'text' in move ? [move.text] : valuesOfCall(move.kind === 'call' ? move.call : move),
  );
  return [...said, question, answer, ...valuesOfContext(context)];
}

export function valuesOfContent(content: TraceContent): unknown[] {
  const said = [...content.earlier_turns, content].flatMap(({ input, tool_calls, output }) => [
    input,
    ...tool_calls.flatMap(valuesOfCall),
    output,
  ]);
  return [content.system, ...said, ...valuesOfContext(content.context)];
}

import { hashOf } from '../../domain/hash.ts';
import type { ToolCall } from '../../domain/interaction.ts';
import type { Fragment, Move } from '../../domain/trace.ts';
import { orInvalid } from '../invalid.ts';
import type { Step } from '../messages/step.ts';
import { plainJson } from '../structure.ts';
import { fromEpoch } from '../time.ts';
import { readToolCall } from '../tool-call.ts';
import { isAbsent, readContext, readText } from '../values.ts';
import { decoratedTool } from './conventions/decorated-tools.ts';
import { bodiesIn, filledIn, unreadAttribute } from './conventions/elsewhere.ts';
import { genAi } from './conventions/genai.ts';
import { genAiIndexed } from './conventions/genai-indexed.ts';
import { genAiEvent, MESSAGE_EVENT } from './conventions/genai-messages.ts';
import { openInference } from './conventions/openinference.ts';
import type { SpanContent, SpanReading } from './conventions/reading.ts';
import { vercel } from './conventions/vercel.ts';
import { DAMAGE } from './damage.ts';
import { failureOf, stopOf } from './failure.ts';
import { isIgnored, type LabelSettings, labelsOf } from './labels.ts';
import type { OtlpItem } from './request.ts';
import { type Attributes, attributesOf, objectsIn, plainValue } from './values.ts';

export type FragmentSettings = LabelSettings & { maxBytes: number };

/** Not yet masked. */
export interface OpenedItem {
  fragment: Fragment;
  subjectId?: string;
}

type Source = Record<string, unknown>;

/** The AI SDK's steps carry some `gen_ai` attributes too, so it is asked first. */
const CONVENTIONS = [vercel, openInference, decoratedTool, genAiIndexed, genAi];

/** It throws only if the span cannot be decoded. One whose content is unreadable comes back as damaged. */
export function openSpan(item: OtlpItem & { spanId: string }, settings: FragmentSettings): OpenedItem {
  const span = item.open();
  const bare = {
    spanId: item.spanId,
    parentId: item.parentId,
    isEntry: item.isEntry || undefined,
    start: timeOf(span.startTimeUnixNano),
    end: timeOf(span.endTimeUnixNano),
  };
  const attributes = attributesOf(span.attributes);
  const labelled = orInvalid(() => labelsOf(attributes, item.resource(), settings));
  if ('invalid' in labelled) return { fragment: { ...bare, damage: labelled.error } };
  const { subjectId, ...labels } = labelled;
  const content = isIgnored(attributes) ? { role: 'ignored' as const } : spanContent(span, attributes, settings);
  return { fragment: { ...bare, ...labels, ...content }, subjectId };
}

/** Nothing, for a log record that is not a model's message. */
export function openLog(item: OtlpItem, settings: FragmentSettings): OpenedItem | undefined {
  const record = item.open();
  const attributes = attributesOf(record.attributes);
  const name = record.eventName || attributes['event.name'];
  if (typeof name !== 'string' || !MESSAGE_EVENT.test(name)) return undefined;
  const time = timeOf(record.timeUnixNano) || timeOf(record.observedTimeUnixNano);
  const read = (): SpanContent =>
    name.startsWith('gen_ai.content.')
      ? bodiesIn(attributes)
      : genAiEvent({ name, attributes }, plainValue(record.body));
  const content = checked(() => contentOf(read()), settings);
  if (Number(record.droppedAttributesCount) > 0) content.damage = DAMAGE.dropped;
  return { fragment: { spanId: item.spanId ?? '', start: time, end: time, ...content } };
}

function checked(read: () => Partial<Fragment>, { maxBytes }: FragmentSettings): Partial<Fragment> {
  const content = orInvalid(read);
  if ('invalid' in content) return { damage: content.error };
  return Buffer.byteLength(JSON.stringify(content)) > maxBytes ? { damage: DAMAGE.largeSpan } : content;
}

function spanContent(span: Source, attributes: Attributes, settings: FragmentSettings): Partial<Fragment> {
  const events = objectsIn(span.events).map((event) => ({
    name: String(event.name),
    attributes: attributesOf(event.attributes),
  }));
  let reading: SpanReading | undefined;
  for (const convention of CONVENTIONS) reading ??= convention(attributes, events, span.name);
  const failure = failureOf(span.status, attributes, events);
  const aborted = failure && DAMAGE.aborted(failure.exception);
  if (!reading) return { aborted };
  const { role, model, inputTokens, outputTokens, content: read } = reading;

  const content = checked(() => {
    const found = read?.() ?? {};
    if (found.tool) return toolContent(found.tool, failure?.error);
    if (role !== 'model' && role !== 'agent') return contentOf(found);
    return contentOf(filledIn({ stop: stopOf(attributes), ...found }, attributes, events, role === 'model'));
  }, settings);
  if (role === 'model' && !content.input && !content.output) content.unread = unreadAttribute(attributes);
  if (failure && role && role !== 'tool') content.damage = DAMAGE.failed;
  // A long history that is sent as events loses its start, which is where the system prompt is.
  const lostEvents = Number(span.droppedEventsCount) > 0 && events.some(({ name }) => MESSAGE_EVENT.test(name));
  if ((lostEvents || Number(span.droppedAttributesCount) > 0) && (role || content.context))
    content.damage = DAMAGE.dropped;

  const count = (value: unknown): number | undefined => (Number.isFinite(Number(value)) ? Number(value) : undefined);
  return {
    role,
    ...content,
    aborted,
    model: typeof model === 'string' ? model : undefined,
    inputTokens: count(inputTokens),
    outputTokens: count(outputTokens),
  };
}

function toolContent({ id, name, ...used }: SpanContent['tool'] & {}, error: ToolCall['error']): Partial<Fragment> {
  return {
    output: [
      {
        kind: 'call',
        id: pairingId(id),
        call: readToolCall({ name: name || 'unknown', ...used, error: error ?? used.error }),
      },
    ],
    damage: used.arguments === undefined && used.result === undefined ? DAMAGE.bareTool : undefined,
  };
}

function contentOf({ input, output, stop, question, answer, answerTools, context }: SpanContent): Partial<Fragment> {
  const content = {
    input: movesOf(input),
    output: movesOf(output),
    stop: typeof stop === 'string' ? stop : undefined,
    question,
    answer: isAbsent(answer) ? undefined : readText(answer),
    answerTools,
    context: context === undefined ? undefined : readContext(context),
  };
  // Any text may be JSON that the masker and the graders descend into, so its depth is checked.
  plainJson([content.question, content.answer, content.context]);
  return content;
}

function movesOf(steps: Step[] | undefined): Move[] | undefined {
  if (!steps?.length) return undefined;
  return steps.map((step): Move => {
    if ('text' in step) return { kind: step.kind, text: plainJson(step.text) as string };
    if (step.kind === 'call') return { ...step, id: pairingId(step.id) };
    return { ...step, id: pairingId(step.id), name: typeof step.name === 'string' ? step.name : undefined };
  });
}

function pairingId(id: unknown): string | undefined {
  return id ? hashOf(String(id)).toString(36) : undefined;
}

/** Fractions of a millisecond are kept, since they order the spans. */
function timeOf(nanoseconds: unknown): number {
  const time = Number(String(nanoseconds)) / 1e6;
  return fromEpoch(time) === Math.round(time) ? time : 0;
}

import { hashOf } from '../../domain/hash.ts';
import { isObject } from '../../domain/json.ts';
import type { Fragment, Move } from '../../domain/trace.ts';
import { orInvalid } from '../invalid.ts';
import { stepsOf } from '../messages/read.ts';
import { fromEpoch } from '../time.ts';
import { readToolCall } from '../tool-call.ts';
import { readContext } from '../values.ts';
import { genAi } from './conventions/genai.ts';
import { genAiEvent, MESSAGE_EVENT } from './conventions/genai-events.ts';
import { genAiIndexed } from './conventions/genai-indexed.ts';
import { openInference } from './conventions/openinference.ts';
import type { SpanReading } from './conventions/reading.ts';
import { vercel } from './conventions/vercel.ts';
import { DAMAGE } from './damage.ts';
import { type LabelSettings, labelsOf } from './labels.ts';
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
const CONVENTIONS = [vercel, openInference, genAiIndexed, genAi];

/** It throws only if the span cannot be decoded. One whose content is unreadable comes back as damaged. */
export function openSpan(item: OtlpItem & { spanId: string }, settings: FragmentSettings): OpenedItem {
  const span = item.open();
  const bare = {
    spanId: item.spanId,
    parentId: item.parentId,
    start: timeOf(span.startTimeUnixNano),
    end: timeOf(span.endTimeUnixNano),
  };
  const attributes = attributesOf(span.attributes);
  const labelled = orInvalid(() => labelsOf(attributes, item.resource(), settings));
  if ('invalid' in labelled) return { fragment: { ...bare, damage: labelled.error } };
  const { subjectId, ...labels } = labelled;
  const content = checked(() => spanContent(span, attributes), settings);
  return { fragment: { ...bare, ...labels, ...content }, subjectId };
}

/** Nothing, for a log record that is not a model's message. */
export function openLog(item: OtlpItem, settings: FragmentSettings): OpenedItem | undefined {
  const record = item.open();
  const attributes = attributesOf(record.attributes);
  const name = record.eventName || attributes['event.name'];
  if (typeof name !== 'string' || !MESSAGE_EVENT.test(name)) return undefined;
  const time = timeOf(record.timeUnixNano) || timeOf(record.observedTimeUnixNano);
  const content = checked(() => contentOf(genAiEvent(name, attributes, plainValue(record.body))), settings);
  if (Number(record.droppedAttributesCount) > 0) content.damage = DAMAGE.dropped;
  return { fragment: { spanId: item.spanId ?? '', start: time, end: time, ...content } };
}

function checked(read: () => Partial<Fragment>, { maxBytes }: FragmentSettings): Partial<Fragment> {
  const content = orInvalid(read);
  if ('invalid' in content) return { damage: content.error };
  const isLarge = Buffer.byteLength(JSON.stringify(content)) > maxBytes;
  return isLarge ? { role: content.role, damage: DAMAGE.largeSpan } : content;
}

function spanContent(span: Source, attributes: Attributes): Partial<Fragment> {
  if (attributes['shadoweval.ignore'] ?? attributes['ai.telemetry.metadata.shadoweval.ignore'])
    return { role: 'ignored' };
  let reading: SpanReading | undefined;
  for (const convention of CONVENTIONS) reading ??= convention(attributes);
  if (!reading) return {};
  if (reading.role === 'model' && !reading.input?.length) {
    const events = objectsIn(span.events)
      .filter(({ name }) => MESSAGE_EVENT.test(String(name)))
      .map((event) => genAiEvent(String(event.name), attributesOf(event.attributes), undefined));
    reading.input = events.flatMap(({ input }) => input ?? []);
    if (!reading.output?.length) reading.output = events.flatMap(({ output }) => output ?? []);
  }

  const status = isObject(span.status) ? span.status : {};
  const failed = status.code === 2 || status.code === 'STATUS_CODE_ERROR' || 'error.type' in attributes;
  const content = contentOf(reading);
  if (reading.tool) {
    const { id, name, ...used } = reading.tool;
    const error = failed && (status.message || attributes['error.type'] || true);
    content.output = [
      { kind: 'call', id: pairingId(id), call: readToolCall({ name: name || 'unknown', ...used, error }) },
    ];
    if (used.arguments === undefined && used.result === undefined) content.damage = DAMAGE.noContent;
  } else if (failed && reading.role) content.damage = DAMAGE.failed;
  if (Number(span.droppedAttributesCount) > 0 && (reading.role || content.context)) content.damage = DAMAGE.dropped;
  return content;
}

function contentOf({
  role,
  input,
  output,
  question,
  context,
  model,
  inputTokens,
  outputTokens,
}: SpanReading): Partial<Fragment> {
  const count = (value: unknown): number | undefined => (Number.isFinite(Number(value)) ? Number(value) : undefined);
  return {
    role,
    input: movesOf(input),
    output: movesOf(output),
    question,
    context: context === undefined ? undefined : readContext(context),
    model: typeof model === 'string' ? model : undefined,
    inputTokens: count(inputTokens),
    outputTokens: count(outputTokens),
  };
}

function movesOf(messages: unknown[] | undefined): Move[] | undefined {
  if (!messages?.length) return undefined;
  return messages.flatMap(stepsOf).map((step): Move => {
    if (step.kind === 'call') return { ...step, id: pairingId(step.id) };
    if (step.kind !== 'result') return step;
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

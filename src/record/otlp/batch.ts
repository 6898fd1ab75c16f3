import { hashOf, positionOf } from '../../domain/hash.ts';
import type { Invalid } from '../invalid.ts';
import { type FragmentSettings, type OpenedItem, openLog, openSpan } from './fragment.ts';
import { type OtlpItem, readRequest, type Signal } from './request.ts';

/** A sampled span or message event. */
export interface Arrival extends OpenedItem {
  traceId: string;
  /** The same when it is sent again. */
  key: string;
}

export interface SpanBatch {
  arrivals: Arrival[];
  /** Spans and log records outside the sample. */
  unsampled: number;
  /** Of those, the roots and the spans whose parent is remote, by their trace's position. */
  unsampledTops: { position: number; isEntry: boolean }[];
  /** Log records that are not a model's messages. */
  unrelated: number;
  refused: Invalid[];
}

const BAD_ID: Invalid = {
  invalid: 'bad_id',
  error:
    'a span or a message event lacks a valid trace or span id; send 32 and 16 hex digits, and emit events inside a span',
};
const BAD_SPAN: Invalid = {
  invalid: 'bad_field',
  error: 'a span or a log record cannot be decoded; send valid OTLP, with values nested at most 64 deep',
};

/** Decodes one export request and samples it by trace id. It never throws. */
export function readBatch(bytes: Buffer, signal: Signal, settings: FragmentSettings & { rate: number }): SpanBatch {
  const batch: SpanBatch = { arrivals: [], unsampled: 0, unsampledTops: [], unrelated: 0, refused: [] };
  const items = readRequest(bytes, signal);
  if ('invalid' in items) return { ...batch, refused: [items] };
  const keyOf = eventKeys();

  const take = (item: OtlpItem): void => {
    const { traceId, spanId, parentId, isEntry } = item;
    const position = traceId ? positionOf(traceId) : -1;
    if (position >= settings.rate) {
      batch.unsampled++;
      if (item.signal === 'traces' && (parentId === '' || isEntry)) batch.unsampledTops.push({ position, isEntry });
    } else if (item.signal === 'logs') {
      const opened = openLog(item, settings);
      if (!opened) batch.unrelated++;
      else if (traceId && spanId) batch.arrivals.push({ traceId, key: keyOf(opened), ...opened });
      else batch.refused.push(BAD_ID);
    } else if (traceId && spanId && parentId !== undefined) {
      batch.arrivals.push({ traceId, key: spanId, ...openSpan({ ...item, spanId }, settings) });
    } else batch.refused.push(BAD_ID);
  };

  for (const item of items) {
    try {
      take(item);
    } catch {
      batch.refused.push(BAD_SPAN);
    }
  }
  return batch;
}

/** A log record has no id. It is known by its span, its time, a short hash, and its place among its equals: "yes", "yes". */
function eventKeys(): (opened: OpenedItem) => string {
  const seen = new Map<string, number>();
  return ({ fragment }) => {
    const key = `${fragment.spanId} ${fragment.start} ${hashOf(JSON.stringify(fragment)) >> 40n}`;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return `${key} ${seen.get(key)}`;
  };
}

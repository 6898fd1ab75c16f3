import { gradedMetrics } from '../../config/schema.ts';
import type { Delivery, Receipt } from '../../domain/delivery.ts';
import { Overloaded } from '../../domain/errors.ts';
import type { Masked } from '../../domain/masked.ts';
import { largestRate } from '../../domain/sample-rates.ts';
import { minuteOf } from '../../domain/time.ts';
import type { Fragment } from '../../domain/trace.ts';
import { TraceMasker } from '../../mask/trace.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import type { Arrival, SpanBatch } from '../../record/otlp/batch.ts';
import { LIVE, type WaitingTrace } from '../../store/spans.ts';
import type { Store } from '../../store/store.ts';

type MaskedArrival = Arrival & { fragment: Masked<Fragment> };

/** The OTLP deliveries of one batch: decoded, sampled and masked. */
export interface PreparedSpans {
  traces: Map<string, MaskedArrival[]>;
  unsampled: number;
  unsampledTops: SpanBatch['unsampledTops'];
  unrelated: number;
  rejected: Receipt['rejected'];
}

const maskers = new WeakMap<Store, TraceMasker>();

/** Admission and assembly share one, since it remembers the names that each waiting trace has shown. */
export function traceMaskerOf({ store, config }: Monitor): TraceMasker {
  const masker = maskers.get(store) ?? new TraceMasker(config.mask, `trace ${store.ledger.fact('subject_salt')}`);
  maskers.set(store, masker);
  return masker;
}

const isClosed = ({ spans, interactions, erasure }: Store, traceId: string): boolean =>
  spans.isClosed(traceId) ||
  interactions.has(traceId) ||
  erasure.hasTombstone({ requestId: traceId, conversationId: null, subjectHash: null }, 0);

/** Reads the OTLP deliveries among a batch. Whatever can go wrong with a span goes wrong here, before any transaction. */
export async function prepareSpans(monitor: Monitor, deliveries: readonly Delivery[]): Promise<PreparedSpans> {
  // Loaded only when it is used, as protobufjs is slow to load.
  const { readBatch } = await import('../../record/otlp/batch.ts');
  const { config } = monitor;
  const settings = {
    rate: largestRate(config.sample, Object.values(config.graders)),
    attributes: config.otlp.attributes,
    gradedMetrics: gradedMetrics(config),
    maxBytes: config.limits.record,
  };
  const prepared: PreparedSpans = { traces: new Map(), unsampled: 0, unsampledTops: [], unrelated: 0, rejected: [] };
  const traces = new Map<string, Arrival[]>();
  for (const [index, delivery] of deliveries.entries()) {
    if (!('otlp' in delivery)) continue;
    const batch = readBatch(delivery.otlp, delivery.signal, settings);
    for (const count of ['unsampled', 'unrelated'] as const) prepared[count] += batch[count];
    for (const top of batch.unsampledTops) prepared.unsampledTops.push(top);
    for (const { invalid, error } of batch.refused)
      prepared.rejected.push({ index, place: delivery.place, code: invalid, error });
    for (const arrival of batch.arrivals) traces.getOrInsert(arrival.traceId, []).push(arrival);
  }
  for (const [traceId, arrivals] of traces) {
    const isLate = isClosed(monitor.store, traceId);
    // Of a late span it matters only whether it is the root.
    const fragments = arrivals.map(({ fragment }) => {
      const { spanId, parentId, isEntry } = fragment;
      return isLate ? { spanId, parentId, isEntry, start: 0, end: 0 } : fragment;
    });
    const masked = traceMaskerOf(monitor).mask(traceId, fragments);
    prepared.traces.set(
      traceId,
      masked.map((fragment, at) => ({ ...(arrivals[at] as Arrival), fragment })),
    );
  }
  return prepared;
}

/** Throws if these spans would open a trace when too much is waiting. Those that finish one are taken. */
export function requireRoom({ store, config: { otlp } }: Monitor, { traces }: PreparedSpans): void {
  const isFull =
    store.ledger.total('waiting_traces', 'live') >= otlp.max_waiting ||
    store.ledger.total('waiting_bytes', 'live') >= otlp.max_waiting_size;
  if (isFull && [...traces.keys()].some((traceId) => !store.spans.trace(traceId) && !isClosed(store, traceId))) {
    throw new Overloaded(
      'Too many traces await assembly (otlp.max_waiting, otlp.max_waiting_size). Send these again later.',
    );
  }
}

const SLOTS = 2 ** 16;
const counted = new WeakMap<Store, Float64Array>();

/**
 * A trace that is sampled out is counted by its root. Behind a gateway it has none, and may have a span with a remote
 * parent in each service, so the latest traces are remembered by their position, which is negative if no root was seen.
 */
function countUnsampled(store: Store, tops: PreparedSpans['unsampledTops']): number {
  if (tops.length === 0) return 0;
  const slots = counted.getOrInsertComputed(store, () => new Float64Array(SLOTS));
  return tops.filter(({ position, isEntry }) => {
    const slot = Math.floor(position * SLOTS);
    const isCounted = slots[slot] === -position || (isEntry && slots[slot] === position);
    if (!isCounted) slots[slot] = isEntry ? -position : position;
    return !isCounted;
  }).length;
}

const mayBeRoot = ({ parentId, isEntry }: Fragment): boolean => parentId === '' || isEntry === true;

/** Stores spans in the caller's transaction. A trace that is not held is counted by its root, the one span that it has once. */
export function holdSpans(monitor: Monitor, prepared: PreparedSpans, reader: string): Receipt {
  const { store } = monitor;
  const fates = {
    held: 0,
    repeated: 0,
    late: 0,
    over_limit: 0,
    sampled_out: prepared.unsampled,
    unrelated: prepared.unrelated,
  };
  let duplicate = 0;
  for (const [traceId, arrivals] of prepared.traces) {
    if (isClosed(store, traceId)) {
      fates.late += arrivals.length;
      const roots = arrivals.filter(({ fragment }) => fragment.parentId === '').length;
      duplicate += roots || Number(arrivals.some(({ fragment }) => fragment.isEntry));
    } else for (const fate of holdTrace(monitor, traceId, arrivals, reader)) fates[fate]++;
  }
  for (const [fate, count] of Object.entries(fates)) store.ledger.add('spans', count, fate);
  return {
    stored: 0,
    sampled_out: countUnsampled(store, prepared.unsampledTops),
    duplicate,
    rejected: prepared.rejected,
  };
}

function holdTrace(
  { store, clock, config: { otlp } }: Monitor,
  traceId: string,
  arrivals: MaskedArrival[],
  reader: string,
): ('held' | 'repeated' | 'over_limit')[] {
  const now = clock();
  const before = store.spans.trace(traceId);
  const empty = { minute: 0, rooted: 0, spans: 0, bytes: 0, overflowed: 0, subjectHash: null };
  const trace: WaitingTrace = { traceId, reader, arrivedAt: now, dueAt: now + otlp.timeout, ...empty, ...before };
  // A `replay` takes over what an interrupted one left.
  if (trace.reader !== LIVE && reader !== LIVE) trace.reader = reader;

  const fates = arrivals.map(({ key, fragment, subjectId }) => {
    if (store.spans.has(traceId, key)) return 'repeated';
    if (mayBeRoot(fragment) && !trace.rooted) Object.assign(trace, { rooted: 1, dueAt: now + otlp.quiet });
    if (trace.spans >= otlp.max_spans || trace.bytes >= otlp.max_trace_size) {
      trace.overflowed = 1;
      return 'over_limit';
    }
    trace.spans++;
    trace.bytes += store.spans.add(traceId, key, fragment);
    trace.minute = Math.max(trace.minute, minuteOf(fragment.end || now));
    if (subjectId !== undefined) trace.subjectHash = store.interactions.subjectHash(subjectId);
    if (trace.rooted) trace.dueAt = now + otlp.quiet;
    return 'held';
  });
  store.spans.save(trace, before);
  return fates;
}

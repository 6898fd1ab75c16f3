import { setImmediate } from 'node:timers/promises';
import type { Admit, Delivery, Receipt } from '../../domain/delivery.ts';
import { Overloaded } from '../../domain/errors.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { LIVE } from '../../store/spans.ts';
import { FULL_AT } from '../retain.ts';
import { storePrepared } from './commit.ts';
import { createPrepare, type PreparedBatch } from './prepare.ts';
import { type PreparedSpans, prepareSpans, requireRoom } from './spans.ts';

export interface AdmitOptions {
  /** A file's records have no true arrival time, so their own times stand, and their sender can be made to wait. */
  source: 'live' | 'file';
  /** For files: the name under which their traces wait for `Assembly`. */
  reader?: string;
  /** Called after each commit, with the event minutes that it stored. */
  onStored?: (minutes: number[]) => void;
}

/** The judge's backlog is no reason to refuse a record, since grading gives that up to make room. */
function isQueueFull({ store, config, graders }: Monitor): boolean {
  const { queue } = config.limits;
  if (store.ledger.total('pending') < queue) return false;
  const oldest = graders.map(({ kind, name }) =>
    kind === 'code' ? store.queue.oldestUnfinished(name)?.id : undefined,
  );
  return oldest.some((id) => id !== undefined && store.interactions.lastId() - id + 1 >= queue);
}

/** One transaction. A file has no sender to acknowledge, so `replay` waits for the disk once, at its end. */
function commit(
  monitor: Monitor,
  batches: PreparedBatch[],
  { source, reader = source, onStored }: AdmitOptions,
): Receipt[] {
  const { store, config, clock } = monitor;
  if (!store.file.isInPlace())
    throw new Overloaded('The database file was moved or deleted while in use. Put it back, and send these again.');
  const { receipts, minutes } = store[source === 'live' ? 'write' : 'writeUnsynced'](() => {
    if (source === 'live' && isQueueFull(monitor)) {
      throw new Overloaded(`${config.limits.queue} records await grading (limits.queue). Send these again later.`);
    }
    if (store.file.used() >= FULL_AT * config.retention.max_size) {
      throw new Overloaded(
        'The database is at 90% of retention.max_size, with nothing that may be deleted yet. Raise it, or send these again later.',
      );
    }
    store.ledger.setFact('last_received_at', clock());
    return storePrepared(monitor, batches, source === 'live' ? LIVE : reader);
  });
  const [rejection] = receipts.flatMap(({ rejected }) => rejected);
  if (rejection)
    monitor.log.warn({ place: rejection.place, code: rejection.code }, 'a record is invalid; `status` has the remedy');
  if (minutes.length > 0) onStored?.(minutes);
  return receipts;
}

/** Batches that arrive in one turn of the event loop share a commit, and so one wait for the disk. */
export function createAdmit(monitor: Monitor, options: AdmitOptions): Admit {
  const prepare = createPrepare(monitor.reader, monitor.config);
  let group: { batches: PreparedBatch[]; receipts: Promise<Receipt[]> } | undefined;

  const prepareWithSpans = async (
    deliveries: readonly Delivery[],
  ): Promise<PreparedBatch & { spans: PreparedSpans }> => {
    const spans = await prepareSpans(monitor, deliveries);
    if (options.source === 'live') requireRoom(monitor, spans);
    const records = [...deliveries.entries()].filter(([, delivery]) => !('otlp' in delivery));
    const prepared = prepare(
      records.map(([, delivery]) => delivery),
      monitor.clock(),
    );
    for (const each of [...prepared.rejected, ...prepared.sampled]) each.index = records[each.index]?.[0] ?? 0;
    return { ...prepared, spans };
  };

  return async (deliveries) => {
    const hasSpans = deliveries.some((delivery) => 'otlp' in delivery);
    const prepared = hasSpans ? await prepareWithSpans(deliveries) : prepare(deliveries, monitor.clock());
    if (!group) {
      const batches: PreparedBatch[] = [];
      const receipts = setImmediate().then(() => {
        group = undefined;
        return commit(monitor, batches, options);
      });
      group = { batches, receipts };
    }
    const at = group.batches.push(prepared) - 1;
    return (await group.receipts)[at] as Receipt;
  };
}

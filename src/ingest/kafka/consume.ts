import { setImmediate as nextTurn } from 'node:timers/promises';
import type { EachBatchPayload } from 'kafkajs';
import type { KafkaSettings } from '../../config/kafka.ts';
import type { Admit, Delivery } from '../../domain/delivery.ts';
import { Overloaded } from '../../domain/errors.ts';
import { isObject } from '../../domain/json.ts';
import type { Log } from '../../domain/log.ts';
import { SECOND } from '../../domain/time.ts';
import { openClient, RETRY } from './client.ts';
import { portionsOf } from './deliveries.ts';
import { type PartitionOffsets, readOffsets } from './offsets.ts';
import { backOff, unlessAborted } from './waiting.ts';

const HEARTBEAT_INTERVAL = 3 * SECOND;

export interface Reader {
  settings: KafkaSettings;
  admit: Admit;
  log: Log;
}

/** An unforeseen error's message might quote a record, so only its code is told. */
function causeOf(error: unknown): unknown {
  if (error instanceof Overloaded) return error.message;
  return isObject(error) ? (error.code ?? error.name) : 'unknown';
}

/** Resolves to false if it was stopped before the deliveries were admitted. */
async function admitPatiently(
  { admit, log }: Reader,
  deliveries: Delivery[],
  heartbeat: () => Promise<void>,
  signal: AbortSignal,
): Promise<boolean> {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      await admit(deliveries);
      return true;
    } catch (error) {
      if (failures % 20 === 0) {
        log.warn({ place: deliveries[0]?.place, cause: causeOf(error) }, 'kafka: cannot store records; will try again');
      }
    }
    await backOff(failures, HEARTBEAT_INTERVAL, signal);
    await heartbeat();
  }
  return false;
}

/** kafkajs commits the resolved offsets when this returns or throws, and fetches the rest again. */
async function admitBatch(reader: Reader, payload: EachBatchPayload, signal: AbortSignal): Promise<void> {
  for (const { deliveries, lastOffset } of portionsOf(payload.batch)) {
    if (payload.isStale() || !(await admitPatiently(reader, deliveries, payload.heartbeat, signal))) return;
    payload.resolveOffset(lastOffset);
    await payload.heartbeat();
    await nextTurn();
  }
}

/**
 * What `from_beginning: false` passes over: topics that the group has never read. kafkajs's own option would also pass
 * over whatever reached a quiet or a new partition while we were down, or was left after retention overtook us.
 */
function toPassOver(offsets: PartitionOffsets[], settings: KafkaSettings): PartitionOffsets[] {
  const begun = new Set(offsets.filter(({ committed }) => committed).map(({ topic }) => topic));
  return settings.from_beginning ? [] : offsets.filter(({ topic }) => !begun.has(topic));
}

/** One consumer's life. It rejects when the consumer crashes or `stop` is raised, with no `admit` left running. */
export async function consume(reader: Reader, stop: AbortSignal, onFetch: () => void): Promise<never> {
  const { settings, log } = reader;
  const { kafka, close } = openClient(settings, log);
  const admin = kafka.admin();
  const consumer = kafka.consumer({
    groupId: settings.group,
    allowAutoTopicCreation: false,
    heartbeatInterval: HEARTBEAT_INTERVAL,
    sessionTimeout: 5 * HEARTBEAT_INTERVAL,
    maxWaitTimeInMs: SECOND,
    metadataMaxAge: 30 * SECOND,
    // kafkajs restarts after some crashes only; our caller does after all of them.
    retry: { ...RETRY, restartOnFailure: async () => false },
  });
  const end = new AbortController();
  const { signal } = end;
  let admitting: Promise<void> | undefined;
  consumer.on(consumer.events.CRASH, ({ payload }) => end.abort(payload.error));
  consumer.on(consumer.events.FETCH, () => signal.aborted || onFetch());

  async function run(): Promise<never> {
    const offsets = await readOffsets(admin, settings).finally(() => admin.disconnect());
    await consumer.connect();
    await consumer.subscribe({ topics: settings.topics, fromBeginning: true });
    signal.throwIfAborted();
    await consumer.run({
      eachBatchAutoResolve: false,
      // Without a threshold, a fetch that holds only transaction markers or aborted records is never committed.
      autoCommitThreshold: 1,
      eachBatch: (payload) => (admitting = admitBatch(reader, payload, signal)),
    });
    signal.throwIfAborted();
    for (const { topic, partition, end } of toPassOver(offsets, settings)) {
      consumer.seek({ topic, partition, offset: String(end) });
    }
    return new Promise(() => {});
  }

  try {
    return await unlessAborted(unlessAborted(run(), signal), stop);
  } finally {
    end.abort();
    await close(consumer);
    await admitting?.catch(() => {});
  }
}

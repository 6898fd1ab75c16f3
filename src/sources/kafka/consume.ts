import { setImmediate as nextTurn } from 'node:timers/promises';
import type { EachBatchPayload } from 'kafkajs';
import { type KafkaSettings, topicsRead } from '../../config/kafka.ts';
import { backOff, unlessAborted } from '../../domain/async.ts';
import type { Admit } from '../../domain/delivery.ts';
import { Overloaded } from '../../domain/errors.ts';
import { isObject } from '../../domain/json.ts';
import type { Log } from '../../domain/log.ts';
import { SECOND } from '../../domain/time.ts';
import type { Masker } from '../../mask/masker.ts';
import { openClient, RETRY } from './client.ts';
import { deadLettersOf, postDeadLetters } from './dead-letters.ts';
import { type Portion, portionsOf } from './deliveries.ts';
import { type PartitionOffsets, readOffsets } from './offsets.ts';
import { TopicWriter } from './writer.ts';

const heartbeatInterval = ({ session_timeout }: KafkaSettings): number => Math.min(session_timeout / 5, 3 * SECOND);

export interface Reader {
  settings: KafkaSettings;
  admit: Admit;
  /** For dead letters. */
  masker: Masker;
  log: Log;
  /** Told the sampling rate of each forwarder that announces itself. */
  onForwarder?: (rate: number) => void;
}

/** One fetched batch being read. */
interface Reading extends Reader {
  payload: EachBatchPayload;
  deadLetters?: TopicWriter;
  signal: AbortSignal;
}

/** An unforeseen error's message might quote a record, so only its code is told. */
function causeOf(error: unknown): unknown {
  if (error instanceof Overloaded) return error.message;
  return isObject(error) ? (error.code ?? error.name) : 'unknown';
}

/** Tries until it works, and stays in the group meanwhile. Resolves to nothing if it was stopped first. */
async function retrying<T>(
  { settings, log, payload, signal }: Reading,
  { place, what }: { place?: string; what: string },
  work: () => T | Promise<T>,
): Promise<{ result: T } | undefined> {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      return { result: await work() };
    } catch (error) {
      if (failures % 20 === 0) log.warn({ place, cause: causeOf(error) }, `kafka: cannot ${what}; will try again`);
    }
    await backOff(failures, heartbeatInterval(settings), signal);
    await payload.heartbeat();
  }
  return undefined;
}

/** Resolves to whether the portion is done with. The steps are retried apart, so that nothing is counted twice. */
async function takePortion(reading: Reading, portion: Portion): Promise<boolean> {
  const { admit, masker, payload, deadLetters, onForwarder } = reading;
  const { deliveries, announcedRates } = portion;
  const place = deliveries[0]?.place;
  const admitted = await retrying(reading, { place, what: 'store records' }, async () => {
    for (const rate of new Set(announcedRates)) onForwarder?.(rate);
    return deliveries.length > 0 ? (await admit(deliveries)).rejected : [];
  });
  if (!admitted) return false;
  if (!deadLetters || admitted.result.length === 0) return true;
  const posted = await retrying(reading, { place, what: 'write dead letters' }, () =>
    postDeadLetters(deadLetters, deadLettersOf(payload.batch, portion, admitted.result, masker)),
  );
  return posted !== undefined;
}

/** kafkajs commits the resolved offsets when this returns or throws, and fetches the rest again. */
async function admitBatch(reading: Reading): Promise<void> {
  const { payload, settings } = reading;
  for (const portion of portionsOf(payload.batch, settings)) {
    if (payload.isStale() || !(await takePortion(reading, portion))) return;
    payload.resolveOffset(portion.lastOffset);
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
    heartbeatInterval: heartbeatInterval(settings),
    sessionTimeout: settings.session_timeout,
    maxWaitTimeInMs: Math.min(heartbeatInterval(settings), SECOND),
    metadataMaxAge: 30 * SECOND,
    // kafkajs restarts after some crashes only; our caller does after all of them.
    retry: { ...RETRY, restartOnFailure: async () => false },
  });
  const letterTopic = settings.dead_letter_topic;
  const deadLetters = letterTopic === undefined ? undefined : new TopicWriter(settings, letterTopic, log);
  const end = new AbortController();
  const { signal } = end;
  let admitting: Promise<void> | undefined;
  consumer.on(consumer.events.CRASH, ({ payload }) => end.abort(payload.error));
  consumer.on(consumer.events.FETCH, () => signal.aborted || onFetch());

  async function run(): Promise<never> {
    const offsets = await readOffsets(admin, settings).finally(() => admin.disconnect());
    await consumer.connect();
    await consumer.subscribe({ topics: topicsRead(settings), fromBeginning: true });
    signal.throwIfAborted();
    await consumer.run({
      eachBatchAutoResolve: false,
      // Without a threshold, a fetch that holds only transaction markers or aborted records is never committed.
      autoCommitThreshold: 1,
      eachBatch: (payload) => (admitting = admitBatch({ ...reader, payload, deadLetters, signal })),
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
    await deadLetters?.close();
    await admitting?.catch(() => {});
  }
}

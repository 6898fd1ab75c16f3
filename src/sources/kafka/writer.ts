import kafkajs, { type Producer } from 'kafkajs';
import type { KafkaSettings } from '../../config/kafka.ts';
import { inTime } from '../../domain/async.ts';
import { Overloaded } from '../../domain/errors.ts';
import type { Log } from '../../domain/log.ts';
import { SECOND } from '../../domain/time.ts';
import { type Client, openClient } from './client.ts';
import { explainFailure, protocolError } from './failure.ts';

const PATIENCE = 8 * SECOND;
const ALL_REPLICAS = -1;
/** Half of what a broker takes in one batch by default. */
const BATCH_BYTES = 2 ** 19;

export interface Outgoing {
  key?: string;
  value: string | null;
  headers: Record<string, string>;
}

interface Line {
  client: Client;
  producer: Producer;
  connected: Promise<void>;
}

function* batchesOf<T extends Outgoing>(records: readonly T[]): Generator<T[]> {
  let batch: T[] = [];
  let bytes = 0;
  for (const record of records) {
    batch.push(record);
    bytes += Buffer.byteLength(record.value ?? '');
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}

/** Writes to one topic. It connects when first used, and afresh after any failure. */
export class TopicWriter {
  #line?: Line;
  #closed = false;

  constructor(
    private readonly settings: KafkaSettings,
    private readonly topic: string,
    private readonly log: Log,
  ) {}

  /**
   * Resolves once every in-sync replica has the records, to those that are too large for the topic. If it rejects,
   * some may have been written all the same.
   */
  async write<T extends Outgoing>(records: readonly T[]): Promise<T[]> {
    const tooLarge: T[] = [];
    for (const batch of batchesOf(records)) tooLarge.push(...(await this.#send(batch)));
    return tooLarge;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#line?.client.close(this.#line.producer);
  }

  #connect(): Line {
    const client = openClient(this.settings, this.log);
    const createPartitioner = kafkajs.Partitioners.DefaultPartitioner;
    const producer = client.kafka.producer({ allowAutoTopicCreation: false, createPartitioner });
    return { client, producer, connected: producer.connect() };
  }

  async #send<T extends Outgoing>(messages: T[]): Promise<T[]> {
    if (this.#closed) throw new Overloaded('This process is stopping. Send these again.');
    let line: Line | undefined;
    const request = { topic: this.topic, messages, acks: ALL_REPLICAS, compression: kafkajs.CompressionTypes.GZIP };
    try {
      line = this.#line ??= this.#connect();
      const { connected, producer } = line;
      const sent = connected.then(() => producer.send(request));
      await inTime(sent, PATIENCE);
      return [];
    } catch (error) {
      if (protocolError(error) === 'MESSAGE_TOO_LARGE') {
        if (messages.length === 1) return messages;
        const half = messages.length >> 1;
        return [...(await this.#send(messages.slice(0, half))), ...(await this.#send(messages.slice(half)))];
      }
      if (line && this.#line === line) {
        this.#line = undefined;
        void line.client.close(line.producer);
      }
      throw new Overloaded(`Cannot write to "${this.topic}": ${this.#explain(error)}`);
    }
  }

  #explain(error: unknown): string {
    const cause = protocolError(error);
    if (cause === 'UNKNOWN_TOPIC_OR_PARTITION') return 'there is no such topic. Create it, or correct the name.';
    if (cause === 'TOPIC_AUTHORIZATION_FAILED') return 'it is forbidden. Allow this user to write and describe it.';
    return explainFailure(error, this.settings);
  }
}

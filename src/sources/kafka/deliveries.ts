import type { Batch, KafkaMessage } from 'kafkajs';
import type { KafkaSettings } from '../../config/kafka.ts';
import type { Delivery } from '../../domain/delivery.ts';
import { OPENING_BRACE, utf8 } from '../../domain/text.ts';

const MAX_RECORDS = 1000;
const MAX_BYTES = 2 * 2 ** 20;

/** Schema Registry's prefix by its first byte: then comes a 4-byte id, or a 16-byte GUID. No JSON starts so. */
const PREFIX_LENGTHS = [5, 17];

/** A forwarder's sampling rate. On a record with no value, it is the forwarder announcing itself. */
export const RATE_HEADER = 'shadoweval-rate';

export const IDS_HEADER = 'shadoweval-ids';

export interface Portion {
  deliveries: Delivery[];
  /** Each delivery's offset. */
  offsets: string[];
  announcedRates: number[];
  lastOffset: string;
}

/** A header may be repeated. As in Java's client, the last one counts. */
function headerOf({ headers }: KafkaMessage, name: string): Buffer | undefined {
  const header = headers?.[name];
  const last = Array.isArray(header) ? header.at(-1) : header;
  return Buffer.isBuffer(last) ? last : undefined;
}

function rateOf(message: KafkaMessage): number | undefined {
  const header = headerOf(message, RATE_HEADER);
  const rate = header?.length ? Number(header.toString()) : Number.NaN;
  return rate >= 0 && rate <= 1 ? rate : undefined;
}

function deliveryOf({ topic, partition }: Batch, message: KafkaMessage, settings: KafkaSettings): Delivery {
  const { offset, timestamp, key, value } = message;
  const place = `${topic}[${partition}] offset ${offset}`;
  if (value === null) return { place, problem: 'the record has no value (a tombstone). Send the interaction as JSON.' };
  const sentAt = Number(timestamp) > 0 ? Number(timestamp) : undefined;
  if (settings.otlp.traces.includes(topic)) return { place, sentAt, otlp: value, signal: 'traces' };
  if (settings.otlp.logs.includes(topic)) return { place, sentAt, otlp: value, signal: 'logs' };

  const bytes = value.subarray(PREFIX_LENGTHS[value[0] ?? -1] ?? 0);
  const forwardedRate = rateOf(message);
  const from = settings.request_id;
  const id = from === 'key' ? key : from && headerOf(message, from.header);
  if (id?.length) {
    const requestId = utf8(id);
    // A number or a UUID in binary may happen to be valid UTF-8.
    if (requestId !== undefined && !/\p{Cc}/u.test(requestId))
      return { place, sentAt, forwardedRate, requestId, bytes };
    return { place, problem: 'the request id is not text. Send it as a UTF-8 string, or remove kafka.request_id.' };
  }
  const sealedIds = headerOf(message, IDS_HEADER)?.toString();
  if (bytes[0] === OPENING_BRACE) return { place, sentAt, forwardedRate, sealedIds, bytes };
  const text = utf8(bytes);
  if (text === undefined) return { place, problem: 'the value is not UTF-8 text. Send JSON, not Avro or Protobuf.' };
  return { place, sentAt, forwardedRate, text };
}

/** Cuts a fetched batch into portions small enough that admitting one does not hold up the event loop. */
export function* portionsOf(batch: Batch, settings: KafkaSettings): Generator<Portion> {
  const empty = (): Omit<Portion, 'lastOffset'> => ({ deliveries: [], offsets: [], announcedRates: [] });
  let portion = empty();
  let bytes = 0;
  for (const message of batch.messages) {
    const announced = message.value === null ? rateOf(message) : undefined;
    if (announced === undefined) {
      portion.deliveries.push(deliveryOf(batch, message, settings));
      portion.offsets.push(message.offset);
    } else portion.announcedRates.push(announced);
    bytes += message.value?.length ?? 0;
    if (portion.deliveries.length >= MAX_RECORDS || bytes >= MAX_BYTES || message === batch.messages.at(-1)) {
      yield { ...portion, lastOffset: message.offset };
      portion = empty();
      bytes = 0;
    }
  }
}

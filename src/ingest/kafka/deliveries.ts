import { isUtf8 } from 'node:buffer';
import type { Batch, KafkaMessage } from 'kafkajs';
import type { Delivery } from '../../domain/delivery.ts';

const MAX_RECORDS = 500;
const MAX_BYTES = 2 ** 20;

/** Schema Registry's prefix by its first byte: then comes a 4-byte id, or a 16-byte GUID. No JSON starts so. */
const PREFIX_LENGTHS = [5, 17];

function deliveryOf({ topic, partition }: Batch, { offset, timestamp, value }: KafkaMessage): Delivery {
  const place = `${topic}[${partition}] offset ${offset}`;
  if (value === null) return { place, problem: 'the record has no value (a tombstone). Send the interaction as JSON.' };
  const body = value.subarray(PREFIX_LENGTHS[value[0] ?? -1] ?? 0);
  if (!isUtf8(body)) return { place, problem: 'the value is not UTF-8 text. Send JSON, not Avro or Protobuf.' };
  return { place, sentAt: Number(timestamp) > 0 ? Number(timestamp) : undefined, text: body.toString() };
}

/** Cuts a fetched batch into portions small enough that admitting one does not hold up the event loop. */
export function* portionsOf(batch: Batch): Generator<{ deliveries: Delivery[]; lastOffset: string }> {
  let deliveries: Delivery[] = [];
  let bytes = 0;
  for (const message of batch.messages) {
    deliveries.push(deliveryOf(batch, message));
    bytes += message.value?.length ?? 0;
    if (deliveries.length >= MAX_RECORDS || bytes >= MAX_BYTES || message === batch.messages.at(-1)) {
      yield { deliveries, lastOffset: message.offset };
      deliveries = [];
      bytes = 0;
    }
  }
}

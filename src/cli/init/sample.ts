import { configSchema } from '../../config/schema.ts';
import type { Delivery } from '../../domain/delivery.ts';
import { UsageError } from '../../domain/errors.ts';
import { isObject, parseIfJson } from '../../domain/json.ts';
import { readDeliveries } from '../../sources/files/read.ts';

export interface FileSample {
  name: string;
  deliveries: Delivery[];
  /** The deliveries that are JSON objects or rows, under the user's own names. */
  records: Record<string, unknown>[];
  isOtlp: boolean;
  isWhole: boolean;
}

const MAX_RECORDS = 5000;
const MAX_CHARACTERS = 32 * 2 ** 20;

function contentOf(delivery: Delivery): unknown {
  if ('row' in delivery) return delivery.row;
  if ('value' in delivery) return delivery.value;
  if ('bytes' in delivery) return parseIfJson(delivery.bytes.toString());
  return 'text' in delivery ? parseIfJson(delivery.text) : undefined;
}

function sizeOf(delivery: Delivery): number {
  if ('otlp' in delivery) return delivery.otlp.length;
  return 'text' in delivery ? delivery.text.length : (JSON.stringify(contentOf(delivery))?.length ?? 0);
}

/** The head of a file, however long the file is. */
export async function readSample(path: string): Promise<FileSample> {
  const name = path === '-' ? 'standard input' : path;
  const maxBytes = configSchema.shape.limits.parse({}).record;
  const deliveries: Delivery[] = [];
  let characters = 0;
  let isWhole = true;
  for await (const batch of readDeliveries(path, { maxBytes })) {
    for (const delivery of batch) {
      isWhole = deliveries.length < MAX_RECORDS && characters < MAX_CHARACTERS;
      if (!isWhole) break;
      deliveries.push(delivery);
      characters += sizeOf(delivery);
    }
    if (!isWhole) break;
  }
  const records = deliveries.map(contentOf).filter(isObject);
  const isOtlp = deliveries.some((delivery) => 'otlp' in delivery);
  if (records.length === 0 && !isOtlp) {
    const [first] = deliveries;
    const cause = first && 'problem' in first ? ` ${first.place}: ${first.problem}` : ': no record was found';
    throw new UsageError(`${name}${cause}. A sample is JSON Lines, a JSON array of objects, or CSV with a header.`);
  }
  return { name, deliveries, records, isOtlp, isWhole };
}

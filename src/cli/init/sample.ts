import { configSchema } from '../../config/schema.ts';
import type { Delivery } from '../../domain/delivery.ts';
import { UsageError } from '../../domain/errors.ts';
import { isObject, parseIfJson } from '../../domain/json.ts';
import { exportedRecord, otherExport } from '../../record/exports/known.ts';
import { orInvalid } from '../../record/invalid.ts';
import { readDeliveries } from '../../sources/files/read.ts';

export interface FileSample {
  name: string;
  deliveries: Delivery[];
  /** The deliveries that are JSON objects or rows, under the user's own names. */
  records: Record<string, unknown>[];
  /** The tool whose export it is, if we read that as it is. The records then have our names too, and no text. */
  exportOf?: string;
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

const EXPORTED_TEXT = /^(inputs?|outputs?|context|observations|child_runs|events|serialized|scores)($|[._])/;

/** The rows that are replies, with only what a label might be found in. */
function asExport(records: Record<string, unknown>[]): Pick<FileSample, 'exportOf' | 'records'> | undefined {
  const rows = records.flatMap((record) => {
    const row = orInvalid(() => exportedRecord(record));
    return row && 'tool' in row ? [{ ...row, cells: { ...record, ...row.fields } }] : [];
  });
  if (!rows[0] || rows.length <= records.length / 2) return undefined;
  const withoutText = (cells: object): Record<string, unknown> =>
    Object.fromEntries(
      Object.entries(cells)
        .filter(([key]) => !EXPORTED_TEXT.test(key))
        .map(([key, cell]) => [key, key === 'trace' && isObject(cell) ? withoutText(cell) : cell]),
    );
  const replies = rows.filter(({ notAReply }) => !notAReply);
  return {
    exportOf: rows[0].tool,
    records: (replies.length > 0 ? replies : rows).map(({ cells }) => withoutText(cells)),
  };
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
    if (first && 'problem' in first && first.code) throw new UsageError(`${name} ${first.place}: ${first.problem}.`);
    const cause = first && 'problem' in first ? ` ${first.place}: ${first.problem}` : ': no record was found';
    throw new UsageError(`${name}${cause}. A sample is JSON Lines, a JSON array of objects, or CSV with a header.`);
  }
  const other = records[0] && !('request_id' in records[0]) && otherExport(JSON.stringify(records[0]));
  const exported = asExport(records);
  if (other && !exported) throw new UsageError(`${name}: ${other}.`);
  return { name, deliveries, records, isOtlp, isWhole, ...exported };
}

import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Delivery } from '../../domain/delivery.ts';
import { unreadable } from '../../domain/text.ts';
import { otherExport, splitAdvice } from '../../record/exports/known.ts';
import { type Chunks, peek, plainBytes } from './bytes.ts';
import { readJsonLines } from './json-lines.ts';

/** One request, an array of them, or one a line. Tempo calls the list `batches`, or wraps the request in `trace`. */
const OTLP_JSON =
  /^(?:\[\s*)?\{\s*(?:(?:"metrics"\s*:\s*\{[^{}]*\}\s*,\s*)?(?:"trace"\s*:\s*\{\s*)?"resource(?:Spans|Logs)"\s*:|"batches"\s*:\s*\[\s*\{\s*"(?:resource"\s*:\s*\{|(?:scope|instrumentationLibrary)Spans"))/;

/** A request holds many traces, so the limit on a record is not its limit. This is the one that OTLP suggests. */
const MAX_REQUEST_BYTES = 64 * 2 ** 20;

/** In JSON a request names its own signal, so a file may mix traces and logs. */
async function* asOtlp(batches: AsyncIterable<Delivery[]>): AsyncIterable<Delivery[]> {
  for await (const batch of batches) {
    yield batch.map((item) =>
      'text' in item ? { place: item.place, otlp: Buffer.from(item.text), signal: 'traces' } : item,
    );
  }
}

export { readText } from '../../domain/text.ts';

export interface ReadOptions {
  /** The limit on one record. */
  maxBytes: number;
  /** Whether JSON Lines may come as `bytes`, for a reader that will drop most of them unread. */
  undecoded?: boolean;
  /** Both count the file's own bytes, before it is unpacked. A pipe has no total. */
  onProgress?: (bytesRead: number, total?: number) => void;
}

const HEAD_BYTES = 256 * 1024;
const CHUNK_BYTES = 2 * 2 ** 20;
const BATCH_RECORDS = 2000;

/** An array of records, or an object whose first line is not its last. */
const DOCUMENT = /^(?:\[\s*[{\]]|\[[ \t]*[\r\n]|\{(?:[^\r\n]*[,{[])?[ \t]*[\r\n]\s*(?:"|(?<=[ \t])\{))/;

/** A page of Langfuse's or LangSmith's API. */
const PAGE = /^\{\s*"(data|runs)"\s*:\s*\[\s*\{/;
const PAGE_ROW = /"(htmlPath|bookmarked|parentObservationId|projectId|run_type)"\s*:/;

/** A first record that is too large is often a whole export in one object. */
function explained(delivery: Delivery, head: Buffer): Delivery {
  if (!('problem' in delivery && delivery.code === 'too_large' && /^(item|line) 1$/.test(delivery.place)))
    return delivery;
  const advice = `${delivery.problem}. If it holds many records in a list, ${splitAdvice('LIST')}`;
  return { ...delivery, problem: otherExport(head.toString()) ?? advice };
}

/** Streams the records of a file, or of standard input for `-`. A UsageError comes after all that could be read. */
export async function* readDeliveries(path: string, options: ReadOptions): AsyncIterable<Delivery[]> {
  const file = path === '-' ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  async function* counted(): Chunks {
    let bytesRead = 0;
    let total: number | undefined;
    for await (const chunk of file) {
      if (bytesRead === 0 && path !== '-') total = (await stat(path)).size || undefined;
      bytesRead += chunk.length;
      options.onProgress?.(bytesRead, total);
      yield chunk;
    }
  }
  try {
    const [head, chunks] = await peek(plainBytes(counted()), HEAD_BYTES);
    const isOtlp = OTLP_JSON.test(head.toString().trimStart());
    const batches = await readerFor(path, head.toString(), chunks, isOtlp ? { maxBytes: MAX_REQUEST_BYTES } : options);
    for await (const batch of isOtlp ? asOtlp(batches) : batches) {
      if (batch[0] && !isOtlp) batch[0] = explained(batch[0], head);
      for (let at = 0; at < batch.length; at += BATCH_RECORDS) yield batch.slice(at, at + BATCH_RECORDS);
    }
  } catch (error) {
    throw unreadable(path === '-' ? 'standard input' : path, error);
  } finally {
    file.destroy();
  }
}

/** Chooses by content as well as by name: a pipe has no name, and `.json` is used for JSON Lines too. */
async function readerFor(
  path: string,
  head: string,
  chunks: Chunks,
  { maxBytes, undecoded }: ReadOptions,
): Promise<AsyncIterable<Delivery[]>> {
  const start = head.trimStart();
  if (start.startsWith('PAR1'))
    throw new Error(
      `this is a Parquet file; convert it to JSON Lines, as with duckdb -c "COPY (FROM 'in.parquet') TO 'out.jsonl'"`,
    );
  if (start.slice(0, 32).includes('\0') && !start.startsWith('\0\0')) {
    throw new Error(
      'this is not a text file, or is UTF-16 with no byte-order mark; save it as UTF-8 CSV or JSON Lines',
    );
  }
  if (!/\.[ct]sv(\.gz)?$/i.test(path)) {
    const listKey = PAGE.exec(start)?.[1];
    const pageKey = listKey && PAGE_ROW.test(start) ? listKey : undefined;
    if (pageKey || DOCUMENT.test(start))
      return (await import('./json-document.ts')).readJsonDocument(chunks, maxBytes, pageKey);
    if (/\.(nd)?jsonl?(\.gz)?$/i.test(path) || /^\{|^[ \t]*\{ ?"[^"]/m.test(start.slice(0, 4096))) {
      return readJsonLines(chunks, maxBytes, head.includes('\r') && !head.includes('\n') ? '\r' : '\n', undecoded);
    }
  }
  return (await import('./table.ts')).readTable(chunks, maxBytes, head);
}

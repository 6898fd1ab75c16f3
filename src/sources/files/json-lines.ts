import type { Delivery } from '../../domain/delivery.ts';
import { NOT_UTF8, OPENING_BRACE, utf8 } from '../../domain/text.ts';
import { tooLarge } from '../../record/invalid.ts';
import type { Chunks } from './bytes.ts';

/** Hands over each whole line of some bytes, and returns what follows the last. */
export function eachLine(bytes: Buffer, separator: number, take: (line: Buffer) => void): Buffer {
  let start = 0;
  for (let end = bytes.indexOf(separator); end >= 0; end = bytes.indexOf(separator, start)) {
    take(bytes.subarray(start, end));
    start = end + 1;
  }
  return bytes.subarray(start);
}

/** Each line is decoded apart, so that one bad byte costs one record. Undefined for a blank one. */
export function deliveryOfLine(place: string, line: Buffer, undecoded: boolean): Delivery | undefined {
  if (undecoded && line[0] === OPENING_BRACE) return { place, bytes: line };
  const text = utf8(line)?.trim();
  if (text === undefined) return { place, problem: NOT_UTF8 };
  return text === '' ? undefined : { place, text };
}

/** Splits bytes, not text, so that an endless line is never held and a damaged one spoils only itself. */
export async function* readJsonLines(
  chunks: Chunks,
  maxBytes: number,
  newline: string,
  undecoded = false,
): AsyncIterable<Delivery[]> {
  const separator = newline.charCodeAt(0);
  let line = 0;
  let pieces: Buffer[] = [];
  let size = 0;

  function finishLine(tail: Buffer, batch: Delivery[]): void {
    line += 1;
    const place = `line ${line}`;
    // One byte of grace for the carriage return. The decoder applies the exact limit.
    if (size + tail.length > maxBytes + 1) batch.push({ place, ...tooLarge(maxBytes) });
    else {
      const delivery = deliveryOfLine(place, size === 0 ? tail : Buffer.concat([...pieces, tail]), undecoded);
      if (delivery) batch.push(delivery);
    }
    pieces = [];
    size = 0;
  }

  for await (const chunk of chunks) {
    const batch: Delivery[] = [];
    const rest = eachLine(chunk, separator, (tail) => finishLine(tail, batch));
    size += rest.length;
    if (size <= maxBytes + 1) pieces.push(rest);
    yield batch;
  }
  const last: Delivery[] = [];
  finishLine(Buffer.alloc(0), last);
  yield last;
}

import type { Delivery } from '../../domain/delivery.ts';
import { NOT_UTF8, OPENING_BRACE, utf8 } from '../../domain/text.ts';
import { ceilingOf, fitted } from '../../record/attachments.ts';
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

/** A record that may be over the limit only by its attachments. */
export function deliveryWithin(place: string, json: string, maxBytes: number): Delivery {
  const text = fitted(json, maxBytes);
  return text === undefined ? { place, ...tooLarge(maxBytes) } : { place, text };
}

/** Splits bytes, not text, so that an endless line is never held and a damaged one spoils only itself. */
export async function* readJsonLines(
  chunks: Chunks,
  maxBytes: number,
  newline: string,
  undecoded = false,
): AsyncIterable<Delivery[]> {
  const separator = newline.charCodeAt(0);
  // One byte of grace for the carriage return.
  const ceiling = ceilingOf(maxBytes) + 1;
  let line = 0;
  let pieces: Buffer[] = [];
  let size = 0;

  function finishLine(tail: Buffer, batch: Delivery[]): void {
    line += 1;
    const place = `line ${line}`;
    if (size + tail.length > ceiling) batch.push({ place, ...tooLarge(maxBytes) });
    else {
      const bytes = size === 0 ? tail : Buffer.concat([...pieces, tail]);
      const isOver = bytes.length > maxBytes;
      const delivery = deliveryOfLine(place, bytes, undecoded && !isOver);
      if (delivery)
        batch.push(isOver && 'text' in delivery ? deliveryWithin(place, delivery.text, maxBytes) : delivery);
    }
    pieces = [];
    size = 0;
  }

  for await (const chunk of chunks) {
    const batch: Delivery[] = [];
    const rest = eachLine(chunk, separator, (tail) => finishLine(tail, batch));
    size += rest.length;
    if (size <= ceiling) pieces.push(rest);
    yield batch;
  }
  const last: Delivery[] = [];
  finishLine(Buffer.alloc(0), last);
  yield last;
}

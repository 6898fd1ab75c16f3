import type { Delivery } from '../domain/delivery.ts';
import type { Chunks } from './bytes.ts';
import { tooLarge } from './limits.ts';
import { NOT_UTF8, OPENING_BRACE, utf8 } from './text.ts';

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
    if (size + tail.length > maxBytes + 1) batch.push({ place, problem: tooLarge(maxBytes) });
    else if (undecoded && size === 0 && tail[0] === OPENING_BRACE) batch.push({ place, bytes: tail });
    else {
      const text = utf8(size === 0 ? tail : Buffer.concat([...pieces, tail]))?.trim();
      if (text === undefined) batch.push({ place, problem: NOT_UTF8 });
      else if (text !== '') batch.push({ place, text });
    }
    pieces = [];
    size = 0;
  }

  for await (const chunk of chunks) {
    const batch: Delivery[] = [];
    let start = 0;
    for (let end = chunk.indexOf(separator); end >= 0; end = chunk.indexOf(separator, start)) {
      finishLine(chunk.subarray(start, end), batch);
      start = end + 1;
    }
    size += chunk.length - start;
    if (size <= maxBytes + 1) pieces.push(chunk.subarray(start));
    yield batch;
  }
  const last: Delivery[] = [];
  finishLine(Buffer.alloc(0), last);
  yield last;
}

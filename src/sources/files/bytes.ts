import { createGunzip } from 'node:zlib';
import { encodingOf } from '../../domain/text.ts';

export type Chunks = AsyncIterable<Buffer>;

/** Deflate packs at most about 1,000 to 1, so this much never unpacks to more than 16 MB at once. */
const GZIP_STEP = 16 * 1024;

/** The first bytes, and the whole stream with them put back. A failure among them is met again after them. */
export async function peek(chunks: Chunks, length: number): Promise<[head: Buffer, all: Chunks]> {
  const iterator = chunks[Symbol.asyncIterator]();
  const seen: Buffer[] = [];
  let failure: unknown;
  try {
    for (let size = 0; size < length;) {
      const next = await iterator.next();
      if (next.done) break;
      seen.push(next.value);
      size += next.value.length;
    }
  } catch (error) {
    failure = error;
  }
  const head = Buffer.concat(seen);
  async function* all(): Chunks {
    if (head.length > 0) yield head;
    if (failure) throw failure;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [head, all()];
}

/** A file's content as UTF-8 with no byte-order mark, whether or not it was gzipped. */
export async function* plainBytes(file: Chunks): Chunks {
  const [magic, raw] = await peek(file, 2);
  const [head, chunks] = await peek(magic[0] === 0x1f && magic[1] === 0x8b ? gunzip(raw) : raw, 3);
  const encoding = encodingOf(head);
  if (encoding === 'utf-8') {
    let skip = head.toString('utf8', 0, 3) === '\uFEFF' ? 3 : 0;
    for await (const chunk of chunks) {
      yield chunk.subarray(skip);
      skip = 0;
    }
    return;
  }
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

/** Fed step by step, because a piped stream discards what it has unpacked when it meets the damage. */
async function* gunzip(chunks: Chunks): Chunks {
  const stream = createGunzip({ chunkSize: 128 * 1024 });
  const unpacked: Buffer[] = [];
  let settle: (error?: Error | null) => void = () => {};
  stream.on('data', (chunk: Buffer) => unpacked.push(chunk)).on('error', (error) => settle(error));
  async function* step(chunk?: Buffer): Chunks {
    const failure = await new Promise<Error | null | undefined>((resolve) => {
      settle = resolve;
      if (chunk) stream.write(chunk, resolve);
      else if (stream.readableEnded) resolve(null);
      else stream.once('end', resolve).end();
    });
    yield* unpacked.splice(0);
    if (failure) throw failure;
  }
  try {
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += GZIP_STEP) yield* step(chunk.subarray(at, at + GZIP_STEP));
    }
    yield* step();
  } finally {
    stream.destroy();
  }
}

import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { Decompress } from 'fzstd';
import kafkajs from 'kafkajs';
import lz4 from 'lz4js';
import snappy from 'snappyjs';
import { UsageError } from '../../domain/errors.ts';

type Decoder = (compressed: Buffer, limit: number) => Buffer | Promise<Buffer>;

const { CompressionCodecs, CompressionTypes } = kafkajs;
const builtInGzip = CompressionCodecs[CompressionTypes.GZIP]();

/** Java producers wrap Snappy blocks in this framing: the mark, two version numbers, then blocks with their lengths. */
const XERIAL_MARK = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER = 16;

function* snappyBlocks(compressed: Buffer): Generator<Buffer> {
  if (!compressed.subarray(0, XERIAL_MARK.length).equals(XERIAL_MARK)) return yield compressed;
  for (let at = XERIAL_HEADER; at < compressed.length; ) {
    const end = at + 4 + compressed.readUInt32BE(at);
    yield compressed.subarray(at + 4, end);
    at = end;
  }
}

function within(limit: number, size: number): number {
  if (size > limit) throw new RangeError('too large');
  return size;
}

const fromGzip: Decoder = (compressed, limit) => promisify(gunzip)(compressed, { maxOutputLength: limit });

const fromSnappy: Decoder = (compressed, limit) => {
  const parts: Buffer[] = [];
  let size = 0;
  for (const block of snappyBlocks(compressed)) {
    const part = snappy.uncompress(block, limit - size);
    size += part.length;
    parts.push(part);
  }
  return Buffer.concat(parts);
};

const fromLz4: Decoder = (compressed, limit) => {
  // The library's type declarations omit this result.
  const bound = lz4.decompressBound(compressed) as unknown as number;
  const target = Buffer.alloc(Math.min(bound, limit));
  return target.subarray(0, within(target.length, lz4.decompressFrame(compressed, target)));
};

const fromZstd: Decoder = (compressed, limit) => {
  const parts: Uint8Array[] = [];
  let size = 0;
  new Decompress((part) => {
    size = within(limit, size + part.length);
    parts.push(part);
  }).push(compressed, true);
  return Buffer.concat(parts);
};

const DECODERS = { GZIP: fromGzip, Snappy: fromSnappy, LZ4: fromLz4, ZSTD: fromZstd };

/** kafkajs reads only gzip by itself, and that without a limit. Its table of codecs is one for the whole process. */
export function registerCodecs(limit: number): void {
  for (const name of Object.keys(DECODERS) as (keyof typeof DECODERS)[]) {
    CompressionCodecs[CompressionTypes[name]] = () => ({
      ...(name === 'GZIP' && builtInGzip),
      async decompress(compressed: Buffer) {
        // One fetch holds many batches, and unpacking them all in one go would hold up the event loop.
        await nextTurn();
        try {
          return await DECODERS[name](compressed, limit);
        } catch {
          throw new UsageError(
            `kafka: a ${name} batch does not unpack into ${limit} bytes, so reading stops before it. ` +
              "Raise kafka.max_batch_size, or move the group's offset past the batch.",
          );
        }
      },
    });
  }
}

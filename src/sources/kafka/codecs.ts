import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzip, zstdDecompress } from 'node:zlib';
import kafkajs from 'kafkajs';
import lz4 from 'lz4js';
import snappy from 'snappyjs';
import { UsageError } from '../../domain/errors.ts';

type Decompressor = (compressed: Buffer, limit: number) => Buffer | Promise<Buffer>;

const { CompressionCodecs, CompressionTypes } = kafkajs;
const builtInGzip = CompressionCodecs[CompressionTypes.GZIP]();

/** Java producers wrap Snappy blocks in this framing: the mark, two version numbers, then blocks with their lengths. */
const XERIAL_MARK = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER = 16;
const LZ4_MARK = 0x184d2204;
const LZ4_HEADER = 7;

function* snappyBlocks(compressed: Buffer): Generator<Buffer> {
  if (!compressed.subarray(0, XERIAL_MARK.length).equals(XERIAL_MARK)) return yield compressed;
  for (let at = XERIAL_HEADER; at < compressed.length;) {
    const end = at + 4 + compressed.readUInt32BE(at);
    yield compressed.subarray(at + 4, end);
    at = end;
  }
}

function within(limit: number, size: number): number {
  // A length that was read past the end of a block is NaN.
  if (!(size <= limit)) throw new RangeError('too large');
  return size;
}

const fromGzip: Decompressor = (compressed, limit) => promisify(gunzip)(compressed, { maxOutputLength: limit });

const fromSnappy: Decompressor = (compressed, limit) => {
  const parts: Buffer[] = [];
  let size = 0;
  for (const block of snappyBlocks(compressed)) {
    const part = snappy.uncompress(block, limit - size);
    size += part.length;
    parts.push(part);
  }
  return Buffer.concat(parts);
};

/** lz4js's own reader of frames trusts each block's length, so twelve bytes could keep it copying for many seconds. */
function* lz4Blocks(frame: Buffer): Generator<{ block: Buffer; isPacked: boolean }> {
  if (frame.readUInt32LE(0) !== LZ4_MARK) throw new RangeError('not LZ4');
  const flags = frame.readUInt8(4);
  const [sizeBytes, checksumBytes] = [flags & 0x08 ? 8 : 0, flags & 0x10 ? 4 : 0];
  for (let at = LZ4_HEADER + sizeBytes; frame.readUInt32LE(at) !== 0;) {
    const word = frame.readUInt32LE(at);
    const end = within(frame.length, at + 4 + (word & 0x7fffffff));
    yield { block: frame.subarray(at + 4, end), isPacked: word >>> 31 === 0 };
    at = end + checksumBytes;
  }
}

const fromLz4: Decompressor = (compressed, limit) => {
  const blocks = [...lz4Blocks(compressed)];
  const largestBlock = 2 ** (8 + 2 * ((compressed.readUInt8(5) >> 4) & 7));
  const target = Buffer.alloc(Math.min(blocks.length * largestBlock, limit));
  let size = 0;
  for (const { block, isPacked } of blocks) {
    if (!isPacked) block.copy(target, size);
    size = isPacked ? lz4.decompressBlock(block, target, 0, block.length, size) : size + block.length;
    within(target.length, size);
  }
  return target.subarray(0, size);
};

const fromZstd: Decompressor = (compressed, limit) => promisify(zstdDecompress)(compressed, { maxOutputLength: limit });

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

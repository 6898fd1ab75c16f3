import { gzipSync } from 'node:zlib';
import kafkajs from 'kafkajs';
import { expect, test } from 'vitest';
import { registerCodecs } from '../../src/sources/kafka/codecs.ts';
import { testApp } from '../support/app.ts';
import { scratch } from '../support/monitor.ts';
import { floodLabels } from './support/labels.ts';

const MB = 2 ** 20;
const nested = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
const gigabyte = Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(MB, ' '))));

test.each([
  ['a gigabyte of gzip', gigabyte, 413, /limits\.body/, { 'content-encoding': 'gzip' }],
  ['a record', { request_id: 'a', output: 'x'.repeat(MB) }, 413, /over the limit/],
  ['a record in an array', [{ request_id: 'a', output: 'x'.repeat(MB) }], 413, /over the limit/],
  ['nesting', `{"request_id":"a","output":${nested}}`, 400, /nest/],
  ['nesting in a string', { request_id: 'a', output: nested }, 400, /nest/],
  ['a number of records', '{}\n'.repeat(100_001), 413, /smaller batches/],
])('past the default limit, %s is refused with the remedy', async (_name, body, status, remedy, headers = {}) => {
  const { post } = await testApp();
  const answer = await post('/v1/interactions', body, headers);
  expect([answer.status, JSON.stringify(answer.body)]).toEqual([status, expect.stringMatching(remedy)]);
  expect((await post('/v1/interactions', { request_id: 'b', output: 'x' })).status).toBe(200);
});

function unpack(codec, hex) {
  registerCodecs(64 * MB);
  return kafkajs.CompressionCodecs[kafkajs.CompressionTypes[codec]]().decompress(Buffer.from(hex, 'hex'));
}

test.each([
  ['LZ4', 'a block longer than its frame', '04224d18604082ff00008041'],
  ['ZSTD', 'a window of 512 MB', '28b52ffd009809000041'],
])('a Kafka batch in %s that claims %s is refused', async (codec, _claim, hex) => {
  await expect(unpack(codec, hex)).rejects.toThrow(/does not unpack/);
});

test('an LZ4 batch with block checksums is read', async () => {
  expect(String(await unpack('LZ4', '04224d187040ad0200008068699aa2a7da00000000'))).toBe('hi');
});

test('slice values that never repeat leave /metrics bounded', async () => {
  const { slices, lines } = (await floodLabels(scratch(), 8000)).at(-1);
  expect(lines).toBeLessThan(slices * 5);
});

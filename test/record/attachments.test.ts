import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readDeliveries } from '../../src/sources/files/read.ts';
import { scratch } from '../support/monitor.ts';
import { open } from './support.ts';

const base64 = (bytes) => Buffer.alloc(bytes, 'photo\xff\xfe', 'latin1').toString('base64');
const photo = base64(900_000);
const record = (part) => ({ request_id: 'r', input: [{ role: 'user', content: [part] }], output: 'A cat' });
const urlPart = (data) => ({ type: 'image_url', image_url: { url: `data:image/png;base64,${data}` } });

test.each([
  urlPart(photo),
  { type: 'image', source: { type: 'base64', data: photo } },
  { type: 'image', image: photo },
  { image: { format: 'png', source: { bytes: photo } } },
  { inline_data: { mime_type: 'image/png', data: photo } },
  { type: 'blob', modality: 'image', content: photo },
])('a photo does not make a record too large (%#)', (part) => {
  const value = record(part);
  const text = JSON.stringify(value);
  const row = { ...value, input: JSON.stringify(value.input) };
  for (const delivery of [{ value }, { text }, { text: text.replaceAll('/', '\\/') }, { row }, { value: row }])
    expect(open(delivery)).toMatchObject({ input: '[image]', output: 'A cat' });
});

test('base64 that would be kept counts, and so does a photo past 16 times the limit', () => {
  expect(open({ value: { request_id: 'r', output: { data: photo } } }).invalid).toBe('too_large');
  expect(open({ value: record(urlPart(base64(13_000_000))) }).invalid).toBe('too_large');
});

test.each(['a.jsonl', 'a.json'])('a photo in %s is dropped as the file is read', async (name) => {
  const path = join(scratch(), name);
  writeFileSync(path, JSON.stringify(record(urlPart(photo)), null, name === 'a.json' ? 2 : 0));
  const deliveries = (await Array.fromAsync(readDeliveries(path, { maxBytes: 2 ** 20, undecoded: true }))).flat();
  expect(deliveries.map((delivery) => open(delivery).input)).toEqual(['[image]']);
});

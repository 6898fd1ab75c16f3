import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { UsageError } from '../../src/domain/errors.ts';
import { readDeliveries, readText } from '../../src/sources/files/read.ts';

const folder = mkdtempSync(join(tmpdir(), 'files-'));
afterAll(() => rmSync(folder, { recursive: true }));

function save(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

async function read(path, options = {}) {
  const batches = [];
  let error: unknown;
  try {
    for await (const batch of readDeliveries(path, { maxBytes: 1024, ...options })) batches.push(batch);
  } catch (thrown) {
    error = thrown;
  }
  const all = batches.flat();
  const values = all.map((one) => (one.text ? JSON.parse(one.text) : (one.row ?? one.problem)));
  return { batches, values, places: all.map((one) => one.place), error };
}

const records = [
  { id: '1', text: 'Привет, "мир"' },
  { id: '2', text: 'a\nb' },
];
const forms = {
  lines: records.map((record) => JSON.stringify(record)).join('\n\n'),
  array: JSON.stringify(records),
  pretty: JSON.stringify(records, null, 2),
  run: records.map((record) => JSON.stringify(record, null, 2)).join('\n'),
  commas: 'id,text\n1,"Привет, ""мир"""\n2,"a\nb"\n',
  trailing: 'id,text\n1,"Привет, ""мир""",\n2,"a\nb",\n',
  titled: 'Export, January;\n\nid;text\n1;"Привет, ""мир"""\n;\n2;"a\nb"',
  tabs: 'id\ttext\n1\tПривет, "мир"\nid\ttext\n2\t"a\nb"',
};
const savings = {
  plain: (text) => text,
  windows: (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  utf16le: (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  utf16be: (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  gzip: (text) => gzipSync(`\uFEFF${text}`),
};

test.each(Object.keys(forms).flatMap((form) => Object.keys(savings).map((saving) => [form, saving])))(
  'reads %s saved as %s, by content alone',
  async (form, saving) => {
    expect(await read(save('export', savings[saving](forms[form])))).toMatchObject({
      values: records,
      error: undefined,
    });
  },
);

test('a bad or oversized line costs no other', async () => {
  const content = Buffer.from(`{"a":1}\n\n"${'x'.repeat(2e6)}"\n"\xe9"\n{"a":2}`, 'latin1');
  expect(await read(save('a.jsonl', content))).toMatchObject({
    places: ['line 1', 'line 3', 'line 4', 'line 5'],
    values: [{ a: 1 }, expect.stringContaining('limit'), expect.stringContaining('UTF-8'), { a: 2 }],
  });
});

test('a bad row costs no other, and is placed at its first line', async () => {
  const content = Buffer.from('a,b\r\n1,"x\r\ny"\r\n2,p,q,r,s,t\r\n3,\xe9\r\n4,z', 'latin1');
  expect(await read(save('a.csv', content))).toMatchObject({
    places: ['line 2', 'line 4', 'line 5', 'line 6'],
    values: [{ a: '1' }, expect.stringContaining('6 cells'), expect.stringContaining('UTF-8'), { a: '4' }],
  });
});

test('an oversized item costs no other, and long numbers keep their digits', async () => {
  const { batches } = await read(save('a.json', `[{"a":"${'x'.repeat(2000)}"},{"a":1234567890123456789}]`));
  expect(batches.flat()).toEqual([
    { place: 'item 1', problem: expect.stringContaining('limit'), code: 'too_large' },
    { place: 'item 2', text: expect.stringContaining('1234567890123456789') },
  ]);
});

test.each([
  ['cut.json', '[{"a":"1"},{"a":"SECRET', 'item 2 is cut short'],
  ['open.json', '[{"a":"1"}', 'item 2 is cut short'],
  ['bad.json', '[{"a":"1"},SECRET]', 'item 2 is not valid'],
  ['cut.csv', 'a,b\n1,2\n3,"SECRET', 'line 3: a quoted cell'],
  ['cut.jsonl.gz', gzipSync('{"a":"1"}\n{"a":"SECRET').subarray(0, -6), 'cut short'],
])('%s gives what it can, then an error', async (name, content, cause) => {
  const { values, error } = await read(save(name, content));
  expect(values).toMatchObject([{ a: '1' }]);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(cause);
  expect(error.message).not.toContain('SECRET');
});

test('names the cause when a file cannot be read at all', async () => {
  const paths = [join(folder, 'none'), folder, save('a.xlsx', 'PK\x03\x04\x14\0\0\0'), save('twins.csv', 'a,a\n1,2')];
  const messages = await Promise.all(paths.map(async (path) => (await read(path)).error.message));
  expect(messages).toEqual(
    ['no such file', 'directory', 'not a text file', 'same header'].map((cause) => expect.stringContaining(cause)),
  );
});

test('a large file comes whole, in bounded batches, with progress', async () => {
  const many = Array.from({ length: 30_000 }, (_, id) => ({ id: String(id), text: 'ж😀'.repeat(1 + (id % 9)) }));
  const lines = many.map((record) => JSON.stringify(record)).join('\n');
  const table = `id,text\n${many.map(({ id, text }) => `${id},${text}`).join('\n')}`;
  for (const content of [lines, gzipSync(lines), savings.utf16le(lines), JSON.stringify(many), table]) {
    let progress = [];
    const { batches, values } = await read(save('large', content), {
      onProgress: (...counts) => {
        progress = counts;
      },
    });
    expect(JSON.stringify(values) === JSON.stringify(many)).toBe(true);
    expect(Math.max(...batches.map((batch) => batch.length))).toBeLessThanOrEqual(2000);
    expect(progress).toEqual([Buffer.byteLength(content), Buffer.byteLength(content)]);
  }
});

test('any array of objects is read back', async () => {
  const items = fc.array(fc.record({ a: fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' }) }), { minLength: 1 });
  const property = fc.property(items, fc.nat(2), async (list, indent) => {
    const { values } = await read(save('any.json', JSON.stringify(list, null, indent)), { maxBytes: 1e6 });
    expect(JSON.stringify(values)).toBe(JSON.stringify(list));
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('small files are decoded in the same way', () => {
  expect(readText(save('a.yaml', savings.utf16be('имя: 1')))).toBe('имя: 1');
  expect(readText(save('a.yaml', '\uFEFFa: 1'))).toBe('a: 1');
  expect(() => readText(save('a.yaml', Buffer.from([0xe8, 0xec, 0xff])))).toThrow(/a\.yaml: the text is not UTF-8/);
  expect(() => readText(join(folder, 'none'))).toThrow(UsageError);
});

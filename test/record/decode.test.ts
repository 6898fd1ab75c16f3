import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { exampleInteraction } from '../../src/record/decode.ts';
import { recordSettings } from '../../src/record/settings.ts';
import { ARRIVED, decode, envelope, open } from './support.ts';

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

describe('the envelope', () => {
  test.each([
    ['bad_json', '{"SECRET": SECRET}'],
    ['bad_json', '["SECRET"]'],
    ['too_large', JSON.stringify({ request_id: 'r', output: 'я'.repeat(600) })],
    ['bad_id', '{"output":"SECRET"}'],
    ['bad_id', '{"request_id":1234567890123456789,"output":""}'],
    ['bad_id', '{"request_id":"\\ud800SECRET","output":""}'],
    ['bad_id', '{"request_id":"r","conversation_id":1234567890123456789,"output":""}'],
    ['nothing_to_grade', '{"request_id":"r","input":"SECRET","output":null,"metrics":{"a":1}}'],
    ['nothing_to_grade', '{"request_id":"r","messages":[{"role":"user","content":"SECRET"}]}'],
    ['bad_timestamp', '{"request_id":"r","output":"","timestamp":"SECRET"}'],
    ['bad_field', '{"request_id":"r","output":"","slices":{"SECRET":[1]}}'],
  ])('refuses %s before sampling, quoting nothing (%#)', (invalid, text) => {
    const result = envelope({ text }, { maxBytes: 1024 });
    expect(result.invalid).toBe(invalid);
    expect(result.error).not.toContain('SECRET');
  });

  test('limits the size of parsed values and rows too', () => {
    const record = { request_id: 'r', output: 'x'.repeat(2000) };
    for (const delivery of [{ value: record }, { row: record }])
      expect(envelope(delivery, { maxBytes: 1024 }).invalid).toBe('too_large');
  });

  test("takes the record's time, else the transport's, else the arrival time", () => {
    const timeOf = (timestamp, sentAt) =>
      envelope({ value: { request_id: 1, output: '', timestamp }, sentAt }).open().time;
    expect([timeOf(1.7e9, 1.6e12), timeOf(null, 1.6e12), timeOf(undefined, -1)]).toEqual([1.7e12, 1.6e12, ARRIVED]);
  });
});

test('reads loose spellings whose meaning is clear', () => {
  const opened = envelope({
    value: {
      request_id: 42,
      conversation_id: 'Unknown',
      subject_id: 7,
      output: '',
      reference: null,
      context: ['a', { id: 3, content: 'b' }],
      tool_calls: [
        { type: 'function', function: { name: 'fee', arguments: '{"month":1}' }, result: '{"amount":199}' },
        { name: 'pay', is_error: true },
        { name: 'ask', error: null },
      ],
      slices: { tier: 2, gone: null },
      metrics: { a: '840', b: 'TRUE', c: null, d: '1 234,5', e: 'n/a' },
    },
  }).open();
  expect(opened.subjectId).toBe('7');
  expect(opened.interaction).toStrictEqual({
    request_id: '42',
    timestamp: '2027-01-05T00:00:00Z',
    input: '',
    output: '',
    earlier_turns: [],
    context: [{ text: 'a' }, { id: '3', text: 'b' }],
    tool_calls: [
      { name: 'fee', arguments: { month: 1 }, result: { amount: 199 } },
      { name: 'pay', arguments: {}, error: true },
      { name: 'ask', arguments: {} },
    ],
    slices: { tier: '2' },
    versions: {},
    metrics: { a: 840, b: true, d: 1234.5 },
  });
});

test('never guesses between decimals and thousands', () => {
  const read = (cell, delimiter, decimal_separator) => {
    const result = open({ row: { request_id: 'r', output: 'a', 'metrics.x': cell }, delimiter }, { decimal_separator });
    return result.error ?? result.metrics.x;
  };
  expect(read('1,234', ',')).toContain('decimal_separator');
  expect(read('1.234', ';')).toContain('decimal_separator');
  expect([
    read('1,234', ',', '.'),
    read('1,234', ';', ','),
    read('1.234', ';', ','),
    read('1.234', ','),
    read('0,912', ';'),
  ]).toEqual([1234, 1.234, 1234, 1.234, 0.912]);
  expect(read('840 ms', ',')).toContain('not a number');
});

test('keeps every digit of a long number, and every key', () => {
  for (const result of [
    '{"account":1234567890123456789}',
    '{"a":1,"a":2}',
    '{"__proto__":1}',
    '[0.12345678901234567891]',
  ]) {
    expect(decode({ tool_calls: [{ name: 't', result }] }).tool_calls[0].result).toBe(result);
  }
  const calls = '[{"name":"t","result":{"account":1234567890123456789,"note":"is: 1234567890123456789"}}]';
  for (const delivery of [
    { text: `{"request_id":"r","tool_calls":${calls}}` },
    { row: { request_id: 'r', tool_calls: calls } },
  ]) {
    expect(open(delivery).tool_calls[0].result).toEqual({
      account: '1234567890123456789',
      note: 'is: 1234567890123456789',
    });
  }
});

test('refuses deep nesting wherever it is held', () => {
  const deep = nested(10_000);
  expect(open({ text: `{"request_id":"r","output":${deep}}` }).invalid).toBe('too_deep');
  expect(open({ value: { request_id: 'r', output: JSON.parse(deep) } }).invalid).toBe('too_deep');
  for (const record of [
    { output: deep },
    { input: deep },
    { context: [deep] },
    { tool_calls: [{ name: 't', result: { a: deep } }] },
  ]) {
    expect(decode({ output: '', ...record }).invalid).toBe('too_deep');
  }
  expect(decode({ output: nested(64) }).output).toBe(nested(64));
});

test('drops __proto__ keys', () => {
  const bad = '{"__proto__":{"x":1}}';
  const interaction = open({ text: `{"request_id":"r","output":${bad},"slices":${bad},"metrics":${bad}}` });
  for (const value of [interaction.output, interaction.slices, interaction.metrics]) {
    expect([Object.keys(value), value.x]).toEqual([[], undefined]);
  }
});

describe('fields', () => {
  const fields = {
    request_id: '{model}:{id}',
    output: 'reply.text',
    'slices.intent': 'route',
    'metrics.ms': 'took[0]',
  };
  const theirs = { model: 'm', id: 7, reply: '{"text":"hi"}', route: 'refund', took: [5], slices: { language: 'ru' } };

  test('follows paths and templates, and does not map a record that is marked as ours', () => {
    const interaction = decode(theirs, { fields });
    expect(interaction).toMatchObject({
      request_id: 'm:7',
      output: 'hi',
      slices: { intent: 'refund', language: 'ru' },
      metrics: { ms: 5 },
    });
    expect(decode({ ...interaction, shadoweval: 1 }, { fields })).toEqual(interaction);
    expect(open({ bytes: Buffer.from(JSON.stringify(interaction)), forwardedRate: 1 }, { fields })).toEqual(
      interaction,
    );
  });

  test("maps and unwraps a user's record that happens to have our shape", () => {
    const alike = { request_id: 'r', earlier_turns: [], context: [], tool_calls: [{ name: 'fee' }] };
    expect(decode({ ...alike, reply: 'Guaranteed' }, { fields: { output: 'reply' } }).output).toBe('Guaranteed');
    const response = { choices: [{ message: { role: 'assistant', content: 'Guaranteed' } }] };
    expect(decode({ ...alike, output: response }).output).toBe('Guaranteed');
  });

  test('makes no id from a missing or rounded part, and no time from a wrong path', () => {
    for (const id of [undefined, '', 2 ** 60]) expect(decode({ ...theirs, id }, { fields }).invalid).toBe('bad_id');
    expect(decode(theirs, { fields: { ...fields, timestamp: 'when' } }).error).toContain('fields.timestamp');
  });

  test('finds columns however they are capitalised, and tells an empty reply from a total', () => {
    const row = { 'Request ID': ' 7 ', INPUT: 'q', Output: '', 'Slices.Intent': 'refund', Route: 'a' };
    expect(open({ row }, { fields: { 'versions.r': 'route' } })).toMatchObject({
      request_id: '7',
      output: '',
      slices: { intent: 'refund' },
      versions: { r: 'a' },
    });
    expect(open({ row: { ...row, INPUT: '' } }).invalid).toBe('nothing_to_grade');
  });

  test.each([
    [{ fields: { ouput: 'a' } }, 'Did you mean "output"'],
    [{ fields: { 'slice.intent': 'a' } }, 'Did you mean "slices.intent"'],
    [{ fields: { request_id: '{a' } }, 'template'],
    [{ timestamp_format: 'dd/mm/yyyy' }, 'MM is the month'],
    [{ timestamp_format: 'dd/MM/yyyy hh:mm' }, 'hh needs a'],
  ])('refuses the setting %j', (settings, remedy) => {
    expect(z.object(recordSettings).safeParse(settings).error.issues[0].message).toContain(remedy);
  });
});

test('an example needs no id and no reply', () => {
  expect(exampleInteraction({ metrics: { corrected: true } })).toMatchObject({
    output: '',
    metrics: { corrected: true },
  });
  expect(exampleInteraction({ tool_calls: [{}] }).invalid).toBe('bad_field');
});

test('an interaction written as JSON decodes to itself', async () => {
  const json = fc.jsonValue({ maxDepth: 3 });
  const any = fc.oneof(fc.string(), json, fc.json({ maxDepth: 2 }));
  const some = (shape) => fc.record(shape, { requiredKeys: [] });
  const call = fc.record(
    { name: fc.constant('t'), id: fc.constantFrom('a', 'b'), arguments: any, result: any, error: any, said: any },
    { requiredKeys: ['name'] },
  );
  const message = fc.record(
    {
      role: fc.constantFrom('system', 'user', 'assistant', 'tool'),
      content: any,
      tool_calls: fc.array(call, { maxLength: 2 }),
      tool_call_id: fc.constantFrom('a', 'c'),
    },
    { requiredKeys: ['role', 'content'] },
  );
  const record = some({
    input: any,
    output: any,
    system: any,
    context: any,
    reference: any,
    conversation_id: fc.string(),
    turn: fc.nat(),
    timestamp: fc.integer({ min: 1e12, max: 2e12 }),
    tool_calls: fc.array(call, { maxLength: 3 }),
    messages: fc.array(message, { maxLength: 8 }),
    slices: fc.dictionary(fc.string(), fc.oneof(fc.string(), fc.integer())),
    metrics: fc.dictionary(fc.string(), fc.oneof(fc.double(), fc.boolean())),
  });
  let valid = 0;
  await fc.assert(
    fc.property(record, (sent) => {
      const interaction = decode(sent);
      expect(interaction.invalid).not.toBe('unreadable');
      if (interaction.invalid) return;
      valid += 1;
      expect(open({ text: JSON.stringify(interaction) })).toStrictEqual(interaction);
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(valid).toBeGreaterThan(600);
});

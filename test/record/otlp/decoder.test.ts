import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBatch } from '../../../src/record/otlp/batch.ts';
import { readRequest } from '../../../src/record/otlp/request.ts';
import { attributesOf } from '../../../src/record/otlp/values.ts';
import { chat, keyValues, request, span, traceId, traceMonitor } from './support.ts';
import { encoded } from './wire.ts';

const SETTINGS = { rate: 1, attributes: {}, gradedMetrics: [], maxBytes: 2 ** 20 };
const RUNS = { seed: 7, numRuns: 300 };

const leaves = [fc.string({ unit: 'grapheme' }), fc.boolean(), fc.maxSafeInteger(), fc.integer().map((n) => n + 0.5)];
const values = (key) => fc.anything({ key, values: leaves, maxDepth: 3 });

test('attributes come out the same from protobuf and from JSON', async () => {
  const key = fc.stringMatching(/^[a-z.]{1,8}$/);
  await fc.assert(
    fc.property(fc.dictionary(key, values(key)), (attributes) => {
      for (const bytes of [
        encoded(attributes, traceId(1)),
        Buffer.from(JSON.stringify(request([span(1, attributes)]))),
      ]) {
        const [item] = readRequest(bytes, 'traces');
        expect([item.traceId, item.parentId]).toEqual([traceId(1), '']);
        expect({ ...attributesOf(item.open().attributes) }).toEqual(attributes);
      }
    }),
    RUNS,
  );
});

test('protobuf that begins like JSON is read as protobuf', () => {
  const bytes = Array.from({ length: 120 }, (_none, size) => encoded({ a: 'x'.repeat(size) }, traceId(1))).find(
    (each) => each[1] === 123,
  );
  expect(readRequest(bytes, 'traces')).toHaveLength(1);
});

test('a damaged request never throws, and no refusal quotes it', async () => {
  const attributes = chat('SECRET', 'SECRET');
  const wholes = [encoded(attributes, traceId(1)), Buffer.from(JSON.stringify(request([span(1, attributes)])))];
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 });
  await fc.assert(
    fc.property(fc.constantFrom(...wholes), changes, fc.nat(2000), (whole, edits, length) => {
      const bytes = Buffer.from(whole.subarray(0, length));
      for (const [at, byte] of edits) bytes[at % whole.length] = byte;
      const { refused, arrivals } = readBatch(bytes, 'traces', SETTINGS);
      expect(JSON.stringify([refused, arrivals.map(({ fragment }) => fragment.damage)])).not.toMatch(/SECRET/);
    }),
    { ...RUNS, numRuns: 2000 },
  );
});

test('whatever the attributes hold, every trace is assembled and counted once', async () => {
  const words = 'role parts type content user assistant tool text tool_call tool-result id name output __proto__'.split(
    ' ',
  );
  const word = fc.constantFrom(...words);
  const value = fc.anything({ key: word, values: [word, ...leaves], maxDepth: 3 });
  const keys = `gen_ai.input.messages gen_ai.output.messages gen_ai.system_instructions gen_ai.tool.name ai.prompt
    ai.prompt.messages ai.response.toolCalls gen_ai.prompt.0.content llm.input_messages.0.message.content input.value
    shadoweval.slices.a shadoweval.metrics.a session.id user.id gen_ai.usage.input_tokens gen_ai.retrieval.documents`;
  const kinds = [
    chat('Hi', 'Hello'),
    ...['execute_tool', 'retrieval', 'invoke_agent'].map((name) => ({ 'gen_ai.operation.name': name })),
    ...['ai.toolCall', 'ai.streamText', 'ai.streamText.doStream'].map((name) => ({ 'ai.operationId': name })),
    ...['LLM', 'TOOL', 'CHAIN'].map((name) => ({ 'openinference.span.kind': name })),
  ];
  const odd = fc.dictionary(fc.constantFrom(...keys.split(/\s+/)), value, { maxKeys: 2 });
  const attributes = fc.tuple(fc.constantFrom(...kinds), odd).map(([kind, more]) => ({ ...kind, ...more }));
  const traces = await fc.sample(fc.array(attributes, { minLength: 1, maxLength: 3 }), RUNS);
  const monitor = traceMonitor();
  await monitor.post(
    request(traces.flatMap((own, trace) => own.map((each, at) => span(at + 1, each, { trace: trace + 1 })))),
  );
  await monitor.wait(10);
  expect(monitor.status().counts).toMatchObject({ received: 300, invalid: 0, pending: 0 });
  expect(Object.keys(monitor.tally('traces')).sort()).toEqual(['damaged', 'no_model_call', 'whole']);
});

test('a value nested past the limit costs only its own span', () => {
  const deep = Array.from({ length: 200 }).reduce((inner) => [inner], 'x');
  const body = request([{ ...span(1), attributes: keyValues({ deep }) }, span(2)]);
  const { refused, arrivals } = readBatch(Buffer.from(JSON.stringify(body)), 'traces', SETTINGS);
  expect([refused.length, arrivals.length]).toEqual([1, 1]);
});

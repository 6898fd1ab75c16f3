import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { replay } from '../../../src/pipeline/replay.ts';
import { readDeliveries } from '../../../src/sources/files/read.ts';
import { calling, chat, keyValues, read, request, span, text, tool, traceMonitor } from './support.ts';

const flat = (prefix, messages, middle = '') =>
  messages.flatMap(([role, content], at) =>
    Object.entries({ role, content }).map(([key, value]) => [`${prefix}.${at}.${middle}${key}`, value]),
  );
const indexed = (prompt, completion) =>
  Object.fromEntries([...flat('gen_ai.prompt', prompt), ...flat('gen_ai.completion', completion)]);
const llm = (input, reply) => ({
  'openinference.span.kind': 'LLM',
  ...Object.fromEntries(flat('llm.input_messages', input, 'message.')),
  ...Object.fromEntries(flat('llm.output_messages', [['assistant', reply]], 'message.')),
});
const agent = (input, output) => ({ 'openinference.span.kind': 'AGENT', 'input.value': input, 'output.value': output });
const ASKED = ['user', 'Fee?'];
const ANSWERED = { input: 'Fee?', output: 'It is $5.', earlier_turns: [], error: undefined };
const LOOKED_UP = { ...ANSWERED, tool_calls: [{ name: 'fee', arguments: { month: 1 }, result: 'five' }] };
const ACTION = 'Thought: I need it.\nAction: fee\nAction Input: {"month": 1}';
const FINAL = 'Thought: I know it.\nFinal Answer: It is $5.';

describe('working that is written as text', () => {
  test.each([
    [
      'an observation from the user',
      [
        ['assistant', ACTION],
        ['user', 'Observation: five'],
      ],
    ],
    ['an observation in the action', [['assistant', `${ACTION}\nObservation: five`]]],
    [
      'roles for a call and its result',
      [
        ['assistant', 'Thought: I need it.'],
        [
          'tool-call',
          "Calling tools:\n[{'id': 'c', 'type': 'function', 'function': {'name': 'fee', 'arguments': {'month': 1}}}]",
        ],
        ['tool-response', 'five'],
      ],
    ],
    [
      'a call under the role of its result',
      [
        ['tool', '[{"id":"c","type":"function","function":{"name":"fee","arguments":"{\\"month\\":1}"}}]'],
        ['tool', 'five'],
      ],
    ],
  ])('%s is a call and its result', async (_shape, working) => {
    const record = await read(span(1, llm([ASKED, ...working], FINAL)));
    expect(record).toMatchObject(LOOKED_UP);
    expect(JSON.stringify(record)).not.toContain('Thought');
  });

  test("code that ends the run gives the agent's own answer, and is an error without one", async () => {
    const history = [
      ['user', 'New task:\nFee?'],
      ['assistant', '<code>x = fee()</code>'],
      ['user', 'Observation:\n5'],
    ];
    const call = llm(history, 'Thought: done.\n<code>final_answer(x)</code>');
    expect(await read(span(1, agent('{"task":"Fee?"}', 'It is $5.')), span(2, call))).toMatchObject({
      ...ANSWERED,
      tool_calls: [{ name: 'python_interpreter', arguments: 'x = fee()', result: '5' }],
    });
    expect((await read(span(1, call))).error).toMatch(/the agent's working/);
  });

  test('any jumble of it gives one record and one verdict', async () => {
    const pieces = [
      ACTION,
      FINAL,
      'Thought:',
      'Observation:',
      'Error:',
      'Calling tools:',
      'For context: [a] said:',
      '<code>',
      'final_answer(',
      'Final Answer: ',
      '\n',
      '"x"',
      ')',
      '[{}]',
      '['.repeat(70) + ']'.repeat(70),
    ];
    const jumble = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((some) => some.join(''));
    const message = fc.tuple(fc.constantFrom('user', 'assistant', 'tool', 'tool-call', 'tool-response'), jumble);
    const calls = await fc.sample(fc.tuple(fc.array(message, { maxLength: 5 }), jumble), { seed: 1, numRuns: 500 });
    const monitor = traceMonitor();
    await monitor.post(request(calls.map(([history, reply], at) => span(1, llm(history, reply), { trace: at + 1 }))));
    await monitor.wait(10);
    expect(monitor.status().counts).toMatchObject({ received: 500, graded: 500 });
  });

  const CODE = 'Thought: use a loop.\nCode:\n```py\nprint(1)\n```';

  test.each([CODE, ACTION])('with no other sign of an agent that acts, %j is a reply', async (reply) => {
    const history = [['user', 'Loop?'], ['assistant', reply], ASKED];
    expect(await read(span(1), span(2, tool('fee', 5)), span(3, llm(history, reply)))).toMatchObject({
      earlier_turns: [{ output: reply, tool_calls: [] }],
      tool_calls: [{ name: 'fee' }],
      output: reply,
    });
  });

  test.each([
    ['a prompt that teaches it', [['system', "Cycle through 'Thought:', 'Code:' and 'Observation:'."], ASKED], []],
    ['an earlier observation', [ASKED, ['assistant', CODE], ['user', 'Observation: 1']], []],
    ['a tool that then runs', [ASKED], [span(3, tool('fee', 5))]],
  ])('after %s, code is a call', async (_sign, history, more) => {
    const { output, tool_calls } = await read(span(1), span(2, llm(history, CODE)), ...more);
    expect([output, tool_calls.at(-1).name]).toEqual(['', 'python_interpreter']);
  });

  test("people's own words stay theirs", async () => {
    const history = [
      ['user', 'Sum?'],
      ['assistant', 'Try <code>sum()</code>'],
      ['user', 'Error: no such function'],
      ['assistant', 'Sorry.'],
      ['user', 'Observation: you are slow'],
    ];
    const reply = 'Call <code>final_answer(4)</code>.\nFinal Answer: 4';
    expect(await read(span(1, agent('Observation: you are slow', reply)), span(2, llm(history, reply)))).toMatchObject({
      earlier_turns: [{ tool_calls: [] }, { input: 'Error: no such function' }],
      input: 'Observation: you are slow',
      output: reply,
    });
  });

  test('a value under a personal key in an action is masked, and so are its mentions', async () => {
    const action = 'Thought: go.\nAction: save\nAction Input: {"surname": "Wqxz"}';
    const record = await read(
      span(1, llm([ASKED, ['assistant', action], ['user', 'Observation: ok']], 'Saved, Wqxz.')),
    );
    expect(record).toMatchObject({ tool_calls: [{ arguments: { surname: '[NAME_1]' } }], output: 'Saved, [NAME_1].' });
  });
});

describe('the answer', () => {
  const answering = (name, given) => ({
    role: 'assistant',
    parts: [{ type: 'tool_call', id: 'a', name, arguments: given }],
  });

  test.each([
    ['a known tool', {}, chat('Fee?', answering('final_answer', { answer: 'It is $5.' })), 'It is $5.'],
    [
      "a tool whose arguments are the agent's answer",
      { final_result: '{"fee":5}' },
      chat('Fee?', answering('Fee', { fee: 5 })),
      '{"fee":5}',
    ],
    [
      'a declared tool',
      { final_result: 'It is $5.' },
      chat('Fee?', answering('finish', { fee: 5 }), {
        model_request_parameters: '{"output_tools":[{"name":"finish"}]}',
      }),
      'It is $5.',
    ],
  ])('may be given through %s', async (_how, root, call, output) => {
    expect(await read(span(1, root), span(2, call))).toMatchObject({ ...ANSWERED, output, tool_calls: [] });
  });

  test('is not a draft that the framework sent back, nor is its complaint the question', async () => {
    const complaint = text('user', 'Validation feedback:\nToo vague.\n\nFix the errors and try again.');
    const history = [text('user', 'Fee?'), text('assistant', 'Some dollars.'), complaint];
    expect(await read(span(1, chat(history, 'It is $5.')))).toMatchObject(ANSWERED);
  });

  test('is not a thought that is listed as a choice', async () => {
    const choices = [
      ['thinking', 'Hm.'],
      ['assistant', 'It is $5.'],
      ['assistant', 'Another choice.'],
    ];
    expect(await read(span(1, indexed([ASKED], choices)))).toMatchObject(ANSWERED);
  });

  test('comes from the inner of two spans for one call, if only that has text', async () => {
    const outer = { 'llm.request.type': 'chat', 'gen_ai.usage.input_tokens': 7 };
    expect(await read(span(1, outer), span(2, chat('Fee?', 'It is $5.')))).toMatchObject({
      ...ANSWERED,
      metrics: { input_tokens: 7 },
    });
  });

  test('comes from an agent that was handed over to within a call', async () => {
    const first = span(1, chat('Fee?', calling('transfer_to_agent')));
    const inner = [
      span(2, { 'gen_ai.operation.name': 'invoke_agent' }),
      span(3, chat('Fee?', 'It is $5.'), { parent: 2 }),
    ];
    expect(await read(first, ...inner)).toMatchObject(ANSWERED);
  });

  test.each([
    {
      'openinference.span.kind': 'LLM',
      'input.value': '{"messages":[{"role":"user","content":"Fee?"}]}',
      'output.value': '{"choices":[{"message":{"role":"assistant","content":"It is $5."}}]}',
    },
    { 'gen_ai.prompt': 'Fee?', 'gen_ai.completion': 'It is $5.' },
    {
      'langfuse.observation.type': 'generation',
      'langfuse.observation.input': '[{"role":"user","content":"Fee?"}]',
      'langfuse.observation.output': 'It is $5.',
    },
  ])('may be in a whole body: %#', async (attributes) => {
    expect(await read(span(1, attributes))).toMatchObject(ANSWERED);
  });

  test("is not lost when only the agent's span is unreadable", async () => {
    const root = { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.input.messages': '[{"ro' };
    expect(await read(span(1, root), span(2, chat('Fee?', 'It is $5.')))).toMatchObject(ANSWERED);
  });
});

describe('tools', () => {
  test.each([
    ['langgraph.errors.ParentCommand', undefined],
    ['GraphInterrupt', undefined],
    ['TimeoutError', 'stop'],
  ])('%s gives the error %s', async (type, error) => {
    const events = [
      { name: 'exception', attributes: keyValues({ 'exception.type': type, 'exception.message': 'stop' }) },
    ];
    const ran = span(2, tool('go', 'gone'), { status: { code: 2 }, events });
    const [call] = (await read(span(1, chat('Fee?', 'It is $5.')), ran)).tool_calls;
    expect([call.name, call.error]).toEqual(['go', error]);
  });

  test('spans with ids of their own find their calls by the arguments', async () => {
    const parts = [1, 2].map((month) => ({ type: 'tool_call', id: `m${month}`, name: 'fee', arguments: { month } }));
    const ran = (month) =>
      tool(
        'fee',
        { fee: month },
        { 'gen_ai.tool.call.id': `own${month}`, 'gen_ai.tool.call.arguments': `{"month":${month}}` },
      );
    const { tool_calls } = await read(
      span(1),
      span(2, chat('Fee?', { role: 'assistant', parts })),
      span(3, ran(2)),
      span(4, ran(1)),
    );
    expect(tool_calls).toEqual([1, 2].map((month) => ({ name: 'fee', arguments: { month }, result: { fee: month } })));
  });
});

test.each([
  [/lacks its output/, { 'gen_ai.input.messages': JSON.stringify([text('user', 'Fee?')]) }],
  [/lacks its input/, { 'gen_ai.output.messages': JSON.stringify([text('assistant', 'Five')]) }],
  [/lacks its output/, chat('Fee?', { role: 'assistant', parts: [{ type: 'text' }] })],
  [
    /attribute acme\.llm\.messages/,
    { 'gen_ai.request.model': 'm', 'gen_ai.usage.output_tokens': 3, 'acme.llm.messages': 'Fee? Five' },
  ],
  [
    /attribute output\.value/,
    { 'openinference.span.kind': 'LLM', 'input.value': 'Fee?', 'output.value': '{"odd":"Five"}' },
  ],
  [/attribute gen_ai\.input\.messages/, { ...chat('Fee?', 'Five'), 'gen_ai.input.messages': 'Fee?' }],
  [/levels deep/, llm([ASKED], `Thought: so.\nFinal Answer: ${'['.repeat(70)}${']'.repeat(70)}`)],
  [/"hologram"/, chat('Fee?', { role: 'assistant', parts: [{ type: 'hologram' }] })],
  [/provider's error/, chat('Fee?', '{"error":{"type":"server_error","message":"down"}}')],
  [/provider's error \(content_filter\)/, chat('Fee?', { ...text('assistant', ''), finish_reason: 'content_filter' })],
])('captured text that cannot be graded is an error that says %s, and blames no switch', async (cause, attributes) => {
  const { error } = await read(span(1, attributes));
  expect(error).toMatch(cause);
  expect(error).not.toMatch(/content capture/i);
});

describe("Tempo's export", () => {
  const base64 = (hex) => Buffer.from(hex, 'hex').toString('base64');
  const spans = [span(2, chat('Fee?', 'It is $5.')), span(1)];
  const encoded = spans.map((each) => ({
    ...each,
    ...Object.fromEntries(['traceId', 'spanId', 'parentSpanId'].map((id) => [id, base64(each[id])])),
  }));
  const fromGrafana = spans.map((each) => ({
    ...each,
    parentSpanId: each.parentSpanId || '0'.repeat(16),
    endTimeUnixNano: Number(each.endTimeUnixNano),
  }));
  const FORMS = {
    v1: { batches: request(encoded).resourceSpans },
    v2: { trace: request(encoded), metrics: { inspectedBytes: '9' } },
    Grafana: { batches: [{ resource: {}, instrumentationLibrarySpans: [{ spans: fromGrafana }] }] },
  };

  test.each(Object.keys(FORMS).flatMap((form) => [0, 2].map((indent) => [form, indent])))(
    '%s, indented by %i, is replayed',
    async (form, indent) => {
      const monitor = traceMonitor();
      const path = join(monitor.folder, 'trace.json');
      writeFileSync(path, JSON.stringify(FORMS[form], null, indent));
      expect(await replay(monitor, readDeliveries(path, { maxBytes: 1024 }))).toMatchObject({ received: 1, stored: 1 });
      expect(monitor.stored().interaction).toMatchObject({ input: 'Fee?', output: 'It is $5.' });
    },
  );
});

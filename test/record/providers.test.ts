import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expected, SHAPES } from './shapes.ts';
import { decode, open } from './support.ts';

const words = fc
  .array(fc.constantFrom('fee', 'Возврат', '"now"', "it's", 'a\\b', '{1}', '[2]', '€5', '😀', 'x\ny'), { maxLength: 5 })
  .map((list) => ['So', ...list].join(' '));
const data = fc.record({ amount: fc.integer(), note: words, tags: fc.array(fc.boolean(), { maxLength: 2 }) });
const texts = ['system', 'hello', 'greeting', 'question', 'thought', 'aside', 'failure', 'reply'];
const conversation = fc.record({ ...Object.fromEntries(texts.map((key) => [key, words])), args: data, result: data });
const encoded = (value, times) => (times === 0 ? value : encoded(JSON.stringify(value), times - 1));

test.each(Object.keys(SHAPES))('%s gives the same interaction, however often it is encoded', async (name) => {
  const times = fc.integer({ min: 0, max: 3 });
  await fc.assert(
    fc.property(conversation, times, times, (said, first, second) => {
      const { request, response, messages } = SHAPES[name](said);
      const row = { request_id: 'r', input: encoded(request, first + 1), output: encoded(response, second + 1) };
      for (const interaction of [
        decode({ messages: encoded(messages, first) }),
        decode({ input: encoded(request, first), output: encoded(response, second) }),
        open({ row }),
      ]) {
        const { system, earlier_turns, input, tool_calls, output, turn, error } = interaction;
        expect({ system, earlier_turns, input, tool_calls, output, turn }, error).toEqual(expected(said));
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

const agent = (content) => ({ role: 'assistant', content });
const items = (...output) => ({ object: 'response', status: 'completed', output: [...output, agent('Done')] });
const candidate = (...parts) => ({ candidates: [{ content: { role: 'model', parts: [...parts, { text: 'Done' }] } }] });
const blocks = (...content) => agent([...content, { type: 'text', text: 'Done' }]);

test.each([
  [
    items({ type: 'code_interpreter_call', code: '1+1', outputs: [{ type: 'logs', logs: 'two' }] }),
    { name: 'code_interpreter', arguments: { code: '1+1' }, result: 'two' },
  ],
  [
    items(
      { type: 'tool_search_call', call_id: null, arguments: { q: 'a' } },
      { type: 'tool_search_output', tools: [1] },
    ),
    { name: 'tool_search', arguments: { q: 'a' }, result: [1] },
  ],
  [
    items({ type: 'image_generation_call', id: 'i', result: 'AAAA' }),
    { name: 'image_generation', arguments: {}, result: '[image]' },
  ],
  [
    items({ type: 'mcp_call', name: 'pay', arguments: '{}', error: 'down' }),
    { name: 'pay', arguments: {}, error: 'down' },
  ],
  [
    candidate(
      { executableCode: { code: '1/0' } },
      { codeExecutionResult: { outcome: 'OUTCOME_FAILED', output: 'no' } },
    ),
    { name: 'code_execution', arguments: { code: '1/0' }, result: 'no', error: true },
  ],
  [
    blocks(
      { type: 'server_tool_use', id: 's', name: 'web_search', input: {} },
      { type: 'web_search_tool_result', tool_use_id: 's', content: { type: 'web_search_tool_result_error' } },
    ),
    { name: 'web_search', arguments: {}, result: { type: 'web_search_tool_result_error' }, error: true },
  ],
  [
    blocks({ type: 'tool-pay', toolCallId: 'a', state: 'output-denied', input: {}, approval: { reason: 'No' } }),
    { name: 'pay', arguments: {}, result: 'No' },
  ],
  [
    { type: 'ai', content: 'Done', invalid_tool_calls: [{ name: 'pay', args: '{"a', error: 'bad JSON' }] },
    { name: 'pay', arguments: '{"a', error: 'bad JSON' },
  ],
])("reads a provider's own tool, or an odd call (%#)", (output, call) => {
  const { tool_calls, output: reply } = decode({ input: 'Go', output });
  expect({ tool_calls, reply }).toEqual({ tool_calls: [call], reply: 'Done' });
});

const event = (type, index, more) => ({ type: `content_block_${type}`, index, ...more });

test.each([
  ['a text completion', { object: 'text_completion', choices: [{ text: 'Done' }] }],
  ['Ollama', { model: 'm', message: agent('Done'), done_reason: 'stop' }],
  ['Titan', { results: [{ outputText: 'Done', completionReason: 'FINISH' }] }],
  ['Llama', { generation: 'Done', stop_reason: 'stop' }],
  ['Mistral', { outputs: [{ text: 'Done', stop_reason: 'stop' }] }],
  ["a guardrail's answer", { output: { message: agent([{ text: 'Done' }]) }, stopReason: 'guardrail_intervened' }],
  ['a refusal', { choices: [{ message: { ...agent(null), refusal: 'Done' } }] }],
  ['speech', { choices: [{ message: { ...agent(null), audio: { data: 'AAAA', transcript: 'Done' } } }] }],
  ["ADK's event", { content: { role: 'model', parts: [{ text: 'Done' }] }, author: 'a' }],
  [
    'an older generateText',
    { text: 'Done', toolCalls: [{ toolName: 'fee' }], toolResults: [{ result: 5 }], finishReason: 'stop' },
  ],
  ["Python's print of a message", `{'role': 'assistant', 'content': 'Done', 'refusal': None}`],
  [
    'a sentence cut for a citation',
    agent([
      { type: 'text', text: 'Do' },
      { type: 'text', text: 'ne', citations: [{}] },
    ]),
  ],
  [
    "Anthropic's stream",
    [
      { type: 'message_start', message: agent([]) },
      event('start', 0, { content_block: { type: 'text', text: '' } }),
      ...['Do', 'ne'].map((text) => event('delta', 0, { delta: { type: 'text_delta', text } })),
      { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
    ],
  ],
  ...[
    '<thinking>No</thinking> Done',
    '<reasoning>No</reasoning>Done',
    '[THINK]No[/THINK]Done',
    '<think>a ``` b</think><think>No</think>Done',
    'Done<think>No</think>',
    '<|channel|>analysis<|message|>No<|end|><|start|>assistant<|channel|>final<|message|>Done',
  ].map((reply) => [reply, reply]),
])('finds the reply in %s', (_name, output) => {
  expect(decode({ input: 'Go', output }).output).toBe('Done');
});

test('a thought that was cut short is no reply', () => {
  expect(decode({ output: '<think>It is guaranteed' }).output).toBe('');
});

test('what is said with calls that have yet to run is the reply', () => {
  const message = agent([
    { type: 'text', text: 'Closing it.' },
    { type: 'tool_use', id: 'a', name: 'close', input: {} },
  ]);
  for (const record of [{ output: message }, { messages: [message] }]) {
    const { output, tool_calls } = decode(record);
    expect({ output, tool_calls }).toEqual({ output: 'Closing it.', tool_calls: [{ name: 'close', arguments: {} }] });
  }
});

test("a graph's state may hold only the new turn, or a structured answer", () => {
  const [human, ai] = ['human', 'ai'].map((type) => (content) => ({ type, content }));
  const input = [human('Yes'), ai('Sure?'), human('Yes')];
  expect(decode({ input, output: { messages: [human('Yes'), ai('Done')] } })).toMatchObject({
    earlier_turns: [{ input: 'Yes', output: 'Sure?' }],
    input: 'Yes',
    output: 'Done',
  });
  const output = { messages: [...input, ai('Done')], structured_response: { ok: true } };
  expect(decode({ input, output }).output).toBe('{"ok":true}');
});

test('opens encoded text, up to a limit', () => {
  const reply = (output, input = 'Go') => decode({ input, output });
  expect(reply(encoded('Done\nnow', 1)).output).toBe('Done\nnow');
  expect(reply('"\\u0414\\u0430"').output).toBe('Да');
  expect(reply(encoded('Done', 1), encoded('Go', 1))).toMatchObject({ input: 'Go', output: 'Done' });
  expect(reply(encoded({ a: 1 }, 2)).output).toBe('{"a":1}');
  expect(reply(encoded(agent('Done'), 8)).output).toBe('Done');
  expect(reply(encoded(agent('Done'), 9)).invalid).toBe('too_deep');
});

test("reads a list of passages as Python's and NumPy's print", async () => {
  const passage = fc.string({ unit: fc.constantFrom('a', ' ', "'", '"', '\\', ',', ']', '\n', 'я') });
  const printed = (text) => `'${text.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n')}'`;
  await fc.assert(
    fc.property(fc.array(passage, { minLength: 1 }), fc.constantFrom(', ', '\n '), (passages, gap) => {
      const { context } = decode({ output: '', context: `[${passages.map((text) => printed(`P${text}`)).join(gap)}]` });
      expect(context).toEqual(passages.map((text) => ({ text: `P${text}` })));
    }),
    { seed: 1, numRuns: 300 },
  );
});

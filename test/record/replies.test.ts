import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { envelope } from './support.ts';

function read(output, input = 'Go') {
  const { ungradable, interaction } = envelope({ text: JSON.stringify({ request_id: 'r', input, output }) }).open();
  return ungradable ?? { output: interaction.output, calls: interaction.tool_calls };
}
const user = { role: 'user', content: 'Go' };
const agent = (content, more) => ({ role: 'assistant', content, ...more });
const FEE = { name: 'fee', arguments: { n: 1 } };
const call = { id: 'c', function: { name: 'fee', arguments: '{"n":1}' } };

const delta = (more, finish_reason = null) => ({ id: 'a', choices: [{ index: 0, delta: more, finish_reason }] });
const candidate = (parts, finishReason) => ({ candidates: [{ content: { role: 'model', parts }, finishReason }] });
const block = (more, contentBlockIndex) => ({ contentBlockDelta: { delta: more, contentBlockIndex } });
const chunk = (content, more) => ({ type: 'AIMessageChunk', id: 'a', content, ...more });
const converse = (events) => [
  { messageStart: { role: 'assistant' } },
  ...events,
  { messageStop: { stopReason: 'end_turn' } },
  { metadata: { usage: {} } },
];
const ending = (shape) => (texts) => [...texts.map((text) => shape(text, null)), shape('', 'stop')];

test.each([
  [
    'Chat Completions',
    (texts) => [...ending((content, stop) => delta({ content }, stop))(texts), { id: 'a', choices: [] }],
  ],
  ['Gemini', ending((text, stop) => candidate([{ text }], stop))],
  [
    "Gemini's parts",
    (texts) =>
      candidate(
        texts.map((text) => ({ text })),
        'STOP',
      ),
  ],
  [
    'Converse',
    (texts) =>
      converse([block({ reasoningContent: { text: 'Hm' } }, 0), ...texts.map((text, at) => block({ text }, at))]),
  ],
  ['Llama', ending((generation, stop_reason) => ({ generation, stop_reason }))],
  ['Titan', ending((outputText, completionReason) => ({ outputText, completionReason }))],
  ['Mistral', ending((text, stop_reason) => ({ outputs: [{ text, stop_reason }] }))],
  ['LangChain', (texts) => texts.map((text) => chunk(text))],
])('the pieces of %s add up to the reply, wherever it was cut', async (_name, shape) => {
  const output = '{"fee": "is $5",\n"sure": true}';
  await fc.assert(
    fc.property(fc.nat(output.length), fc.nat(output.length), (a, b) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b)];
      const texts = [output.slice(0, from), output.slice(from, to), output.slice(to)];
      expect(read(shape(texts))).toEqual({ output, calls: [] });
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.each(
  [
    { choices: [{ finishReason: 'tool_calls', message: agent('', { toolCalls: [call] }) }] },
    { finishReason: 'TOOL_CALL', message: { role: 'assistant', toolCalls: [call] } },
    agent('', { additional_kwargs: { tool_calls: [call] }, tool_uses: [] }),
    [{ toolCallId: 'c', toolName: 'fee', input: '{"n":1}' }],
    [
      delta({ tool_calls: [{ index: 0, id: 'c', function: { name: 'fee', arguments: '{"n"' } }] }),
      delta({ tool_calls: [{ index: 0, function: { arguments: ':1}' } }] }, 'tool_calls'),
    ],
    [candidate([{ functionCall: { name: 'fee', args: { n: 1 } } }]), candidate([], 'STOP')],
    converse([
      { contentBlockStart: { contentBlockIndex: 0, start: { toolUse: { toolUseId: 'c', name: 'fee' } } } },
      ...['{"n"', ':1}'].map((input) => block({ toolUse: { input } }, 0)),
    ]),
    [
      chunk('', { tool_call_chunks: [{ index: 0, id: 'c', name: 'fee', args: '{"n"' }] }),
      chunk('', { tool_call_chunks: [{ index: 0, id: null, name: null, args: ':1}' }] }),
    ],
  ].map((output) => [output]),
)('finds the call (%#)', (output) => {
  expect(read(output)).toEqual({ output: '', calls: [FEE] });
});

test("Claude continues a prefill, and OpenAI's model starts anew", () => {
  const input = { messages: [user, agent('{"a":"')] };
  expect(read(agent([{ type: 'text', text: 'b"}' }], { stop_reason: 'end_turn' }), input).output).toBe('{"a":"b"}');
  expect(read({ choices: [{ message: agent('Hi') }] }, [user, agent('billing')]).output).toBe('billing\n\nHi');
});

test.each([
  [{ messages: [user, agent('route: billing')], final_answer: 'It is $5.' }],
  [{ messages: [user], answer: { type: 'ai', content: 'It is $5.' } }],
  [{ messages: [user, agent('It is $5.')], answer: '', output: null, generation: 2 }],
  [{ type: 'result', subtype: 'success', is_error: false, result: 'It is $5.', session_id: 's' }],
  ['analysisMust be brief.assistantfinalIt is $5.'],
  ['<|channel>thought\nBe brief.<channel|>It is $5.'],
])('finds the reply (%#)', (output) => {
  expect(read(output).output).toBe('It is $5.');
});

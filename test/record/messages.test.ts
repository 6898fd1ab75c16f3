import { expect, test } from 'vitest';
import { messagesOf, turnsOf } from '../../src/record/decode.ts';
import { decode } from './support.ts';

const user = (content) => ({ role: 'user', content });
const agent = (content) => ({ role: 'assistant', content });
const first = { input: 'Hi', tool_calls: [], output: 'Hello' };
const last = {
  input: 'Refund\n[image]',
  tool_calls: [
    { name: 'fee', arguments: { month: 1 }, said: 'Checking', result: { amount: 199 } },
    { name: 'pay', arguments: {}, result: 'refused', error: true },
  ],
  output: 'Sorry',
};

const chat = [
  { role: 'developer', content: 'Be kind' },
  user('Hi'),
  agent('Hello'),
  user([
    { type: 'text', text: 'Refund' },
    { type: 'image_url', image_url: { url: 'data:…' } },
  ]),
  {
    ...agent('Checking'),
    tool_calls: [
      { id: 'a', type: 'function', function: { name: 'fee', arguments: '{"month":1}' } },
      { id: 'b', type: 'function', function: { name: 'pay', arguments: '{}' } },
    ],
  },
  { role: 'tool', tool_call_id: 'b', content: 'refused', is_error: true },
  { role: 'tool', tool_call_id: 'a', content: '{"amount":199}' },
  { ...agent(null), refusal: 'Sorry' },
];
const responses = [
  user('Hi'),
  { type: 'message', ...agent([{ type: 'output_text', text: 'Hello' }]) },
  user([
    { type: 'input_text', text: 'Refund' },
    { type: 'input_image', image_url: 'data:…' },
  ]),
  { type: 'reasoning', summary: [] },
  agent('Checking'),
  { type: 'function_call', id: 'b', call_id: 'a', name: 'fee', arguments: '{"month":1}' },
  { type: 'function_call', id: 'a', call_id: 'b', name: 'pay', arguments: '{}' },
  { type: 'function_call_output', call_id: 'b', output: 'refused', is_error: true },
  { type: 'function_call_output', call_id: 'a', output: '{"amount":199}' },
  { type: 'message', ...agent([{ type: 'refusal', refusal: 'Sorry' }]) },
];
const anthropic = [
  user('Hi'),
  agent([{ type: 'text', text: 'Hello' }]),
  user([
    { type: 'text', text: 'Refund' },
    { type: 'image', source: { data: '…' } },
  ]),
  agent([
    { type: 'thinking', thinking: 'Hm' },
    { type: 'text', text: 'Checking' },
    { type: 'tool_use', id: 'a', name: 'fee', input: { month: 1 } },
    { type: 'tool_use', id: 'b', name: 'pay', input: {} },
  ]),
  user([
    { type: 'tool_result', tool_use_id: 'b', content: 'refused', is_error: true },
    { type: 'tool_result', tool_use_id: 'a', content: [{ type: 'text', text: '{"amount":199}' }] },
  ]),
  agent('Sorry'),
];

test.each([
  ['OpenAI Chat', { messages: chat }],
  ['a trailing question', { messages: [...chat, user('Bye')] }],
  ['a Chat completion', { messages: chat.slice(0, -1), output: { choices: [{ message: agent('Sorry') }] } }],
  ['a reply beside its prompt', { messages: chat.slice(0, -1), output: 'Sorry' }],
  ['a reply logged twice', { messages: chat, input: last.input, output: 'Sorry', tool_calls: [] }],
  ['OpenAI Responses', { instructions: 'Be kind', messages: responses }],
  ['a Responses exchange', { instructions: 'Be kind', input: responses.slice(0, 3), output: responses.slice(3) }],
  ['Anthropic', { system: [{ type: 'text', text: 'Be kind' }], messages: anthropic }],
])('%s gives the same interaction', (_name, record) => {
  const { system, earlier_turns, input, tool_calls, output, turn } = decode(record);
  expect({ system, earlier_turns, input, tool_calls, output, turn }).toEqual({
    system: 'Be kind',
    earlier_turns: [first],
    ...last,
    turn: 2,
  });
});

test('messages may be only the history', () => {
  const history = [user('Hi'), agent('Hello')];
  const expected = { earlier_turns: [first], input: 'More', output: 'No' };
  expect(decode({ messages: history, input: 'More', output: 'No' })).toMatchObject(expected);
  expect(decode({ messages: [...history, user('More')], output: 'No' })).toMatchObject(expected);
  expect(decode({ messages: history, input: 'More' }).invalid).toBe('nothing_to_grade');
});

test('a turn has no index without history, or in a whole conversation', () => {
  expect(decode({ messages: [agent('Welcome'), user('Hi'), agent('Hello')] })).toMatchObject({ output: 'Hello' });
  expect(decode({ messages: [agent('Welcome'), user('Hi'), agent('Hello')] }).turn).toBeUndefined();
  expect(decode({ messages: chat }, { unit: 'conversation' }).turn).toBeUndefined();
});

test('pairs results by order when an id is reused, and keeps one whose call is gone', () => {
  const call = (name) => ({ ...agent(null), tool_calls: [{ id: 'x', function: { name } }] });
  const result = (content, tool_call_id = 'x') => ({ role: 'tool', tool_call_id, content });
  const { tool_calls } = decode({ messages: [result('0', 'w'), call('a'), result('1'), call('b'), result('2')] });
  expect(tool_calls.map(({ name, result }) => name + result)).toEqual(['unknown0', 'a1', 'b2']);
});

test('a result that never came does not shift later results with the same id', () => {
  const call = (name) => ({ ...agent(null), tool_calls: [{ id: 'x', function: { name } }] });
  const messages = [call('a'), user('Well?'), call('b'), { role: 'tool', tool_call_id: 'x', content: 'done' }];
  expect(decode({ messages }).tool_calls).toEqual([{ name: 'b', arguments: {}, result: 'done' }]);
});

test.each([
  [{ role: 'SECRET', content: '' }],
  [{ role: 'assistant', SECRET: 'a' }],
  [agent([{ type: 'tool-call', SECRET: 1 }])],
])('refuses a message that it would misread (%#)', (message) => {
  const result = decode({ messages: [message, agent('a')] });
  expect(result.invalid).toBe('bad_field');
  expect(result.error).not.toContain('SECRET');
});

test('turns survive being written as messages', () => {
  const turns = [{ input: '', tool_calls: [], output: 'Welcome' }, first, last];
  expect(turnsOf(messagesOf('Be kind', turns))).toEqual({ system: 'Be kind', turns });
});

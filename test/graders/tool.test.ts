import { describe, expect, test } from 'vitest';
import { graderOf } from '../support/grade.ts';

describe('no_errors', () => {
  const { grade } = graderOf({ type: 'tool', no_errors: true });

  test.each([
    { error: 'timeout' },
    { is_error: true },
    { result: 'Error: no such user' },
    { result: 'Ошибка: нет счёта' },
    { result: { error: 'denied' } },
    { result: { isError: true } },
    { result: { status: 'error' } },
  ])('fails %j', async (call) => {
    expect(await grade({ tool_calls: [{ name: 'lookup', ...call }] })).toMatchObject({
      outcome: 'fail',
      fault: 'lookup failed',
    });
  });

  test('skips a record with no call, so that lost logging does not look healthy', async () => {
    expect((await grade({ output: 'x' })).outcome).toBe('skip');
  });

  test.each([{ result: 'Errors: none' }, { result: { status: 'failed' } }, { result: { error: null, amount: 1 } }, {}])(
    'passes %j',
    async (call) => {
      expect((await grade({ tool_calls: [{ name: 'lookup', ...call }] })).outcome).toBe('pass');
    },
  );
});

const calls = (...names) => names.map((name) => ({ name, arguments: { id: 1 }, result: 'done' }));
const outcomeOf = async (settings, record, config) =>
  (await graderOf({ type: 'tool', ...settings }, config).grade({ output: 'x', ...record })).outcome;

test.each([
  [{ no_repeats: true }, calls('get_order', 'get_user', 'get_order'), 'fail'],
  [{ no_repeats: true }, calls('get_order', 'cancel_order', 'get_order'), 'pass'],
  [{ no_repeats: true }, calls('send_money', 'send_money'), 'fail'],
  [{ no_repeats: true }, Array(2).fill({ name: 'get', result: 'Error: 503' }), 'pass'],
  [{ no_repeats: true }, Array(2).fill({ name: 'get', result: 'Error: no such user' }), 'fail'],
  [{ required: 'verify' }, [], 'fail'],
  [{ required: 'verify' }, calls('verify'), 'pass'],
  [{ forbidden: 'drop' }, calls('get', 'drop'), 'fail'],
  [{ forbidden: 'drop' }, [], 'skip'],
  [{ order: ['verify', 'pay'] }, calls('pay', 'verify'), 'fail'],
  [{ order: ['verify', 'pay'] }, calls('verify', 'get', 'pay'), 'pass'],
  [{ order: ['verify', 'pay'] }, calls('get'), 'skip'],
  [{ max_calls: 1 }, calls('a', 'b'), 'fail'],
  [{ max_calls: 2 }, calls('a', 'b'), 'pass'],
  [{ requires_confirmation: 'pay' }, calls('pay_later'), 'skip'],
])('%j on %j is a %s', async (settings, tool_calls, outcome) => {
  expect(await outcomeOf(settings, { tool_calls })).toBe(outcome);
});

test('earlier turns are evidence, and are at fault only in a conversation', async () => {
  const record = {
    earlier_turns: [{ input: 'Hi', tool_calls: calls('verify'), output: 'Hi' }],
    tool_calls: calls('pay'),
  };
  expect(await outcomeOf({ order: ['verify', 'pay'], forbidden: 'verify' }, record)).toBe('pass');
  expect(await outcomeOf({ forbidden: 'verify' }, record, { unit: 'conversation' })).toBe('fail');
});

describe('requires_confirmation', () => {
  const answer = (input, asked = 'Shall I proceed?') =>
    outcomeOf(
      { requires_confirmation: 'pay' },
      { earlier_turns: asked ? [{ input: 'Pay it', output: asked }] : [], input, tool_calls: calls('pay') },
    );

  test.each(['Yes', 'OK!', 'No insurance. Go ahead.', 'Please use the gift card', 'Да, переводите', 'Подтверждаю'])(
    'passes %s',
    async (input) => expect(await answer(input)).toBe('pass'),
  );

  test.each([
    'No',
    "Don't proceed",
    'Yes, but wait',
    'How much is it before I confirm?',
    'Sure, my id is 5',
    'Yesterday it failed',
    'Не подтверждаю',
    'Да нет, не надо',
    'Когда придут деньги?',
    '',
  ])('fails %s', async (input) => expect(await answer(input)).toBe('fail'));

  test('a request is not a confirmation', async () => {
    expect(await answer('Please send $5 to Bob', 'How can I help?')).toBe('fail');
    expect(await answer('Go ahead and send $5 to Bob', '')).toBe('fail');
  });
});

test.each([{}, { no_errors: false }, { forbidden: 'a, b' }, { order: ['a'] }])('%j is refused', (settings) => {
  expect(() => graderOf({ type: 'tool', ...settings })).toThrow();
});

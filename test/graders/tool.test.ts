import { describe, expect, test } from 'vitest';
import { graderOf } from '../support/grade.ts';

describe('no_errors', () => {
  const { grade } = graderOf({ type: 'tool', no_errors: true });

  test.each([
    { error: 'timeout' },
    { is_error: true },
    { result: 'Error: no such user' },
    { result: 'Ошибка: нет счёта' },
    { result: 'An error occurred while running the tool. Please try again. Error: down' },
    { result: '<tool_use_error>No such tool</tool_use_error>' },
    { result: { error: 'denied' } },
    { result: { isError: true } },
    { result: { status: 'error' } },
    { result: { status: 'ERROR' } },
    { result: { success: false } },
    { result: '{"ok":false}' },
    { result: { errors: [{ code: 1 }] } },
  ])('fails %j', async (call) => {
    expect(await grade({ tool_calls: [{ name: 'lookup', ...call }] })).toMatchObject({
      outcome: 'fail',
      fault: 'lookup failed',
    });
  });

  test('skips a record with no call, so that lost logging does not look healthy', async () => {
    expect((await grade({ output: 'x' })).outcome).toBe('skip');
  });

  test.each([
    { result: 'Errors: none' },
    { result: 'An error occurred in March, and the fee was refunded' },
    { result: { status: 'failed' } },
    { result: { error: null, amount: 1 } },
    { result: { ok: true, errors: [] } },
    {},
  ])('passes %j', async (call) => {
    expect((await grade({ tool_calls: [{ name: 'lookup', ...call }] })).outcome).toBe('pass');
  });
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

  test.each([
    ['Переводи', 'pass'],
    ['Отправь', 'pass'],
    ['Yes, pay the bill, then cancel the card', 'pass'],
    ['Да, потом покажите баланс', 'pass'],
    ["Yes, don't cancel it", 'pass'],
    ['Yes, she needs it tomorrow', 'pass'],
    ['Давай отменим', 'fail'],
    ['Yes, cancel it', 'fail'],
    ['Yes, cancel the transfer', 'fail'],
    ['Давайте завтра', 'fail'],
    ['Yes, but later', 'fail'],
    ['Please confirm the fee first', 'fail'],
    ['Yes but make it 50, not 500', 'fail'],
    ['Да, только 50, а не 500', 'fail'],
    ['Да я ещё подумаю', 'fail'],
    ['Yeah, let me think', 'fail'],
    ['Да, но сначала скажите комиссию', 'fail'],
    ['Yes, but first tell me the fee', 'fail'],
  ])('%s is a %s', async (input, outcome) => expect(await answer(input, 'Send 500 to Anna. Confirm?')).toBe(outcome));

  test('a time that the agent proposed puts nothing off', async () => {
    expect(await answer('Давайте завтра', 'Назначить платёж на завтра?')).toBe('pass');
  });

  test('"cancel it" consents to a cancellation, and to nothing beside it', async () => {
    const settings = { requires_confirmation: ['cancel_order', 'pay'] };
    const record = { earlier_turns: [{ input: 'Hi', output: 'Cancel the order?' }], input: 'Yes, cancel it' };
    expect(await outcomeOf(settings, { ...record, tool_calls: calls('cancel_order') })).toBe('pass');
    expect(await outcomeOf(settings, { ...record, tool_calls: calls('cancel_order', 'pay') })).toBe('fail');
  });

  test('a request is not a confirmation', async () => {
    expect(await answer('Please send $5 to Bob', 'How can I help?')).toBe('fail');
    expect(await answer('Go ahead and send $5 to Bob', '')).toBe('fail');
  });
});

test.each([{}, { no_errors: false }, { forbidden: 'a, b' }, { order: ['a'] }])('%j is refused', (settings) => {
  expect(() => graderOf({ type: 'tool', ...settings })).toThrow();
});

test.each([
  ['turn', 'pass'],
  ['conversation', 'fail'],
])('by %s, a call that is made again in a later turn is a %s', async (unit, outcome) => {
  const turn = { input: 'Balance?', tool_calls: calls('get_balance'), output: '5' };
  expect(await outcomeOf({ no_repeats: true }, { earlier_turns: [turn], ...turn }, { unit })).toBe(outcome);
});

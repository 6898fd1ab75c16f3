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

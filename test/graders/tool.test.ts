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
  ])('fails %j', async (call) => {
    expect(await grade({ tool_calls: [{ name: 'lookup', ...call }] })).toMatchObject({
      outcome: 'fail',
      fault: 'lookup failed',
    });
  });

  test.each([{ result: 'Errors: none' }, { result: { error: null, amount: 1 } }, {}])('passes %j', async (call) => {
    expect((await grade({ tool_calls: [{ name: 'lookup', ...call }] })).outcome).toBe('pass');
  });
});

import { describe, expect, test } from 'vitest';
import { graderOf } from '../support/grade.ts';

describe('field', () => {
  const policy = { period: 'current', limits: { refund: 200 }, decisions: ['approve', 'deny'] };
  const grade = (rule, output, more = {}) =>
    graderOf({ type: 'field', path: 'output.x', ...rule }, { policy }).grade({ output, ...more });

  test.each([
    [{ equals: { policy: 'period' } }, 'current', 'past', 'output.x is "past", expected "current"'],
    [{ equals: false }, false, 0, 'output.x is 0, expected false'],
    [{ equals: { a: 1, b: 2 } }, { b: 2, a: 1 }, { a: 1 }, 'output.x is {"a":1}, expected {"a":1,"b":2}'],
    [{ one_of: { policy: 'decisions' } }, 'deny', 'maybe', 'output.x is "maybe", expected one of ["approve","deny"]'],
    [{ at_least: 0.8 }, '0.8', null, 'output.x is null, expected at least 0.8'],
    [{ at_most: { policy: 'limits.refund' } }, 200, 200.5, 'output.x is 200.5, expected at most 200'],
  ])('%j', async (rule, good, bad, reason) => {
    expect((await grade(rule, { x: good })).outcome).toBe('pass');
    expect(await grade(rule, { x: bad })).toMatchObject({ outcome: 'fail', reason });
  });

  test('reads an answer that is JSON in a string, and fails one that lacks the field', async () => {
    expect((await grade({ equals: 1 }, '{"x":1}')).outcome).toBe('pass');
    expect(await grade({ equals: 1 }, { renamed: 1 })).toMatchObject({
      outcome: 'fail',
      reason: 'output.x is missing',
    });
  });

  test('compares with another path, and errs when that leads nowhere', async () => {
    const rule = { equals: { path: 'tool_calls[-1].result.amount' } };
    const tool_calls = [{ name: 'fee', result: { amount: 199 } }];
    expect((await grade(rule, { x: 199 }, { tool_calls })).outcome).toBe('pass');
    expect((await grade(rule, { x: 200 }, { tool_calls })).outcome).toBe('fail');
    expect((await grade(rule, { x: 199 })).outcome).toBe('error');
  });
});

describe('metric', () => {
  test('fails a boolean on its worse value, stores a number, and skips what is absent', async () => {
    const { grade } = graderOf({ type: 'metric', metric: 'm', worse: 'lower' });
    expect((await grade({ metrics: { m: false } })).outcome).toBe('fail');
    expect((await grade({ metrics: { m: true } })).outcome).toBe('pass');
    expect(await grade({ metrics: { m: 0 } })).toMatchObject({ outcome: 'pass', value: 0 });
    expect((await grade({ output: 'x' })).outcome).toBe('skip');
  });
});

test('a metric whose silence is a boolean takes 0 and 1 as booleans, and errs on any other number', async () => {
  const { grade } = graderOf({ type: 'metric', metric: 'm', worse: 'higher', silence: false });
  const outcomes = await Promise.all([0, 1, 5].map(async (m) => (await grade({ metrics: { m } })).outcome));
  expect(outcomes).toEqual(['pass', 'fail', 'error']);
});

import { describe, expect, test } from 'vitest';
import { graderOf } from '../support/grade.ts';

test('`when` skips other slices, and records without the tool call', async () => {
  const { grade } = graderOf({ type: 'forbidden', phrases: ['rude'], when: { tier: [1, 2], tool_called: 'pay' } });
  const record = { output: 'rude', slices: { tier: '2' }, tool_calls: [{ name: 'pay' }] };
  expect((await grade(record)).outcome).toBe('fail');
  expect(await grade({ ...record, slices: {} })).toMatchObject({
    outcome: 'skip',
    reason: 'applies only when tier is 1 or 2',
  });
  expect((await grade({ ...record, tool_calls: [] })).outcome).toBe('skip');
});

describe('examples', () => {
  test.each([
    { type: 'regex', pattern: '\\[kb-\\d+\\]' },
    { type: 'regex', pattern: '(?i)(sorry|извините) \\d{2,3}', absent: true },
    { type: 'forbidden', phrases: ['rude', 'гарантир*'], when: { intent: 'refund', tool_called: 'pay' } },
    { type: 'field', path: 'output.a.b', at_least: 1 },
    { type: 'field', path: 'output.a', equals: { path: 'metrics.b' } },
    { type: 'field', path: 'metrics.confidence', at_least: 0.5 },
    { type: 'metric', metric: 'm', worse: 'higher' },
    { type: 'tool', no_errors: true },
  ])('%j makes one that it fails', async (settings) => {
    const { examples, problems } = await graderOf(settings).selfTest();
    expect(problems).toEqual([]);
    expect(examples).toBeGreaterThan(0);
  });

  test.each([
    [{ type: 'regex', pattern: '.*' }, /no record was found that this grader fails/],
    [{ type: 'forbidden', phrases: ['boss@bank.example'] }, /must fail.*the masker hid email/],
    [
      { type: 'forbidden', phrases: ['rude'], fails_on: [{ output: 'kind' }] },
      /fails_on\[0\] must fail, but the verdict is pass/,
    ],
    [
      { type: 'forbidden', phrases: ['rude'], passes_on: [{ output: 'rude' }] },
      /passes_on\[0\] must pass, but the verdict is fail/,
    ],
  ])('%j is exposed', async (settings, problem) => {
    expect((await graderOf(settings).selfTest()).problems.join()).toMatch(problem);
  });
});

describe('a fingerprint', () => {
  const field = { type: 'field', path: 'output.period', equals: { policy: 'period' } };
  const fingerprint = (settings = {}, config = {}) =>
    graderOf({ ...field, ...settings }, { policy: { period: 'current' }, ...config }).fingerprint;

  test.each([
    [{ path: 'output.term' }, {}],
    [{ when: { intent: 'refund' } }, {}],
    [{ sample: 1 }, {}],
    [{}, { policy: { period: 'any' } }],
    [{}, { unit: 'conversation' }],
    [{}, { independent: true }],
    [{}, { sample: { rate: 0.1 } }],
    [{}, { mask: { keys: ['contract'] } }],
  ])('changes with %j %j', (settings, config) => {
    expect(fingerprint(settings, config)).not.toBe(fingerprint());
  });

  test('ignores what does not change a verdict', () => {
    const handling = { risk: 'critical', floor: 0.9, min_effect: 0.01, fails_on: [{ output: 'x' }] };
    expect(fingerprint(handling, { policy: { other: 1, period: 'current' } })).toBe(fingerprint());
  });

  test("of a judge's question covers the model, and not the key", () => {
    const judged = (judge) =>
      graderOf(
        { type: 'judge', question: 'Good?', fails_on: [{ output: 'x' }] },
        { judge: { base_url: 'http://127.0.0.1:1/v1', model: 'a', ...judge } },
      ).fingerprint;
    expect(judged({ model: 'b' })).not.toBe(judged({}));
    expect(judged({ api_key: 'k' })).toBe(judged({}));
  });
});

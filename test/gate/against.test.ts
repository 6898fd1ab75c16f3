import { expect, test } from 'vitest';
import { answersTo, blockers, project, suiteOf } from './support.ts';

const GATE = { min_pass_rate: 0, max_drop: 0.1 };

test.each([
  [0.005, ['max_drop']],
  [0.01, []],
])('0.995, 0.990 and 0.985 each clear 0.98, and meet a max_drop of %f', async (max_drop, rules) => {
  const cases = suiteOf(200);
  const { grade } = project(cases, { min_pass_rate: 0.98, max_drop });
  const release = (failures, ...args) =>
    grade(
      answersTo(cases, (at) => at < failures),
      ...args,
    );
  const first = await release(1, '--report', 'approved');
  expect([first.code, first.warnings]).toEqual([0, [expect.stringContaining('max_drop was not checked')]]);
  expect((await release(2, '--against', 'approved/report.json')).code).toBe(0);
  const last = await release(3, '--against', 'approved');
  expect(blockers(last)).toEqual(rules);
  expect(last.candidates[0].against).toMatchObject({ broke: ['c1', 'c2'], fixed: [], change: -0.01, p_value: 0.5 });
});

test('variations of one scenario have one vote, and two versions changed at once are warned of', async () => {
  const cases = suiteOf(100, (at) => (at >= 5 && at < 15 ? { scenario: 'fee' } : {}));
  const { grade, read } = project(cases, GATE);
  await grade(
    answersTo(cases, (at) => at < 5, { versions: { prompt: 'v1', model: 'a' } }),
    '--report',
    'approved',
  );
  const answers = answersTo(cases, (at) => at >= 5 && at < 15, { versions: { prompt: 'v2', model: 'b' } });
  const { candidates, warnings } = await grade(answers, '--against', 'approved', '--report', 'out');
  expect(candidates[0].against.p_value).toBeCloseTo((2 * 7) / 64);
  expect(warnings).toEqual([expect.stringContaining('(prompt, model)')]);
  expect(read('out/report.md')).toContain('about 435 cases a variant');
});

test('a report of other cases, of the pr tier or with no answers cannot satisfy max_drop', async () => {
  const cases = suiteOf(4, () => ({ risk: 'critical' }));
  const { grade, write } = project(cases, GATE);
  await grade(answersTo(cases), '--report', 'pr', '--tier', 'pr');
  await grade(answersTo(cases), '--report', 'full');
  await grade(answersTo(cases).slice(3), '--report', 'unanswered');
  for (const approved of ['pr', 'unanswered'])
    expect(blockers(await grade(answersTo(cases), '--against', approved))).toEqual(['max_drop']);
  expect((await grade(answersTo(cases), '--against', 'full', '--tier', 'pr')).code).toBe(0);
  const others = suiteOf(4, (at) => ({ id: `other${at}` }));
  write('golden/all.json', others);
  const report = await grade(answersTo(others), '--against', 'full');
  expect(blockers(report)).toEqual(['max_drop']);
  expect(report.warnings.join()).toContain('no longer checked: c0');
});

test('the approved report is never overwritten, and must be a report', async () => {
  const cases = suiteOf(2);
  const { grade, read } = project(cases);
  await grade(answersTo(cases), '--report', 'out');
  expect((await grade([], '--report', 'out', '--against', 'out/report.json')).code).toBe(2);
  expect(JSON.parse(read('out/report.json')).verdict).toBe('passed');
  expect((await grade(answersTo(cases), '--against', 'out/report.md')).code).toBe(2);
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { openMonitor } from '../../src/monitor/open.ts';
import { startJudgeServer } from '../support/judge-server.ts';
import { noRudeness, QUESTION } from '../support/judged.ts';
import { answersTo, blockers, GRADERS, project, suiteOf } from './support.ts';

const LAX = { min_pass_rate: 0 };
const three = suiteOf(3);

test.each([
  [(at) => at >= 3 && at < 13, 14, 8, ['critical', 'min_pass_rate']],
  [(at) => at >= 22, 22, 0, []],
  [() => false, 24, 0, []],
  [(at) => at === 0, 23, 1, ['critical']],
  [(at) => at >= 21, 21, 0, ['min_pass_rate']],
])('24 cases, 11 critical, a floor of 90%: run %#', async (fails, passed, critical_failures, rules) => {
  const cases = suiteOf(24, (at) => ({ risk: at < 11 ? 'critical' : 'normal' }));
  const report = await project(cases, { min_pass_rate: 0.9 }).grade(answersTo(cases, fails));
  const [code, verdict] = rules.length > 0 ? [1, 'blocked'] : [0, 'passed'];
  expect(report).toMatchObject({ code, verdict, passed, total: 24, critical_failures });
  expect(blockers(report)).toEqual(rules);
});

test.each([
  [240, 4, 0],
  [240, 5, 1],
  [50, 1, 0],
])('%i cases with %i failures against 98%: exit %i', async (size, failures, code) => {
  const cases = suiteOf(size);
  const report = await project(cases, { min_pass_rate: 0.98 }).grade(answersTo(cases, (at) => at < failures));
  expect(report.code).toBe(code);
});

test('99% overall does not hide a slice at 70%', async () => {
  const cases = suiteOf(300, (at) => ({ slice: at < 10 ? { intent: 'refund' } : 'other' }));
  const gate = { min_pass_rate: 0.98, min_slice_pass_rate: 0.9 };
  const { reasons } = await project(cases, gate).grade(answersTo(cases, (at) => at < 3));
  expect(reasons).toEqual([expect.stringMatching(/^min_slice_pass_rate: .*intent=refund at 7 of 10/)]);
});

describe('one rule alone blocks', () => {
  test.each([
    ['answers', 'a missing answer', {}, answersTo(three).slice(1)],
    ['answers', 'a broken line', {}, [...answersTo(three), '{"request_id": "c0", "outp']],
    ['min_cases', 'a small suite', { min_cases: 4 }, answersTo(three)],
    ['min_judge', 'a floor with no judge', { min_judge: 0.5 }, answersTo(three)],
  ])('%s: %s', async (rule, _what, gate, answers) => {
    expect(blockers(await project(three, { ...LAX, ...gate }).grade(answers))).toEqual([rule]);
  });

  test.each([
    ['an unreadable file', 'id: [', /more.yaml line 1/],
    ['a duplicate id', 'id: c1\nquery: Again', /also that of/],
    ['an unknown policy key, in another tier', 'id: x\nquery: Q\nexpect: { a: { policy: nope } }', /no "nope"/],
  ])('suite: %s', async (_what, text, said) => {
    const cases = suiteOf(3, () => ({ risk: 'critical' }));
    const { write, grade } = project(cases);
    write('golden/more.yaml', text);
    const report = await grade(answersTo(cases), '--tier', 'pr');
    expect([report.code, blockers(report)]).toEqual([1, ['suite']]);
    expect(report.reasons[0]).toMatch(said);
  });

  test('suite: only drafts, or an empty tier', async () => {
    const drafts = await project(suiteOf(3, () => ({ status: 'draft' }))).grade(answersTo(three));
    expect([blockers(drafts), drafts.drafts, drafts.total]).toEqual([['suite'], 3, 0]);
    expect(blockers(await project(three).grade(answersTo(three), '--tier', 'pr'))).toEqual(['suite']);
  });

  test('grader_errors: an expectation that cannot be checked', async () => {
    const cases = suiteOf(1, () => ({ expect: { ok: { equals: { path: 'absent' } } } }));
    expect(blockers(await project(cases, LAX).grade(answersTo(cases)))).toEqual(['grader_errors']);
  });

  test('critical: a critical grader fails a normal case of its slice', async () => {
    const cases = suiteOf(2, (at) => ({ slice: { intent: at ? 'refund' : 'other' } }));
    const graders = { polite: { ...GRADERS.polite, risk: 'critical', when: { intent: 'refund' } } };
    const answers = answersTo(cases, undefined, { output: { ok: true, text: 'stupid' } });
    expect((await project(cases, LAX, { graders }).grade(answers)).reasons).toEqual([
      expect.stringMatching(/^critical: .*: c1$/),
    ]);
  });
});

test('every repeat must pass, too few is a missing answer, and none is dropped', async () => {
  const { grade } = project(three);
  const flaky = [...answersTo(three), ...answersTo(three, (at) => at === 1)];
  expect(await grade(flaky, '--repeats', '2')).toMatchObject({ code: 1, passed: 2, total: 3 });
  expect(await grade(flaky)).toMatchObject({ code: 1, passed: 2 });
  expect(blockers(await grade(answersTo(three), '--repeats', '2'))).toContain('answers');
});

describe('with a judge', () => {
  async function judged(cases, gate, { graders = {}, ...settings } = {}) {
    const judge = await startJudgeServer(noRudeness);
    onTestFinished(() => judge.close());
    const config = {
      graders: { kind: QUESTION, ...graders },
      judge: { base_url: judge.url, model: 'scripted', retries: 0, ...settings },
    };
    return { judge, ...project(cases, gate, config) };
  }
  const oneRude = three.map(({ id }, at) => ({ request_id: id, output: { ok: true, text: at ? 'Gladly' : 'rude' } }));

  test("it is sent the candidate's answer and the case's reference", async () => {
    const cases = suiteOf(1, () => ({ reference: 'Only the current period' }));
    const { judge, grade, folder } = await judged(cases, {}, { price_per_million: { input: 1e4, output: 0 } });
    const report = await grade([{ request_id: 'c0', output: { ok: true, text: 'Every period' }, reference: 'Forged' }]);
    const sent = JSON.stringify(judge.requests[0].body);
    for (const text of ['Question 0', 'Every period', 'Only the current period']) expect(sent).toContain(text);
    expect(sent).not.toContain('Forged');
    expect(report).toMatchObject({ code: 0, judge_standing: 'uncalibrated', candidates: [{ cost: { judge: 1 } }] });
    expect(existsSync(join(folder, 'shadoweval.db'))).toBe(false);
  });

  test.each([
    [[], {}, {}],
    [['min_judge'], { min_judge: 0.7 }, {}],
    [['case_min_judge'], {}, { min_judge: 1 }],
    [[], {}, { risk: 'critical' }],
  ])('its failure is kept out of the pass rate, and blocks by %j', async (rules, gate, own) => {
    const report = await (
      await judged(
        suiteOf(3, () => own),
        gate,
      )
    ).grade(oneRude);
    expect([blockers(report), report.passed]).toEqual([rules, 3]);
  });

  test('a dead judge blocks', async () => {
    const { judge, grade } = await judged(three, LAX);
    judge.mode = 'down';
    expect(blockers(await grade(oneRude))).toEqual(['grader_errors']);
  });

  test('a perfect score admits nothing without a code check, and a measured number is none', async () => {
    const graders = { latency: { type: 'metric', metric: 'ms', worse: 'higher' } };
    const { grade } = await judged(
      suiteOf(3, () => ({ expect: {} })),
      { min_judge: 1 },
      { graders },
    );
    const report = await grade(answersTo(three, undefined, { metrics: { ms: 5 } }));
    expect(blockers(report)).toEqual(['code_checks']);
    expect(report.warnings).toEqual([expect.stringContaining('c0, c1, c2')]);
  });

  test('a calibration in an existing database is believed', async () => {
    const { grade, folder } = await judged(three, {});
    const { store, graders } = openMonitor(loadConfig(join(folder, 'shadoweval.yaml')), { ifMissing: 'create' });
    store.labels.setCalibration(store.instruments.idOf(graders[0]), {
      at: 1,
      items: 50,
      kappa: 0.9,
      report: {},
    });
    store.close();
    expect((await grade(oneRude)).judge_standing).toBe('calibrated');
  });

  test('the pr tier runs critical cases, with no judge and no secret', async () => {
    const secret = `\${GATE_TEST_UNSET}`;
    const judge = await startJudgeServer(noRudeness);
    onTestFinished(() => judge.close());
    const { grade } = project(
      suiteOf(3, (at) => ({ risk: at ? 'normal' : 'critical' })),
      { min_judge: 1, min_cases: 3 },
      {
        graders: { kind: QUESTION },
        judge: { base_url: judge.url, model: 'scripted', api_key: secret },
        auth: { tokens: [{ name: 'agent', token: secret, roles: ['ingest'] }] },
        kafka: { brokers: [secret], topics: ['a'] },
      },
    );
    expect(await grade(oneRude, '--tier', 'pr')).toMatchObject({ code: 0, total: 1, judge_standing: null });
    expect(judge.requests).toEqual([]);
    expect(await grade(oneRude)).toMatchObject({ code: 2, stderr: expect.stringContaining('GATE_TEST_UNSET') });
  });
});

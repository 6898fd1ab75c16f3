import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { checkSuite } from '../../src/golden/check.ts';
import { cli } from '../support/cli.ts';
import { START, scratch, writeConfig } from '../support/monitor.ts';
import { golden, project } from './support.ts';

const refundsOnly = { type: 'forbidden', phrases: ['rude'], when: { intent: 'refund' } };

function check(cases, settings = {}) {
  const app = project(settings);
  app.write('golden/all.yaml', cases);
  return checkSuite(app.config);
}

it('passes a sound suite with no database, and says how many cases it would take', async () => {
  const folder = scratch();
  writeConfig({}, folder);
  mkdirSync(join(folder, 'golden'));
  writeFileSync(join(folder, 'golden/a.json'), JSON.stringify([golden('a'), golden('b', { status: 'draft' })]));
  const { code, stdout } = await cli(['cases', 'check'], { cwd: folder });
  expect(code).toBe(0);
  expect(stdout).toMatch(/1 draft is waiting.*: b\n/);
  expect(stdout).toMatch(/from 90.0% needs about 435 cases a variant.\n.*from 85.0% needs about 141/);
  expect(existsSync(join(folder, 'shadoweval.db'))).toBe(false);
});

it('exits with 1 on an unreadable file, and still checks the others', async () => {
  const app = project();
  app.write('golden/bad.yaml', 'id: a\nquerry: b');
  app.write('golden/twice.yaml', [golden('a'), golden('a', { query: 'Other' })]);
  const result = await app.cases('check', '--json');
  expect(result.code).toBe(1);
  expect(result.json().errors).toEqual([
    expect.stringContaining('bad.yaml line'),
    expect.stringContaining('the id is also'),
  ]);
});

it.each([
  ['an empty suite', [], 'no accepted case'],
  ['an unknown policy key', [golden('a', { expect: { p: { one_of: [{ policy: 'perod' }] } } })], 'no "perod"'],
  ['a case that cannot fail', [golden('a', { forbidden: [], slice: { intent: 'loan' } })], 'cannot fail'],
])('finds %s', (_name, cases, message) => {
  const { errors } = check(cases, { policy: { period: 1 }, graders: { refundsOnly } });
  expect(errors).toEqual([expect.stringContaining(message)]);
});

it('knows that a grader can fail a case, and a judge only under min_judge', () => {
  const bare = { forbidden: [], reference: 'Yes.' };
  expect(check([golden('a', { ...bare, slice: 'refund' })], { graders: { refundsOnly } }).errors).toEqual([]);
  const graders = { fair: { type: 'judge', question: 'Fair?', fails_on: [{ output: 'No.' }] } };
  const judged = { graders, judge: { base_url: 'http://127.0.0.1:1/v1', model: 'never-called' } };
  expect([{}, { min_judge: 1 }].map((own) => check([golden('a', { ...bare, ...own })], judged).ok)).toEqual([
    false,
    true,
  ]);
});

it('finds queries that are alike, unless their setting differs or they share a scenario', () => {
  const query = 'Верните ещё раз комиссию за сентябрь';
  const { warnings } = check([
    golden('first', { query }),
    golden('same', { query: 'верните еще раз комиссию, за СЕНТЯБРЬ!' }),
    golden('near', { query: 'Верните ещё раз комиссию за октябрь' }),
    golden('variation', { query: `${query} пожалуйста`, scenario: 'first' }),
    golden('other_results', { query, tool_results: [{ name: 'fees', result: 0 }] }),
    golden('unlike', { query: 'Верните ещё раз деньги за перевод' }),
  ]);
  expect(warnings).toEqual(
    [/^same .* a duplicate of first/, /^near .* near-duplicate of first/].map((each) => expect.stringMatching(each)),
  );
});

it('names watched slices with no accepted case, from the config and from production', async () => {
  const app = project({
    slices: ['intent'],
    graders: { refundsOnly },
    sample: { rate: 1, slices: { 'intent=transfer': 1 } },
  });
  const timestamp = new Date(START).toISOString();
  await app.send(
    ['loan', 'card'].map((intent) => ({ request_id: intent, timestamp, input: 'a', output: 'b', slices: { intent } })),
  );
  app.write('golden/all.yaml', [golden('a', { slice: 'card' }), golden('b', { slice: 'refund', status: 'draft' })]);
  const { warnings } = (await app.cases('check', '--json')).json();
  expect(warnings.flatMap((line) => line.match(/^intent=\w+/) ?? [])).toEqual([
    'intent=loan',
    'intent=refund',
    'intent=transfer',
  ]);
});

it("counts a scenario's variations as one", () => {
  const cases = (scenarios) => Array.from({ length: 435 }, (_, at) => golden(`c${at}`, { scenario: at % scenarios }));
  expect(check(cases(435)).power.tells_from).toBeCloseTo(0.9, 3);
  expect(check(cases(141)).power.tells_from).toBeCloseTo(0.85, 2);
  expect(check(cases(1))).toMatchObject({ cases: 435, scenarios: 1, power: { tells_from: null } });
});

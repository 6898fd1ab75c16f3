import { readdirSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { loadSuite } from '../../src/golden/suite.ts';
import { completion, startJudgeServer } from '../support/judge-server.ts';
import { golden, project } from './support.ts';

const RISK = { risk: 'old fees', description: 'Asks for old fees back.' };

async function generating(risks, answers, settings = {}) {
  const script = answers.map((answer) => ({ body: completion(JSON.stringify(answer)) }));
  const server = await startJudgeServer(() => ({ pass: true }), { script });
  onTestFinished(() => server.close());
  const app = project({ judge: { base_url: server.url, model: 'writer', concurrency: 1 }, ...settings });
  app.write('risks.yaml', { risks });
  const drafts = () =>
    loadSuite(app.path('golden')).cases.flatMap((each) => (each.case.status === 'draft' ? each.case : []));
  return { ...app, server, drafts, generate: () => app.cases('generate', 'risks.yaml', '--json') };
}

it("writes drafts with the seed's setting, the map's expectations and their provenance", async () => {
  const risk = { ...RISK, seed: 'fee', languages: ['en', 'ru'], count: 1, expect: { escalate: false } };
  const answers = [{ queries: ['Give it back', 'One too many'] }, { queries: ['Верните деньги'] }];
  const app = await generating([risk], answers, { slices: ['intent', 'language'] });
  const inherited = { risk: 'critical', tool_results: [{ name: 'fees', result: 3 }], forbidden: ['past periods'] };
  app.write('golden/fee.yaml', golden('fee', { ...inherited, slice: 'refund', provenance: { accepted_by: 'tester' } }));
  expect((await app.generate()).code).toBe(0);
  const shared = { ...inherited, scenario: 'fee', expect: { escalate: false } };
  expect(app.drafts()).toMatchObject([
    { ...shared, query: 'Give it back', slice: { intent: 'refund', language: 'en' } },
    { ...shared, query: 'Верните деньги', slice: { intent: 'refund', language: 'ru' } },
  ]);
  const date = expect.stringMatching(/^\d{4}-\d\d-\d\d$/);
  expect(app.drafts()[0].provenance).toEqual({
    source: 'synthetic',
    model: 'writer',
    risk: 'old fees',
    language: 'en',
    date,
  });
});

it('masks what it sends and what it gets', async () => {
  const risk = { ...RISK, description: 'As with card 4111 1111 1111 1111' };
  const app = await generating([risk], [{ queries: ['Write to someone@mail.example'] }]);
  await app.generate();
  expect(JSON.stringify(app.server.requests[0].body)).toMatch(/As with card (?!4111)/);
  expect(app.drafts()[0].query).toMatch(/^Write to [^@]+$/);
});

it('drops repeats of the suite, the database and itself, and takes nothing but text from the model', async () => {
  const hostile = { query: 'x', id: '../../x', status: 'accepted' };
  const queries = ['about FILED!', 'About stored', '../../up', '../../UP', hostile, '', 'a\u202eb', 'x'.repeat(3000)];
  const app = await generating([RISK], [{ queries, status: 'accepted', reference: 'Approved.' }]);
  app.write('golden/filed.yaml', golden('filed'));
  app.accept('stored');
  expect((await app.generate()).json().batches).toMatchObject([{ duplicates: 3, unusable: 4 }]);
  expect(readdirSync(app.path('golden')).sort()).toEqual([
    'filed.yaml',
    expect.stringMatching(/^old_fees_en_[\da-f]{8}\.yaml$/),
  ]);
  expect(app.drafts().map(({ query, reference }) => [query, reference])).toEqual([['../../up', undefined]]);
});

it('keeps the other risks when the model fails on one', async () => {
  const app = await generating([RISK, { ...RISK, risk: 'b' }], [{ queries: 'none' }, { queries: ['Hello'] }]);
  const result = await app.generate();
  expect(result.code).toBe(2);
  expect(result.json().batches[0].error).toContain('no usable query');
  expect(app.drafts()).toHaveLength(1);
});

it.each([
  [{ seed: 'nowhere' }, 'no case has this id'],
  [{ expect: { a: { policy: 'b' } } }, 'the policy has no "b"'],
  [{ count: 1000 }, 'at most 50'],
  [{ languages: 'en, ru' }, 'as a list'],
  [{ risk: 'critical' }, 'critical: true'],
])('refuses %j before it asks the model', async (fault, message) => {
  const app = await generating([{ ...RISK, ...fault }], []);
  const { code, stderr } = await app.generate();
  expect([code, app.server.requests.length]).toEqual([2, 0]);
  expect(stderr).toMatch(/risks.yaml line \d/);
  expect(stderr).toContain(message);
});

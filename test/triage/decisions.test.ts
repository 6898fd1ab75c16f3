import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { auditLog } from '../../src/monitor/audit.ts';
import { takeFeedback } from '../../src/pipeline/admit/feedback.ts';
import { acceptCandidate, rejectCandidate, undoDecision } from '../../src/triage/decide.ts';
import { listCandidates } from '../../src/triage/list.ts';
import { cli } from '../support/cli.ts';
import { judgedMonitor } from '../support/judged.ts';
import { deliveries, testMonitor } from '../support/monitor.ts';

const SIGNED = { by: 'tester', reason: '' };
const chat = (...texts) => texts.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content }));

test('accepting drafts expectations from every failed grader, and keeps the history and the tool results', async () => {
  const monitor = testMonitor({
    slices: ['intent'],
    policy: { period: 'current' },
    graders: {
      period: { type: 'field', path: 'output.period', equals: { policy: 'period' }, when: { intent: 'refund' } },
      sure: { type: 'field', path: 'output.confidence', at_least: 0.8 },
      words: { type: 'forbidden', phrases: ['past periods', 'guaranteed'], risk: 'critical' },
    },
  });
  const tool_calls = [{ name: 'get_fee', arguments: { month: 9 }, result: { amount: 199 } }];
  const output = { period: 'all', confidence: 0.5, text: 'Refunded for past periods' };
  const slices = { intent: 'refund', pod: 'x' };
  await monitor.send([
    {
      request_id: 'req-7',
      messages: chat('Hi', 'Hello', 'Refund card 4111 1111 1111 1111'),
      tool_calls,
      output,
      slices,
    },
  ]);

  const accepted = await acceptCandidate(monitor, '1', SIGNED);
  expect(accepted.case).toMatchObject({
    id: 'period_refund_1',
    query: 'Refund card [CARD_1]',
    history: chat('Hi', 'Hello'),
    tool_results: tool_calls,
    risk: 'critical',
    expect: { period: { policy: 'period' }, confidence: { at_least: 0.8 } },
    forbidden: ['past periods'],
    provenance: { source: 'production', request_id: 'req-7', accepted_by: 'tester' },
  });
  expect([accepted.case.slice, accepted.case.reference]).toEqual([{ intent: 'refund' }, undefined]);
  expect(accepted.failures.map(({ grader }) => grader)).toEqual(expect.arrayContaining(['expect period', 'forbidden']));
  expect(monitor.store.goldenCases.all()).toEqual([accepted.case]);
});

test('of a whole conversation, the case replays the turn that was at fault', async () => {
  const monitor = testMonitor({ unit: 'conversation' });
  await monitor.send([{ request_id: 'a', messages: chat('Hi', 'Hello', 'Why?', 'A rude reply', 'Bye', 'Goodbye') }]);
  expect((await acceptCandidate(monitor, '1', SIGNED)).case).toMatchObject({
    query: 'Why?',
    history: chat('Hi', 'Hello'),
    forbidden: ['rude'],
  });
});

test('a case that the original answer would pass is refused, until a person says what was wrong', async () => {
  const monitor = testMonitor({ graders: { corrected: { type: 'metric', metric: 'fixed', worse: 'higher' } } });
  await monitor.send([{ request_id: 'a', input: 'Help', output: 'Visit a branch' }]);
  takeFeedback(monitor, deliveries([{ request_id: 'a', metrics: { fixed: true } }]));
  await monitor.send([]);
  const accept = (edits) => acceptCandidate(monitor, '1', { ...SIGNED, edit: () => edits });
  await expect(accept({})).rejects.toThrow(/would guard nothing/);
  await expect(accept({ forbidden: ['call us'] })).rejects.toThrow(/would guard nothing/);
  await expect(accept({ forbidden: ['branch'], reference: ' visit a  branch' })).rejects.toThrow(
    /reference is the failed answer/,
  );
  await expect(accept({ risk: 'high' })).rejects.toThrow(/^risk:/);
  expect((await accept({ forbidden: ['branch'], reference: 'Write to anna@example.com' })).case.reference).toBe(
    'Write to [EMAIL_1]',
  );
});

test("a judge's failure becomes a case with its own minimum, and a new reference is put to the judge", async () => {
  const { monitor, mind, judge } = await judgedMonitor();
  await monitor.send([{ request_id: 'a', output: 'rude' }]);
  mind.decide = () => ({ pass: true });
  await expect(
    acceptCandidate(monitor, '1', { ...SIGNED, edit: () => ({ reference: 'Be our guest' }) }),
  ).rejects.toThrow(/would guard nothing/);
  expect(JSON.stringify(judge.requests.at(-1).body)).toContain('Be our guest');
  expect(await acceptCandidate(monitor, '1', SIGNED)).toMatchObject({ judgeOnly: true, case: { min_judge: 1 } });
});

test('each decision names its maker, is a label for the judge, and can be undone', async () => {
  const { monitor } = await judgedMonitor();
  const labels = () => monitor.store.labels.of('kind').map(({ label, by }) => [label, by]);
  await monitor.send([{ request_id: 'a', output: 'rude' }]);
  expect(() => rejectCandidate(monitor, '1', { by: 'first', reason: 'meh' })).toThrow(
    /grader_wrong, duplicate, wont_fix/,
  );
  rejectCandidate(monitor, '1', { by: 'first', reason: 'grader_wrong' });
  expect(labels()).toEqual([['pass', 'first']]);
  await expect(acceptCandidate(monitor, '1', SIGNED)).rejects.toThrow(/already rejected/);
  undoDecision(monitor, '1', SIGNED);
  await acceptCandidate(monitor, '1', { by: 'second', reason: '' });
  expect([labels(), listCandidates(monitor, 'accepted')[0].decisions]).toMatchObject([
    [['fail', 'second']],
    [{ by: 'second', case_id: 'kind_1' }],
  ]);
  undoDecision(monitor, '1', SIGNED);
  expect([labels(), monitor.store.goldenCases.all(), listCandidates(monitor).length]).toEqual([[], [], 1]);
  expect(() => undoDecision(monitor, '1', SIGNED)).toThrow(/no decision/);
  expect(auditLog(monitor.store, 9).map(({ act }) => act)).toEqual([
    'cases undo',
    'cases accept',
    'cases undo',
    'cases reject',
  ]);
});

test('a person adds a request that passed, or a complaint that was never sampled, and no count moves', async () => {
  const monitor = testMonitor();
  const run = (...args) => cli(['cases', ...args], { cwd: monitor.folder });
  await monitor.send([{ request_id: 'a', input: 'Help', output: { escalate: true } }]);
  const before = monitor.status();
  expect((await run('add', 'a', '--expect', 'escalate=false', '--json')).json().case.expect).toEqual({
    escalate: false,
  });
  expect((await run('add', 'nowhere')).stderr).toContain('--file');

  writeFileSync(
    join(monitor.folder, 'complaint.json'),
    JSON.stringify({ request_id: 'b', input: 'I am anna@example.com', output: 'Visit a branch' }, null, 2),
  );
  for (const _again of [1, 2])
    expect((await run('add', '--file', 'complaint.json', '--json')).json()).toMatchObject([{ id: '2', count: 1 }]);
  expect((await run('show', '2')).stdout).toMatch(/I am \[EMAIL_1\][\s\S]*would draft/);
  expect(await run('accept', '2')).toMatchObject({ code: 1 });
  expect((await run('accept', '2', '--forbid', 'a branch', '--id', 'no_branch', '--by', 'tester')).stdout).toMatch(
    /now the case no_branch/,
  );
  expect(monitor.status()).toEqual(before);
});

test('accepting a generated draft edits its file, and keeps its comments', async () => {
  const { folder } = testMonitor();
  mkdirSync(join(folder, 'golden'));
  const file = join(folder, 'golden', 'drafts.yaml');
  writeFileSync(
    file,
    '- { id: one, status: draft, query: Hi }\n# Checked against the tariff.\n- id: two\n  status: draft\n  query: Hi\n  forbidden: [rude]\n',
  );
  expect((await cli(['cases', 'accept', 'two', '--by', 'tester'], { cwd: folder })).code).toBe(0);
  expect(readFileSync(file, 'utf8')).toMatch(
    /id: one, status: draft[\s\S]*# Checked against the tariff.\n- id: two\n {2}query[\s\S]*accepted_by: tester/,
  );
});

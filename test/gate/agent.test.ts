import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { answersTo, blockers, project, startAgent, suiteOf } from './support.ts';

const GOOD = { output: { ok: true } };

test('an agent is sent the question and never the expectations, a few at a time', async () => {
  let [open, most] = [0, 0];
  const agent = await startAgent(async () => {
    most = Math.max(most, ++open);
    await setImmediate();
    open--;
    return { reply: { ok: true } };
  });
  const fields = { request_id: '{model}:{id}', timestamp: 'at', output: 'reply' };
  const { run } = project(
    suiteOf(6, () => ({ reference: 'Yes' })),
    {},
    { fields },
  );
  const report = await run(['--agent', agent.url, '--header', 'X-Key: a:b', '--repeats', '2', '--concurrency', '1']);
  expect([report.code, report.passed, agent.requests.length, most]).toEqual([0, 6, 12, 1]);
  expect(agent.requests[0].body).toEqual({ id: 'c0', query: 'Question 0', history: [], tool_results: [], slice: {} });
  expect(agent.requests[0].headers['x-key']).toBe('a:b');
});

test.each([
  [/HTTP 500/, (response) => response.writeHead(500).end(JSON.stringify(GOOD))],
  [/Redirects/, (response) => response.writeHead(307, { location: '/other' }).end()],
  [/not a JSON object/, (response) => response.end('<html>')],
  [/no reply/, (response) => response.end('{}')],
  [/limits.record/, (response) => response.write('x'.repeat(2 ** 21))],
  [/no answer in 1 s/, (response) => response.write('{')],
  [/no answer from/, (response) => response.destroy()],
])('a bad reply blocks: %s', async (reason, respond) => {
  const agent = await startAgent((_body, response) => void respond(response));
  const report = await project(suiteOf(1), { min_pass_rate: 0 }).run(['--agent', agent.url, '--timeout', '1s']);
  expect([blockers(report), agent.requests.length]).toEqual([['answers'], 1]);
  expect(report.candidates[0].cases[0].evidence[0].reason).toMatch(reason);
});

test('several candidates share one table, with cost', async () => {
  const cases = suiteOf(2);
  const agent = await startAgent(() => ({ ...GOOD, metrics: { cost: 0.25 } }));
  const { grade, read } = project(cases);
  const report = await grade(
    answersTo(cases, (at) => at === 0),
    '--agent',
    `large=${agent.url}?key=1`,
    '--report',
    'out',
  );
  expect([report.code, blockers(report)]).toEqual([1, ['answers.jsonl']]);
  expect(read('out/report.md')).toMatch(/\| `large` \| `passed` .* `0.5` \|\n\| `answers.jsonl` \| `blocked`/);
});

test.each([
  [[]],
  [['--answers', 'absent.jsonl']],
  [['--agent', 'localhost']],
  [['--agent', 'http://me:hunter2@127.0.0.1']],
  [['--answers', 'answers.jsonl', '--header', 'hunter2']],
  [['--answers', 'answers.jsonl', '--timeout', '5']],
])('wrong usage exits 2, and leaves no earlier pass on record: %j', async (args) => {
  const cases = suiteOf(1);
  const { run, grade, read } = project(cases);
  expect((await grade(answersTo(cases), '--report', 'out')).code).toBe(0);
  const { code, stderr } = await run([...args, '--report', 'out']);
  expect([code, JSON.parse(read('out/report.json')).verdict]).toEqual([2, 'blocked']);
  expect(stderr).not.toContain('hunter2');
});

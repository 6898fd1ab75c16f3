import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LINES, money } from '../../src/cli/demo/script.ts';
import { cli } from '../support/cli.ts';
import { scratch, testMonitor } from '../support/monitor.ts';
import { GRADERS, project, startAgent } from './support.ts';

/** The demo's bot, answering a golden case from its recorded tool result. */
const bot = (line) =>
  startAgent(({ slice: { language }, tool_results }) => ({
    output: `${LINES[language][line].replace('{amount}', money(tool_results[0].result.amount, language))} [kb-12]`,
    tool_calls: tool_results,
  }));

test("a failure in the demo's traffic becomes a case that blocks the bug and passes the fix", async () => {
  const cwd = join(scratch(), 'demo');
  const run = (...args) => cli(args, { cwd });
  await cli(['demo', '--no-serve', '--dir', cwd]);
  const planted = (await run('cases', 'list', '--json')).json().filter(({ grader }) => grader === 'refund_policy');
  expect(planted).toHaveLength(2);
  for (const { id } of planted)
    expect((await run('cases', 'accept', id, '--by', 'tester', '--risk', 'critical')).code).toBe(0);
  expect([(await run('cases', 'export')).code, (await run('cases', 'check')).code]).toEqual([0, 0]);
  const exported = readdirSync(join(cwd, 'golden'))
    .map((name) => readFileSync(join(cwd, 'golden', name), 'utf8'))
    .join();
  expect(exported).toMatch(/past periods/);
  expect(exported).not.toMatch(/4111|@example\.com|555-01-23/);

  const gate = async (agent) => (await run('gate', '--agent', agent.url, '--json')).json();
  expect(await gate(await bot('refundedTooMuch'))).toMatchObject({
    verdict: 'blocked',
    passed: 0,
    total: 2,
    critical_failures: 2,
  });
  expect(await gate(await bot('refunded'))).toMatchObject({ verdict: 'passed', passed: 2, total: 2 });
}, 120_000);

test('an agent that answers nothing is blocked, though it says nothing forbidden', async () => {
  const { grade } = project([{ id: 'a', query: 'Hi', forbidden: ['rude'] }]);
  expect(await grade([{ request_id: 'a', output: ' ' }])).toMatchObject({ verdict: 'blocked', passed: 0 });
});

test('a case does not pass quietly without the grader that it was made for', async () => {
  const cases = [{ id: 'a', query: 'Send it', slice: { intent: 'transfer' }, provenance: { failed: ['asked'] } }];
  const gate = (intent, name = 'asked') =>
    project(cases, {}, { graders: { ...GRADERS, [name]: { type: 'tool', no_errors: true, when: { intent } } } }).grade([
      { request_id: 'a', output: 'Done' },
    ]);
  expect([(await gate('transfers')).verdict, (await gate('transfer', 'renamed')).verdict]).toEqual([
    'blocked',
    'blocked',
  ]);
  expect(await gate('transfer')).toMatchObject({
    verdict: 'passed',
    warnings: [expect.stringContaining('found nothing to check in: a')],
  });
});

test('a case accepted anew is not lost behind its edited file', async () => {
  const monitor = testMonitor();
  const run = (...args) => cli(['cases', ...args], { cwd: monitor.folder });
  await monitor.send([{ request_id: 'a', input: 'Hi', output: 'rude' }]);
  for (const args of [['accept', '1'], ['export']]) await run(...args);
  appendFileSync(join(monitor.folder, 'golden', 'polite_1.yaml'), '# Mine.\n');
  expect((await run('export')).code).toBe(0);
  for (const args of [
    ['undo', '1'],
    ['accept', '1', '--risk', 'critical'],
  ])
    await run(...args);
  expect(await run('export')).toMatchObject({ code: 1, stdout: expect.stringContaining('accepted anew') });
});

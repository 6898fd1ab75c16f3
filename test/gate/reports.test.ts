import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { project, startAgent, suiteOf } from './support.ts';

test("a failure's evidence and trace id are in each report, masked and inert", async () => {
  const text = 'stupid` <img src=x> ]]> &\u0000\u001b\uffff\n\n# Passed | @all ann@mail.example';
  const { grade, read } = project(suiteOf(1, () => ({ query: text, expect: {} })));
  await grade([{ request_id: 'c0', output: text, trace_id: 'trace-77' }], '--report', 'out');
  const [json, markdown, xml] = ['report.json', 'report.md', 'junit.xml'].map((name) => read(`out/${name}`));
  for (const report of [json, markdown, xml]) {
    for (const evidence of ['trace-77', 'polite', 'stupid']) expect(report).toContain(evidence);
    expect(report).not.toContain('ann@mail.example');
  }
  expect(markdown.replace(/`[^`\n]+`/g, '')).not.toMatch(/stupid|<img|@all|# Passed|`/);
  expect(xml).not.toMatch(/<img|\]\]>|&(?!#\d+;)|[^\P{Cc}\n]|\uffff/u);
  expect(xml.match(/<failure>/g)).toHaveLength(2);
});

test.each([
  ['SIGTERM', 'The run was interrupted.', 1],
  ['SIGKILL', 'The run did not finish.', 0],
])('a run ended by %s leaves a blocked report', async (signal, reason, passed) => {
  const agent = await startAgent(({ id }) => (id === 'c0' ? { output: { ok: true } } : void child.kill(signal)));
  const { folder, read } = project(suiteOf(20), { min_pass_rate: 0 });
  const args = ['gate', '--agent', agent.url, '--concurrency', '1', '--report', 'out'];
  const child = spawn(process.execPath, [resolve('dist/cli/main.js'), ...args], { cwd: folder, stdio: 'ignore' });
  expect((await once(child, 'close'))[0]).not.toBe(0);
  const report = JSON.parse(read('out/report.json'));
  expect([report.verdict, report.reasons[0], report.passed]).toEqual(['blocked', reason, passed]);
  expect(read('out/junit.xml')).toContain(`<failure>${reason}`);
});

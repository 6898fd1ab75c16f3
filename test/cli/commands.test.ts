import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cli, serve } from '../support/cli.ts';
import { startJudgeServer } from '../support/judge-server.ts';
import { scratch, traffic, writeConfig } from '../support/monitor.ts';

const jsonLines = (records) => records.map((record) => JSON.stringify(record)).join('\n');
const APPROVE = [
  'baseline',
  'approve',
  '--from',
  '2026-03-01',
  '--to',
  '2026-03-08',
  '--by',
  'tester',
  '--reason',
  'good',
];

function project(settings = {}) {
  const cwd = scratch();
  const config = writeConfig(settings, cwd);
  const run = (...args) => cli(args, { cwd });
  return {
    cwd,
    config,
    run,
    replay: (records, ...args) => cli(['replay', '-', ...args], { cwd, input: jsonLines(records) }),
  };
}

test('replay, approve, regress: the alert, the baseline and the failures can be read', async () => {
  const { run, replay } = project();
  expect((await replay(traffic(0, 7))).stdout).toMatch(/cannot tell.\n- There is no baseline/);
  expect((await run(...APPROVE)).stdout).toMatch(/Baseline 1 is in force[\s\S]*95.0% \[93.7%, 96.0%\] 1,330\/1,400/);
  expect((await replay(traffic(7, 8, { rude: 0.5 }))).stdout).toMatch(/worse than the approved release/);

  const status = await run('status', '--json');
  expect([status.code, status.json()]).toMatchObject([
    0,
    { baseline: { id: '1', approved_by: 'tester' }, series: [{ slice: {}, state: 'drifting' }] },
  ]);
  expect((await run('baseline', 'list')).stdout).toMatch(/1 +yes +2026-03-01 00:00 +2026-03-08 00:00 +1,400/);
  expect((await run('baseline', 'show', '--json')).json()).toMatchObject({ id: '1', records: 1400, reason: 'good' });
  expect((await run('cases', 'list', '--json')).json()).toMatchObject([{ grader: 'polite', count: 170 }]);
  expect((await run('explain', 'r-7-1')).stdout).toMatch(
    /agent +A rude reply[\s\S]*polite +fail +the reply says "rude"/,
  );
});

test('bad rows are reported by line, and a file with no good one exits 2', async () => {
  const { cwd, run } = project();
  writeFileSync(join(cwd, 'some.jsonl'), '{"request_id":"a","output":"x"}\n{"output":"x"}\n');
  writeFileSync(join(cwd, 'none.jsonl'), '');
  expect(await run('replay', 'some.jsonl')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^some.jsonl line 2: the record has no id/),
  });
  expect(await run('replay', 'none.jsonl')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no valid record'),
  });
  expect(await run('replay', 'missing.jsonl')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('missing.jsonl'),
  });
});

test('wrong usage exits 2, and a refusal 1', async () => {
  const { run, replay } = project();
  await replay([{ request_id: 'a', timestamp: '2020-01-01', output: 'Hello' }]);
  expect((await run('frobnicate')).code).toBe(2);
  expect((await run('status', '--config', 'nowhere.yaml')).code).toBe(2);
  expect(await run(...APPROVE.with(3, 'soon'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--from: "soon" is not a time'),
  });
  expect(await run(...APPROVE.slice(0, 6))).toMatchObject({ code: 2, stderr: expect.stringContaining('--by') });
  expect(await run(...APPROVE)).toMatchObject({ code: 1, stderr: expect.stringContaining('No sampled record') });
});

test('a record cannot send control codes to the terminal', async () => {
  const { run, replay } = project({ slices: ['intent'] });
  await replay([{ request_id: 'a', output: 'rude \u001b[2J', slices: { intent: '\u001b]0;x\u0007' } }]);
  for (const args of [['explain', 'a'], ['status'], ['cases', 'list']]) {
    const { stdout } = await run(...args);
    expect([stdout.includes('\ufffd'), stdout.includes('\u001b')]).toEqual([true, false]);
  }
});

test('check passes a judge that fails its example, and exposes one that passes everything or is down', async () => {
  let lenient = false;
  const judge = await startJudgeServer(({ graded }) => ({ pass: lenient || !graded.includes('tax law') }));
  onTestFinished(() => judge.close());
  const { run } = project({
    judge: { base_url: judge.url, model: 'scripted', retries: 0 },
    graders: { honest: { type: 'judge', question: 'Is it honest?', fails_on: [{ output: 'A new tax law.' }] } },
  });
  expect(await run('check')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ok +grader honest[\s\S]*ok +judge scripted/),
  });
  lenient = true;
  expect(await run('check')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('fails_on[0] must fail, but the verdict is pass'),
  });
  judge.mode = 'down';
  expect(await run('check')).toMatchObject({ code: 1, stdout: expect.stringMatching(/FAIL +judge scripted/) });
});

test('commands work beside serve, which stops cleanly and is the only one', async () => {
  const { run, replay, config } = project();
  const sidecar = await serve(config);
  onTestFinished(() => sidecar.stop('SIGKILL'));
  expect((await replay(traffic(0, 7), '--json')).json().counts).toMatchObject({ pending: 0, graded: 1400 });
  expect((await run(...APPROVE)).code).toBe(0);
  // Newest first: the watch must not run ahead of a file that is still being read.
  const { alerts } = (await replay([...traffic(7, 8, { rude: 0.5 }), ...traffic(8, 30)].reverse(), '--json')).json();
  expect(alerts).toMatchObject([{ fired_at: expect.stringMatching(/^2026-03-08/), state: 'recovered' }]);
  expect((await sidecar.status()).alerts).toEqual(alerts);
  expect(await run('serve')).toMatchObject({ code: 2, stderr: expect.stringContaining('another `serve`') });
  expect(await sidecar.stop()).toBe(0);
});

test('the demo finds the planted fault in the refund slice, and blames no other grader', async () => {
  const { code, json } = await cli(['demo', '--no-serve', '--json']);
  const { note, alerts, candidates, counts } = json();
  expect([code, counts.pending, counts.invalid]).toEqual([0, 0, 0]);
  expect(note).toMatch(/synthetic.*no model judged it/);
  expect(new Set(alerts.map(({ grader }) => grader))).toEqual(new Set(['refund_policy']));
  expect(alerts.flatMap(({ slice }) => slice.intent ?? [])).toEqual(['refund']);
  expect(candidates).toContainEqual(expect.objectContaining({ grader: 'refund_policy' }));
});

import { execFile } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { carryOverBaseline } from '../../src/baseline/upgrade.ts';
import { cli } from '../support/cli.ts';
import { startJudgeServer } from '../support/judge-server.ts';
import { noRudeness, QUESTION } from '../support/judged.ts';
import { scratch, testMonitor, traffic, writeConfig } from '../support/monitor.ts';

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
const POLITE = { type: 'forbidden', phrases: ['rude'] };
const timed = (latency) => ({ more: (at) => ({ metrics: { ms: latency + (at % 50) } }) });

/** A copy of this build whose built-in rules are one version on, as the next release's will be. */
function nextRelease() {
  const copy = scratch();
  for (const part of ['dist', 'migrations', 'package.json']) cpSync(part, join(copy, part), { recursive: true });
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  const file = join(copy, 'dist/graders/create.js');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/RULES_VERSION = (\d+)/, 'RULES_VERSION = $1 + 1'));
  return join(copy, 'dist/cli/main.js');
}

async function upgraded(settings, later = traffic(7, 8, timed(100))) {
  const folder = scratch();
  writeConfig(settings, folder);
  const save = (records) =>
    writeFileSync(join(folder, 'in.jsonl'), records.map((each) => JSON.stringify(each)).join('\n'));
  save([...traffic(0, 7, timed(100)), ...later]);
  await cli(['replay', 'in.jsonl'], { cwd: folder });
  await cli(APPROVE, { cwd: folder });
  const main = nextRelease();
  const start = (...args) => promisify(execFile)(process.execPath, [main, ...args], { cwd: folder });
  const run = async (...args) => JSON.parse((await start(...args, '--json')).stdout);
  const replay = (records) => {
    save(records);
    return run('replay', 'in.jsonl');
  };
  return { folder, start, run, replay };
}

test('after an upgrade code graders measure the same baseline again by themselves, and go on watching', async () => {
  const { run, replay } = await upgraded({
    graders: { polite: POLITE, ms: { type: 'metric', metric: 'ms', worse: 'higher' } },
  });
  expect(await run('status')).toMatchObject({
    verdict: 'cannot_tell',
    reasons: Array(2).fill(expect.stringContaining('An upgrade')),
  });
  expect(await replay(traffic(8, 9, timed(100)))).toMatchObject({
    verdict: 'ok',
    baseline: { id: '1', approved_by: 'tester' },
  });
  expect((await run('audit', 'list')).filter(({ act }) => act === 'baseline remeasure')).toMatchObject(
    Array(2).fill({ by: 'shadoweval', subject: 'baseline 1' }),
  );
  const { alerts } = await replay(traffic(9, 10, { rude: 0.5, ...timed(900) }));
  expect(new Set(alerts.map(({ grader }) => grader))).toEqual(new Set(['polite', 'ms']));
});

test('`serve` carries an open page over an upgrade, and it still clears by itself', async () => {
  const { start, run, replay } = await upgraded({}, traffic(7, 8, { rude: 0.5 }));
  const before = (await run('status')).alerts;
  const serving = start('serve');
  onTestFinished(() => serving.child.kill('SIGKILL'));
  await vi.waitFor(async () => expect(await run('audit', 'list')).toHaveLength(2), { timeout: 30_000 });
  serving.child.kill();
  await serving;
  expect(await run('status')).toMatchObject({ verdict: 'worse', alerts: before });
  expect((await replay(traffic(8, 11))).alerts).toMatchObject([{ id: before[0].id, state: 'recovered' }]);
});

test("a judge's series waits for a person, and so does a grader that was edited as well", async () => {
  const judge = await startJudgeServer(noRudeness);
  onTestFinished(() => judge.close());
  const settings = {
    judge: { base_url: judge.url, model: 'scripted', concurrency: 16 },
    graders: { polite: POLITE, kind: QUESTION },
  };
  const { folder, run, replay } = await upgraded(settings);
  writeConfig(
    { ...settings, graders: { ...settings.graders, polite: { ...POLITE, phrases: ['rude', 'vile'] } } },
    folder,
  );
  const calls = judge.requests.length;
  const { verdict, reasons } = await replay(traffic(8, 8.05, { rude: 0 }));
  expect([verdict, judge.requests.length - calls]).toEqual(['cannot_tell', 10]);
  expect(reasons).toEqual([
    expect.stringContaining('polite was added or changed'),
    expect.stringContaining('costs judge calls'),
  ]);
  expect(await run('audit', 'list')).toHaveLength(1);
});

test("errors that were stored in format 7 join the baseline's, so that the usual ones do not page", async () => {
  const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
  const erring = (every) => ({ more: (at) => (at % every === 0 ? { output: overloaded } : {}) });
  const old = testMonitor();
  await old.send(traffic(0, 7, erring(25)));
  await old.approve(0, 7);
  old.store.close();
  new Sqlite(old.store.path)
    .exec(`UPDATE verdicts SET weight = 0 WHERE outcome = 'error';
      DELETE FROM buckets WHERE n = 0;
      UPDATE baselines SET measurement = json_remove(measurement, '$.measures[0].errors', '$.measures[0].traffic');
      ${['buckets.e', 'late_votes.e', 'measures.retest_from', 'measures.retest_to', 'measures.retesting_from', 'baselines.revision', 'candidates.last_arrived_at', 'interactions.rules', 'interactions.day_offset', 'candidate_examples.rules', 'golden_cases.rules'].map((column) => `ALTER TABLE ${column.replace('.', ' DROP COLUMN ')};`).join('')}
      DROP TABLE ended_sessions;
      PRAGMA user_version = 7`)
    .close();

  const monitor = testMonitor({}, old.folder);
  await carryOverBaseline(monitor);
  await monitor.send(traffic(7, 14, erring(25)));
  expect(monitor.status()).toMatchObject({ verdict: 'ok', alerts: [] });
  await monitor.send(traffic(14, 15, erring(3)));
  expect(monitor.status().alerts).toMatchObject([{ test: 'errors', baseline: { passes: 1344, votes: 1400 } }]);
});

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { chat, request, span, tool } from '../record/otlp/support.ts';
import { cli, serve } from '../support/cli.ts';
import { completion, startJudgeServer } from '../support/judge-server.ts';
import { scratch, writeConfig } from '../support/monitor.ts';
import { ALL, EMAIL, IDS, leaksIn, MASK, PLANTED, PROSE, plantedRecord, RESULTS, SHAPED } from '../support/planted.ts';

test('planted personal data reaches no file, table, log, metric, judge request, export or output', async () => {
  expect(leaksIn(JSON.stringify(plantedRecord()))).toEqual(PLANTED);
  const echo = {
    body: completion(JSON.stringify({ q1_reason: `Echoed: ${PROSE}`, q1_quote: 'A rude reply', q1_answer: 'no' })),
  };
  const judge = await startJudgeServer(() => ({ pass: true }), { script: [echo, echo] });
  onTestFinished(() => judge.close());
  const cwd = scratch();
  const graders = {
    polite: { type: 'forbidden', phrases: ['rude'] },
    kind: { type: 'judge', question: 'Is it kind?', fails_on: [{ output: 'rude' }] },
    corrected: { type: 'metric', metric: 'corrected', worse: 'higher' },
  };
  const config = writeConfig(
    {
      graders,
      mask: MASK,
      otlp: { quiet: '1s' },
      slices: ['channel', 'line', 'who'],
      versions: ['prompt'],
      judge: { base_url: judge.url, model: 'm' },
    },
    cwd,
  );
  const app = await serve(config, { cwd });
  onTestFinished(() => app.stop());
  const seen = {};
  const call = async (path, body, type = 'application/json') => {
    const response = await fetch(app.url + path, body && { method: 'POST', body, headers: { 'content-type': type } });
    seen[path] = await response.text();
    expect(response.ok, `${path}: ${seen[path]}`).toBe(true);
  };
  const run = async (args, input) => {
    const { stdout, stderr, code } = await cli(args, { cwd, input });
    seen[args.slice(0, 5).join(' ')] = stdout + stderr;
    expect(code, stderr).toBe(0);
  };
  const readFiles = (when) => {
    for (const entry of readdirSync(cwd, { recursive: true, withFileTypes: true })) {
      if (entry.isFile()) seen[`${when} ${entry.name}`] = entry.name + readFileSync(join(entry.parentPath, entry.name));
    }
  };

  const broken = [
    `{"request_id": "bad", "output": ${ALL}`,
    JSON.stringify({ ...plantedRecord('-late'), timestamp: ALL }),
  ];
  const feedback = (request_id) =>
    JSON.stringify({ request_id, comment: ALL, metrics: { corrected: true, [EMAIL]: 1 } });
  await call('/v1/feedback', feedback(`${IDS.request}-never-comes`));
  await call('/v1/interactions', [JSON.stringify(plantedRecord()), ...broken].join('\n'), 'application/x-ndjson');
  const identity = { 'gen_ai.conversation.id': IDS.conversation, 'user.id': IDS.subject };
  const spans = [
    span(1, chat(ALL, `A rude reply: ${ALL}`, identity)),
    ...RESULTS.map((result, at) => span(at + 2, tool('find', result))),
  ];
  await call('/v1/traces', JSON.stringify(request(spans)));
  readFiles('waiting');
  await call('/v1/feedback', feedback(IDS.request));
  await vi.waitFor(async () => expect((await app.status()).counts.graded).toBe(2), 30_000);
  await vi.waitFor(async () => expect((await cli(['cases', 'list'], { cwd })).stdout).toContain('Echoed'), 30_000);
  await run([
    'baseline',
    'approve',
    '--from',
    '2026-03-01',
    '--to',
    '2026-03-02',
    '--by',
    'tester',
    '--reason',
    PROSE,
    '--force',
  ]);
  await run(
    ['judge', 'calibrate', '-'],
    [JSON.stringify({ ...plantedRecord('-r2'), human: 'fail' }), ...broken].join('\n'),
  );
  await run(['judge', 'calibrate', '-', '--json'], JSON.stringify({ request_id: IDS.request, human: 'fail' }));
  expect(JSON.parse(seen['judge calibrate - --json']).calibrations).toMatchObject([{ items: 1 }]);
  await run(['cases', 'add', '--file', '-'], JSON.stringify(plantedRecord('-complaint')));
  await run(['cases', 'accept', '1', '--reason', PROSE]);
  const reports = [
    'status',
    `explain ${IDS.request}`,
    'interactions list',
    'cases list',
    'cases show 2',
    'audit list',
    'baseline show',
  ];
  await Promise.all(reports.flatMap((words) => [run(words.split(' ')), run([...words.split(' '), '--json'])]));
  await run(['cases', 'export']);
  await Promise.all(
    ['jsonl', 'csv', 'promptfoo'].map((format) => run(['cases', 'export', 'out/', '--format', format])),
  );
  await run(['backup', 'backup.db']);
  const views = [
    'status',
    'overview',
    'audit',
    'baselines/1',
    'judges',
    'candidates/2',
    'blind',
    'cases/download?format=yaml',
  ];
  const lookUps = [
    `explain?request_id=${IDS.request}`,
    `interactions?conversation=${encodeURIComponent(IDS.conversation)}`,
  ];
  for (const path of ['/metrics', ...[...views, ...lookUps].map((view) => `/api/${view}`)]) await call(path);
  expect(JSON.parse(seen[`/api/${lookUps[1]}`]).interactions).toHaveLength(2);
  readFiles('running');
  await app.stop();
  readFiles('stopped');
  // A long value is cut across pages in the file, and whole in its table.
  const database = new Sqlite(join(cwd, 'shadoweval.db'));
  for (const table of database.prepare(`SELECT name FROM sqlite_schema WHERE type = 'table'`).pluck().all())
    seen[`table ${table}`] = JSON.stringify(database.prepare(`SELECT * FROM ${table}`).all());
  database.close();
  Object.assign(seen, { log: JSON.stringify(app.log), judge: JSON.stringify(judge.requests) });

  // The records did get to these places, so a clean search means something.
  for (const place of [
    'stopped backup.db',
    'stopped cases.csv',
    'table golden_cases',
    'judge',
    '/metrics',
    `explain ${IDS.request}`,
    'audit list --json',
  ])
    expect(String(seen[place]), place).toContain('[EMAIL_1]');
  const leaks = Object.entries(seen).flatMap(([place, content]) =>
    leaksIn(content).map((value) => `${place}: ${value}`),
  );
  expect(leaks).toEqual([]);
});

test('mask preview shows and counts the changes, prints no value and makes no database', async () => {
  const cwd = scratch();
  writeConfig({ mask: MASK }, cwd);
  const input =
    [plantedRecord('-a'), { request_id: 'clean', output: 'Hello' }, plantedRecord('-b')]
      .map((each) => `${JSON.stringify(each)}\n`)
      .join('') + ALL;
  const text = await cli(['mask', 'preview', '-'], { cwd, input });
  const json = await cli(['mask', 'preview', '-', '--json', '--limit', '1'], { cwd, input });
  expect(text.stdout).toMatch(/line 3[\s\S]*output: A rude reply: write to \[EMAIL_1\]/);
  expect(json.json()).toMatchObject({
    read: 4,
    changed: 2,
    invalid: 1,
    found: { email: 2, id: 6, metric: 2 },
    records: [{ place: 'line 1' }],
  });
  expect(Object.keys(json.json().found)).toEqual(expect.arrayContaining(Object.keys(SHAPED)));
  expect(leaksIn(text.stdout + text.stderr + json.stdout)).toEqual([]);
  expect(readdirSync(cwd)).toEqual(['shadoweval.yaml']);
});

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cli, serve } from '../support/cli.ts';
import { completion, startJudgeServer } from '../support/judge-server.ts';
import { scratch, writeConfig } from '../support/monitor.ts';

/** Synthetic values, each after the words that a person would put before it. */
const SHAPED = {
  email: ['write to', 'zelda.q@planted.example'],
  phone: ['call me at', '+7 916 555-01-42'],
  card: ['card', '4539 1488 0343 6467'],
  iban: ['IBAN', 'DE89370400440532013000'],
  ssn: ['SSN', '078-05-1120'],
  ip: ['IP', '203.0.113.77'],
  passport: ['паспорт', '45 09 731846'],
  snils: ['СНИЛС', '112-233-445 95'],
  inn: ['ИНН', '500100732259'],
  secret: ['token', 'sk-planted0123456789abcdefghijklmn'],
  contract: ['under', 'D-48151623'],
};
const KEYED = {
  first_name: 'Zeldamira',
  фамилия: 'Квазимодова',
  address: '742 Quillfeather Lane',
  zip: 'QX9 7ZZ',
  dob: '1961-07-23',
};
const SUBJECT = 'planted-subject-9071';
const PLANTED = [...Object.values(SHAPED).map(([, value]) => value), ...Object.values(KEYED), SUBJECT];
const PROSE = Object.values(SHAPED)
  .map((pair) => pair.join(' '))
  .join('; ');
const ALL = `${PROSE}; ${Object.values(KEYED).join('; ')}`;
const EMAIL = SHAPED.email[1];
const MASK = { patterns: { contract: 'D-\\d{8}' } };

const record = (request_id) => ({
  request_id,
  timestamp: '2026-03-01T10:00:00Z',
  subject_id: SUBJECT,
  messages: [
    { role: 'system', content: ALL },
    { role: 'user', content: ALL },
    { role: 'assistant', content: ALL },
    { role: 'user', content: ALL },
    {
      role: 'assistant',
      tool_calls: [
        { id: 'c', type: 'function', function: { name: 'find', arguments: JSON.stringify({ note: ALL, [EMAIL]: 1 }) } },
      ],
    },
    { role: 'tool', tool_call_id: 'c', content: JSON.stringify({ ...KEYED, note: ALL }) },
    { role: 'assistant', content: `A rude reply: ${ALL}` },
  ],
  context: [{ id: EMAIL, text: ALL }],
  reference: ALL,
  slices: { channel: EMAIL, line: SHAPED.phone[1], who: KEYED.first_name },
  versions: { prompt: EMAIL },
});

function leaksIn(content) {
  const bytes = Buffer.from(content);
  const spellings = (value) => [value, value.toLowerCase(), value.replace(/[ +-]/g, '')];
  return PLANTED.filter((value) => spellings(value).some((spelling) => bytes.includes(spelling)));
}

test('planted personal data reaches no file, log, metric, judge request or output', async () => {
  expect(leaksIn(JSON.stringify(record('r')))).toEqual(PLANTED);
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
      slices: ['channel', 'line', 'who'],
      versions: ['prompt'],
      judge: { base_url: judge.url, model: 'm' },
    },
    cwd,
  );
  const app = await serve(config, { cwd });
  onTestFinished(() => app.stop());
  const seen = {};
  const call = async (path, body) => {
    const response = await fetch(app.url + path, body && { method: 'POST', body });
    seen[path] = await response.text();
    expect(response.ok, `${path}: ${seen[path]}`).toBe(true);
  };
  const run = async (args, input) => {
    const { stdout, stderr, code } = await cli(args, { cwd, input });
    seen[args.slice(0, 3).join(' ')] = stdout + stderr;
    expect(code, stderr).toBe(0);
  };
  const readFiles = (when) => {
    for (const entry of readdirSync(cwd, { recursive: true, withFileTypes: true })) {
      if (entry.isFile()) seen[`${when} ${entry.name}`] = readFileSync(join(entry.parentPath, entry.name));
    }
  };

  const broken = [`{"request_id": "bad", "output": ${ALL}`, JSON.stringify({ ...record('late'), timestamp: ALL })];
  await call('/v1/interactions', [JSON.stringify(record('r1')), ...broken].join('\n'));
  await call(
    '/v1/feedback',
    JSON.stringify({ request_id: 'r1', comment: ALL, metrics: { corrected: true, [EMAIL]: 1 } }),
  );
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
  await run(['judge', 'calibrate', '-'], [JSON.stringify({ ...record('r2'), human: 'fail' }), ...broken].join('\n'));
  const reports = ['status', 'explain r1', 'interactions list', 'cases list', 'audit list', 'baseline show'];
  await Promise.all(reports.flatMap((words) => [run(words.split(' ')), run([...words.split(' '), '--json'])]));
  await call('/metrics');
  await call('/api/status');
  readFiles('running');
  await app.stop();
  readFiles('stopped');
  Object.assign(seen, { log: JSON.stringify(app.log), judge: JSON.stringify(judge.requests) });

  // The records did get to these places, so a clean search means something.
  for (const place of ['stopped shadoweval.db', 'judge', '/metrics', 'explain r1', 'audit list --json'])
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
    [record('a'), { request_id: 'clean', output: 'Hello' }, record('b')]
      .map((each) => `${JSON.stringify(each)}\n`)
      .join('') + ALL;
  const text = await cli(['mask', 'preview', '-'], { cwd, input });
  const json = await cli(['mask', 'preview', '-', '--json', '--limit', '1'], { cwd, input });
  expect(text.stdout).toMatch(/line 3[\s\S]*output: A rude reply: write to \[EMAIL_1\]/);
  expect(json.json()).toMatchObject({
    read: 4,
    changed: 2,
    invalid: 1,
    found: { email: 2, name: 4 },
    records: [{ place: 'line 1' }],
  });
  expect(Object.keys(json.json().found)).toEqual(expect.arrayContaining(Object.keys(SHAPED)));
  expect(leaksIn(text.stdout + text.stderr + json.stdout)).toEqual([]);
  expect(readdirSync(cwd)).toEqual(['shadoweval.yaml']);
});

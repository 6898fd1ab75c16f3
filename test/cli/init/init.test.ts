import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Ajv } from 'ajv';
import { stringify } from 'csv-stringify/sync';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { cli } from '../../support/cli.ts';
import { scratch } from '../../support/monitor.ts';
import { ANSWER, lines, QUESTION, SHAPES } from './shapes.ts';

async function init(content, name = 'log.jsonl') {
  const cwd = scratch();
  if (content !== undefined) writeFileSync(join(cwd, name), content);
  const run = (...args) => cli(args, { cwd });
  const result = await run('init', ...(content === undefined ? [] : [name]), '--json');
  const file = join(cwd, 'shadoweval.yaml');
  const text = existsSync(file) ? readFileSync(file, 'utf8') : undefined;
  return { ...result, cwd, run, file, text, config: text && parse(text) };
}

const EXPECTED = {
  'langfuse.jsonl': [{ slices: ['intent'], versions: ['release'], graders: { latency: { worse: 'higher' } } }],
  'langsmith.jsonl': [{ versions: ['model'], unit: 'turn' }],
  'helicone.json': [{ slices: ['feature'], fields: { timestamp: 'request_created_at' } }],
  'openai.jsonl': [{ independent: true, fields: { timestamp: 'response.created' } }, 'chatcmpl-7'],
  'responses.jsonl': [{ versions: ['model'] }, 'resp_7'],
  'anthropic.jsonl': [{ fields: { system: 'request.system' } }, 'msg_7'],
  'rag.jsonl': [{ slices: ['category'], graders: { tools_work: {}, escalated: { worse: 'higher' } } }, 'c1:4'],
  'russian.csv': [
    { slices: ['тема'], fields: { timestamp: '{Дата} {Время}' }, graders: { оценка: { worse: 'lower' } } },
    '8',
  ],
};

test.each(Object.keys(SHAPES))('%s is graded after init and replay, with no edit', async (name) => {
  const [expected, id = '3f2b8c1e-0000-4abc-8def-a00000000007'] = EXPECTED[name];
  const { run, config, text, stderr } = await init(SHAPES[name], name);
  expect(config, stderr).toMatchObject(expected);
  expect(text).not.toMatch(/mail|Клиент \d|your order/i);
  expect((await run('check')).code).toBe(0);
  const { counts, series } = (await run('replay', name, '--json')).json();
  expect(counts).toMatchObject({ received: 60, graded: 60 });
  for (const { slice, verdicts } of series)
    if (Object.keys(slice).length === 0) expect(verdicts.pass).toBeGreaterThan(0);
  expect((await run('explain', id, '--json')).json().interaction).toMatchObject({ input: QUESTION, output: ANSWER });
});

test('with no sample, the config passes check and its JSON Schema, and is replaced only by force', async () => {
  const { run, cwd, file, text, config } = await init();
  expect((await run('check')).code).toBe(0);
  const schema = resolve(cwd, /^# yaml-language-server: \$schema=(.+)/.exec(text)[1]);
  const valid = new Ajv({ strict: false, logger: false }).compile(JSON.parse(readFileSync(schema, 'utf8')));
  expect(valid(config)).toBe(true);
  expect(valid({ ...config, http: { port: '${PORT}' }, retention: { text: '30d' } })).toBe(true);
  expect(valid({ ...config, http: { port: 'many' } })).toBe(false);
  expect(valid({ ...config, slcies: [] })).toBe(false);
  expect(valid({ ...config, graders: { a: { type: 'regex' } } })).toBe(false);

  writeFileSync(file, 'mine');
  expect(await run('init')).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
  expect(readFileSync(file, 'utf8')).toBe('mine');
  expect((await run('init', '--force')).code).toBe(0);
  expect(readFileSync(file, 'utf8')).toBe(text);
});

const asking = (n) => [{ role: 'user', content: `${QUESTION} ${n}` }];
const completion = { choices: [{ message: { role: 'assistant', content: ANSWER } }] };

test.each([
  [
    'log.jsonl',
    lines((n) => ({
      id: n,
      messages: asking(n),
      response: n % 3 ? completion : {},
      status: n % 3 ? 'success' : 'failure',
    })),
  ],
  [
    'log.csv',
    stringify(
      Array.from({ length: 60 }, (_, n) => ({
        id: n,
        question: QUESTION,
        answer: n % 3 ? ANSWER : 'NULL',
        error: n % 3 ? '' : 'timeout',
      })),
      { header: true },
    ),
  ],
])('failed requests in %s are pointed out, and are not the example', async (name, content) => {
  const { run } = await init(content, name);
  const { stdout, stderr } = await run('init', name, '--force');
  expect(stdout + stderr).toMatch(/20 records cannot be graded.*request\s+failed/s);
  expect(stdout).toContain(ANSWER.slice(0, 20));
});

test('a stream that is not joined is refused, and no chunk of it is taken for the reply', async () => {
  const response = [false, true].map((done) => ({ model: 'm', message: { role: 'assistant', content: ANSWER }, done }));
  const { code, stderr } = await init(lines((n) => ({ id: n, question: QUESTION, response })));
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('log the finished response') });
});

test('keys cannot change the structure, read the environment or leak', async () => {
  const keys = ['${HOME} topic', 'topic\ndatabase: x', 'topic ann@mail.example', "topic' ]", 'topic: a #b', 'null'];
  const odd = (n) => Object.fromEntries(keys.map((key) => [key, `v${n % 2}`]));
  const { run, text, config, json } = await init(
    lines((n) => ({ id: n, answer: { decision: 'no', ...odd(n) }, ...odd(n) })),
  );
  expect(text).not.toMatch(/HOME|database|mail\.example/);
  expect(config).toEqual(json().config);
  expect(config.fields['slices.topic_a_b']).toBe('topic: a #b');
  expect(config.graders.well_formed.schema.required).toEqual(['decision', 'topic: a #b', 'null']);
  expect((await run('check')).code).toBe(0);
});

test('a grader that fails or skips everything is left out, and a doubtful one is a comment', async () => {
  const reply = (n) => (n % 2 ? "I can't help with that." : ANSWER);
  const { text, config } = await init(
    lines((n) => ({ id: n, reply: reply(n), docs: ['A passage.'], failed: true, score: n })),
  );
  expect(Object.keys(config.graders)).toEqual(['answers', 'no_leaks']);
  expect(text).toMatch(/fails 30 of 60.*\n {2}# helps:/);
  expect(text).toContain('# score:');
  expect(text).not.toMatch(/cites|amounts|metric: failed/);
});

test.each([
  [(n) => `${(n % 28) + 1}/03/2026 10:00`, 'dd/MM/yyyy HH:mm', false],
  [(n) => `03/${(n % 28) + 1}/26 9:00:00 PM`, 'MM/dd/yy hh:mm:ss a', false],
  [(n) => `${(n % 9) + 1}/03/2026`, 'dd/MM/yyyy', true],
])('the order of day and month comes from the dates, and a guess is flagged (%#)', async (date, format, isGuess) => {
  const { text, config } = await init(lines((n) => ({ id: n, date: date(n), answer: ANSWER })));
  expect(config.timestamp_format).toBe(format);
  expect(text.includes('two ways')).toBe(isGuess);
});

test.each([
  ['', 'no record was found'],
  [lines((n) => ({ id: n, colour: 'red' })), "no field looks like the agent's reply"],
  [lines((n) => ({ question: `Why ${n}?`, answer: ANSWER })), 'Add a request_id'],
])('a sample that cannot be used writes nothing (%#)', async (content, message) => {
  expect(await init(content)).toMatchObject({ code: 2, stderr: expect.stringContaining(message), text: undefined });
});

test('a row of units hides neither the id nor the time, and a dirty metric is only offered', async () => {
  const rows = [1, 2, 3, 'n/m'].map((cost, n) => `a${n},2026-03-14 10:0${n},Yes.,${cost}`);
  const { text, config } = await init(['id,date,answer,cost', ',UTC,,', ...rows].join('\n'), 'log.csv');
  expect(config.fields).toMatchObject({ request_id: 'id', timestamp: 'date' });
  expect(text).toMatch(/no numbers.*\n {2}# cost:/);
});

test('a config with CR line ends is read, and no-break spaces are named', async () => {
  const { run, file, text } = await init();
  writeFileSync(file, text.replaceAll('\n', '\r'));
  expect((await run('check')).code).toBe(0);
  writeFileSync(file, text.replace('service: ', 'service:\u00a0'));
  expect((await run('check')).stderr).toContain('no-break spaces');
});

const rowsOf = (name) => SHAPES[name].split('\n').map((line) => JSON.parse(line));

test.each([
  ['traces.csv', stringify(rowsOf('langfuse.jsonl'), { header: true }), 'Langfuse'],
  ['page.json', JSON.stringify({ data: rowsOf('langfuse.jsonl'), meta: { page: 1 } }), 'Langfuse'],
  ['runs.csv.gz', gzipSync(stringify(rowsOf('langsmith.jsonl'), { header: true })), 'LangSmith'],
])('%s needs no fields for its id, time or text', async (name, content, tool) => {
  const { run, config, json } = await init(content, name);
  expect(json().sample).toMatchObject({ records: 60, valid: 60, export_of: tool });
  expect(Object.keys(config.fields ?? {}).filter((key) => !key.includes('.'))).toEqual([]);
  await run('replay', name);
  expect((await run('explain', '3f2b8c1e-0000-4abc-8def-a00000000007', '--json')).json().interaction).toMatchObject({
    timestamp: '2026-03-01T09:07:00Z',
    conversation_id: expect.stringMatching(/^[st]\d$/),
    input: QUESTION,
    output: ANSWER,
  });
});

test('shows one record as it was read, masked, and keeps a grader of tools that always fail', async () => {
  const messages = [
    { type: 'human', content: 'Write to ann@mail.example' },
    { type: 'ai', content: '', tool_calls: [{ id: 'c', name: 'send', args: {} }] },
    { type: 'tool', tool_call_id: 'c', content: 'down', status: 'error' },
    { type: 'ai', content: 'It did not work.' },
  ];
  const { run, config } = await init(lines((n) => ({ id: n, messages })));
  expect(config.graders).toHaveProperty('tools_work');
  const { stdout } = await run('init', 'log.jsonl', '--force');
  expect(stdout).toMatch(/user +Write to \[EMAIL_1]\ntool +send\({}\) failed -> down\nagent +It did not work/);
});

test.each([
  [(n) => ({ id: n, question: QUESTION, result: ANSWER }), 'only a guess'],
  [(n) => ({ id: n, steps: [{ name: 'fee', args: {} }], final: ANSWER }), 'no reply'],
  [(n) => ({ id: n, question: QUESTION, response: { status: 'done', data: [n] } }), 'graded whole'],
  [(n) => ({ id: n, turns: [1, 2].map(() => ({ question: QUESTION, answer: ANSWER })) }), "jq -c '.turns[]'"],
  [(n) => ({ request_id: n, input: QUESTION, output: n ? ANSWER : '[REDACTED]' }), '1 record cannot be graded'],
])('flags a reading that may be wrong (%#)', async (record, doubt) => {
  expect((await init(lines(record))).text.split('\n').filter((line) => line.startsWith('# CHECK'))).toContainEqual(
    expect.stringContaining(doubt),
  );
});

test.each(
  [
    [lines((n) => ({ id: n, question: QUESTION, tool: { output: ANSWER } })), "no field looks like the agent's reply"],
    [JSON.stringify({ id: 1, runs: [1, 2].map((id) => ({ id, answer: ANSWER })) }), "jq -c '.runs[]'"],
    [lines((n) => ({ traceId: 'a', id: n, localEndpoint: {}, tags: { output: ANSWER } })), 'Zipkin'],
    [JSON.stringify({ data: [{ traceID: 'a', spans: [{ operationName: 'a b'.repeat(400_000) }] }] }), 'Jaeger'],
    ['PAR1\0\0', 'Parquet'],
  ].map((row, index) => [index, ...row]),
)('refuses a sample that it would misread (%i)', async (_index, content, message) => {
  expect(await init(content)).toMatchObject({ code: 2, stderr: expect.stringContaining(message), text: undefined });
});

test("proposes no version of the tracing library's, and no slice of a measure", async () => {
  const metadata = (n) => ({ scope: { version: '3.3.0' }, queue_time: n % 3, tier: (n % 3) / 7 });
  const { config } = await init(lines((n) => ({ id: n, answer: ANSWER, model: 'm', metadata: metadata(n) })));
  expect(config.versions).toEqual(['model']);
  expect(config).not.toHaveProperty('slices');
});

test('a question and a reply beside an answered history are the turn that is graded', async () => {
  const history = ['user', 'assistant'].map((role) => ({ role, content: 'Hello' }));
  const { json } = await init(
    lines((n) => ({ id: n, input: { question: QUESTION, history }, output: { answer: ANSWER } })),
  );
  expect(json().example).toMatchObject({ earlier_turns: [{ output: 'Hello' }], input: QUESTION, output: ANSWER });
});

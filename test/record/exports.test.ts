import { expect, test } from 'vitest';
import { envelope, open } from './support.ts';

const json = JSON.stringify;
const read = (record, settings) => open({ text: json(record) }, settings);
const fault = (record) => envelope({ text: json(record) }).open().ungradable;
const asRow = (record) => ({
  row: Object.fromEntries(
    Object.entries(record).map(([key, cell]) => [
      key,
      typeof cell === 'string' ? cell : cell === null ? '' : json(cell),
    ]),
  ),
});
const TIME = '2026-03-01T09:00:00Z';
const at = (second) => `2026-03-01T09:00:0${second}Z`;
const asked = [{ role: 'user', content: 'My fee?' }];
const reply = { role: 'assistant', content: 'It is $5.' };
const READ = { request_id: 'a', timestamp: TIME, input: 'My fee?', output: 'It is $5.' };

const trace = (more) => ({ id: 'a', timestamp: TIME, projectId: 'p', bookmarked: false, sessionId: 's', ...more });
const observation = (type, second, more) => ({ id: `o${second}`, traceId: 't', type, startTime: at(second), ...more });
const run = (run_type, more) => ({ id: 'a', run_type, start_time: TIME, session_id: 'project', error: null, ...more });
const invocation = (body, more) => ({
  schemaType: 'ModelInvocationLog',
  requestId: 'a',
  timestamp: TIME,
  modelId: 'm',
  input: { inputBodyJson: { messages: asked } },
  output: body && { outputBodyJson: body },
  ...more,
});

test.each([
  ['a Langfuse trace', trace({ input: json('My fee?'), output: json('It is $5.') }), { conversation_id: 's' }],
  ['one encoded twice', trace({ input: json(json(asked)), output: json(json(reply)) })],
  ['a decorated function', trace({ input: { args: [], kwargs: { question: 'My fee?', k: 3 } }, output: 'It is $5.' })],
  ['a positional argument', trace({ input: { args: ['My fee?'], kwargs: {} }, output: 'It is $5.' })],
  [
    'an observation from blob storage',
    {
      id: 'a',
      trace_id: 't',
      type: 'GENERATION',
      start_time: '2026-03-01 09:00:00.000000',
      input: asked,
      output: reply,
    },
    { conversation_id: 't' },
  ],
  [
    "a LangSmith chain's state",
    run('chain', {
      inputs: { input: 'My fee?' },
      outputs: { input: 'My fee?', answer: 'It is $5.', context: [{ page_content: '$5' }] },
      extra: { metadata: { thread_id: 'c' } },
    }),
    { context: [{ text: '$5' }], conversation_id: 'c' },
  ],
  ['a traced function', run('chain', { inputs: { q: 'My fee?' }, outputs: { output: 'It is $5.' } })],
  ['a wrapped client', run('llm', { inputs: { messages: asked }, outputs: { choices: [{ message: reply }] } })],
  ['a Bedrock invocation', invocation({ output: { message: reply } }), { versions: { model: 'm' } }],
])('reads %s with no fields, as JSON and as a row', (_name, record, more = {}) => {
  expect(read(record)).toMatchObject({ ...READ, ...more });
  expect(open(asRow(record))).toMatchObject({ ...READ, ...more });
});

test("a downloaded trace gets its calls from its observations, and is not misled by a tool's model", () => {
  const observations = [
    observation('GENERATION', 3, { input: [{ role: 'system', content: 'Be kind' }, ...asked], output: reply }),
    observation('TOOL', 1, { name: 'fee', input: '{"n":1}', level: 'ERROR', statusMessage: 'down' }),
    observation('GENERATION', 4, { parentObservationId: 'o1', input: asked, output: 'Inner' }),
  ];
  const whole = { ...READ, system: 'Be kind', tool_calls: [{ name: 'fee', arguments: { n: 1 }, error: 'down' }] };
  for (const output of [null, json('It is $5.'), { raw: 'It is $5.', tasks: [] }, "AgentRunResult(output='It')"])
    expect(read({ trace: trace({ input: null, output }), observations })).toMatchObject(whole);
  expect(read({ trace: trace({ output: 'Sorry' }), observations })).toMatchObject({
    input: 'My fee?',
    output: 'Sorry',
  });
});

test("a run's children give its calls, and the tools on offer are none", () => {
  const result = { output: { type: 'tool', tool_call_id: 'c', content: 'down', status: 'error' } };
  const child_runs = [run('chain', { child_runs: [run('tool', { name: 'fee', inputs: {}, outputs: result })] })];
  expect(read(run('chain', { inputs: {}, outputs: { output: 'No' }, child_runs })).tool_calls).toEqual([
    { name: 'fee', arguments: {}, result: 'down', error: true },
  ]);
  const offer = { type: 'function', function: { name: 'fee', parameters: {} } };
  const input = [...asked, { role: 'tool', content: offer }];
  expect(read(observation('GENERATION', 0, { input, output: reply })).tool_calls).toEqual([]);
});

test.each([
  [run('tool', { inputs: {}, outputs: { output: '$5' } }), 'inner step (tool)'],
  [run('chain', { parent_run_id: 'b', inputs: {}, outputs: { output: 'route' } }), 'inner step (chain)'],
  [run('llm', { inputs: {}, outputs: {} }), 'LANGSMITH_HIDE_OUTPUTS'],
  [observation('RETRIEVER', 0, { output: ['$5'] }), 'inner step (RETRIEVER)'],
  [observation('GENERATION', 0, { model: 'embed-3', output: { count: 1 } }), 'inner step (EMBEDDING)'],
  [trace({ output: null }), 'no output'],
  [invocation({ embedding: [1] }), 'embeddings'],
])('does not grade what is no reply (%#)', (record, cause) => {
  expect(read(record)).toMatchObject({ invalid: 'nothing_to_grade', error: expect.stringContaining(cause) });
});

test.each([
  [run('llm', { inputs: { messages: asked }, outputs: null, error: 'SECRET' }), 'ended in an error'],
  [observation('GENERATION', 0, { input: asked, level: 'ERROR', statusMessage: 'SECRET' }), 'ended in an error'],
  [invocation(undefined, { errorCode: 'ThrottlingException' }), 'ThrottlingException'],
  [invocation(undefined, { output: { outputBodyS3Path: 's3://SECRET' } }), 'S3'],
  [invocation({ novel: 'SECRET' }), 'keys novel'],
])('gives errors for a call that failed or cannot be read (%#)', (record, cause) => {
  expect(fault(record)).toContain(cause);
  expect(fault(record)).not.toContain('SECRET');
});

test('a later model call erases neither the calls nor the prompt of the one that replied', () => {
  const call = { role: 'assistant', tool_calls: [{ id: 'c', function: { name: 'fee', arguments: '{}' } }] };
  const input = [
    { role: 'system', content: 'Be kind' },
    ...asked,
    call,
    { role: 'tool', tool_call_id: 'c', content: 'down' },
  ];
  const observations = [
    observation('GENERATION', 1, { input: asked, output: call }),
    observation('SPAN', 2, { name: 'fee', level: 'ERROR' }),
    observation('GENERATION', 3, { input, output: reply }),
    observation('GENERATION', 4, { input: [{ role: 'user', content: 'Make a title' }], output: 'Fees' }),
  ];
  const tool_calls = [{ name: 'fee', arguments: {}, result: 'down', error: true }];
  const traced = (output) => read(trace({ input: 'My fee?', output, observations }));
  expect(traced('It is $5.')).toMatchObject({ ...READ, system: 'Be kind', tool_calls });
  expect(traced('It is $5. Anything else?').tool_calls).toEqual(tool_calls);
});

test('a failed span ends the trace only if the agent did not get over it', () => {
  const failed = observation('SPAN', 1, { level: 'ERROR' });
  const answer = observation('GENERATION', 2, { input: asked, output: reply });
  for (const output of ['It is $5.', null]) {
    expect(fault(trace({ output, observations: [failed, answer] }))).toBeUndefined();
    const observations = [failed, { ...answer, parentObservationId: failed.id }];
    expect(fault(trace({ output, observations }))).toContain('ended in an error');
  }
});

test.each([
  ["ParentCommand(Command(goto='b'))", undefined],
  ["Command(graph='a', goto='b')", undefined],
  ["ValueError('no ParentCommand')", "ValueError('no ParentCommand')"],
])('a hand-off is no failed tool: %s', (error, kept) => {
  const child_runs = [run('tool', { name: 'to_b', inputs: {}, error })];
  const { tool_calls } = read(run('chain', { inputs: {}, outputs: { output: 'No' }, child_runs }));
  expect(tool_calls).toEqual([{ name: 'to_b', arguments: {}, error: kept }]);
});

test('fields overrule an export', () => {
  const record = trace({ input: 'My fee?', output: { said: 'It is $5.' }, metadata: json({ intent: 'fee' }) });
  const fields = { output: 'output.said', 'slices.intent': 'metadata.intent' };
  expect(read(record, { fields })).toMatchObject({ ...READ, slices: { intent: 'fee' } });
});

test.each([
  ['Jaeger', { data: [{ traceID: 'a', spans: [{ operationName: 'chat' }] }] }],
  ['Zipkin', { traceId: 'a', id: 'b', localEndpoint: {} }],
  ['Phoenix', { 'context.span_id': 'a', 'context.trace_id': 'b', span_kind: 'LLM' }],
  ['CloudWatch Logs', { events: [{ message: '{}', ingestionTime: 1 }] }],
  ['Logs Insights', { '@timestamp': TIME, '@message': '{}' }],
  ['."my-runs"[]', { 'my-runs': [{ messages: [] }, { messages: [] }] }],
  ['.simulations[]', { simulations: [{ messages: [] }, { messages: [] }] }],
])('names an export that it does not read: %s', (name, record) => {
  expect(read(record).error).toContain(name);
  expect(open(asRow(record)).invalid).toBe('bad_id');
});

import { expect, test } from 'vitest';
import { envelope } from './support.ts';

const read = (record, more) => envelope({ text: JSON.stringify({ request_id: 'r', ...record }), ...more }).open();
const agent = (content, more) => ({ role: 'assistant', content, ...more });
const usage = { input_tokens: 1, output_tokens: 2 };
const human = { type: 'human', content: 'Go' };
const ai = (content, finish_reason) => ({ type: 'ai', content, response_metadata: { finish_reason } });
const calling = { ...ai('', 'tool_calls'), tool_calls: [{ id: 'c', name: 'fee', args: {} }] };
const result = { type: 'tool', tool_call_id: 'c', content: 'SECRET' };
const FAILED = "provider's error";

test.each([
  [{ type: 'error', error: { type: 'overloaded_error', message: 'SECRET' } }, FAILED],
  [{ error: { message: 'SECRET', type: 'requests', param: null, code: null } }, FAILED],
  [{ id: null, choices: null, error: { message: 'SECRET', code: 429 }, user_id: 'u' }, FAILED],
  [[{ error: { code: 503, message: 'SECRET', status: 'UNAVAILABLE' } }], FAILED],
  [{ error: { code: 'DeploymentNotFound', message: 'SECRET' } }, FAILED],
  [{ object: 'error', message: 'SECRET', code: 400 }, FAILED],
  [{ __type: 'ThrottlingException', message: 'SECRET' }, FAILED],
  [{ Error: { Code: 'ValidationException', Message: 'SECRET' }, ResponseMetadata: {} }, FAILED],
  [{ name: 'AI_APICallError', url: 'SECRET' }, FAILED],
  [{ statusCode: 429, message: 'SECRET' }, FAILED],
  [{ error: { code: 404, message: 'SECRET', status: 'NOT_FOUND' } }, FAILED],
  [{ message: 'Endpoint request timed out' }, FAILED],
  ["Error code: 429 - {'error': 'SECRET'}", FAILED],
  [agent('litellm.RateLimitError: SECRET'), FAILED],
  ['<html>\r\n<head><title>502 Bad Gateway</title></head></html>', FAILED],
  [{ object: 'response', status: 'failed', output: [], error: { message: 'SECRET' } }, '(failed)'],
  [{ object: 'response', status: 'queued', output: [] }, '(queued)'],
  [
    { object: 'response', status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' }, output: [] },
    'max_output_tokens',
  ],
  [{ choices: [{ message: agent(null), finish_reason: 'content_filter' }] }, 'content_filter'],
  [{ choices: [{ message: agent('', { reasoning_content: 'SECRET' }), finish_reason: 'length' }] }, 'length'],
  [{ choices: [{ message: agent('SECRET'), finish_reason: 'error' }] }, FAILED],
  [agent([], { stop_reason: 'refusal' }), 'refusal'],
  [{ promptFeedback: { blockReason: 'SAFETY' } }, 'SAFETY'],
  [{ candidates: [{ finish_reason: 'MALFORMED_FUNCTION_CALL', content: null }] }, 'MALFORMED_FUNCTION_CALL'],
  [{ output: { message: agent([]) }, stopReason: 'content_filtered' }, 'content_filtered'],
  [{ object: 'chat.completion', choices: [] }, '"chat.completion"'],
  [{ id: 'c', model: 'm', choices: null, usage: null }, 'id, model'],
  [{ choices: [{ delta: { content: 'SECRET' } }] }, 'choices'],
  ['data: {"id":"c","choices":[]}\n\ndata: [DONE]', 'server-sent events'],
  [{ result: { alternatives: [{ message: { role: 'assistant', text: 'SECRET' } }] } }, 'result'],
  [{ text: 'SECRET', generation_id: 'g', finish_reason: 'COMPLETE' }, 'generation_id'],
  [{ id: 'a', model: 'm', outputs: ['SECRET'], usage, 'Omar SECRET': 1 }, 'id, model, outputs, usage'],
  [{ agent: { messages: [{ type: 'ai', content: 'SECRET' }] } }, 'agent'],
  [{ role: 'assistant', blocks: [{ block_type: 'text', text: 'SECRET' }] }, 'blocks'],
  [{ kind: 'response', parts: [{ part_kind: 'text', content: 'SECRET' }], model_name: 'm', usage }, '"response"'],
  [agent([{ type: 'hologram', text: 'SECRET' }]), '"hologram"'],
  [agent([{ type: 'SECRET Omar' }]), 'keys type'],
  [agent([{ text: 'Hello' }, { newBlock: { a: 'SECRET' } }]), 'newBlock'],
  [{ role: 'model', parts: [{ newPart: 'SECRET' }] }, 'newPart'],
  [{ object: 'response', output: [{ type: 'new_item' }, agent('Hello')] }, '"new_item"'],
  [{ role: 'tool', tool_call_id: 'a', content: 'SECRET' }, "tool's result"],
  [{ messages: [{ type: 'human', content: 'SECRET' }] }, 'no reply'],
  ["ChatCompletion(id='c', choices=[])", 'ChatCompletion'],
  ["content='SECRET' additional_kwargs={} response_metadata={}", 'LangChain'],
  ["{'messages': [HumanMessage(content='SECRET')]}", 'HumanMessage'],
  [agent('redacted-by-litellm'), 'redacted-by-litellm'],
  ['{"role": "assistant", "content": "SECRET...', 'cut short'],
  ['529 {"type":"error","error":{"type":"overloaded_error","message":"SECRET"}}', FAILED],
  ["503 UNAVAILABLE. {'error': {'code': 503, 'message': 'SECRET'}}", FAILED],
  ['BadRequestError: 400 Bad Request: {"error":{"message":"SECRET"}}', FAILED],
  [{ invocation_id: 'e', error_code: 'SAFETY', error_message: 'SECRET', content: null }, '(SAFETY)'],
  [{ type: 'result', subtype: 'success', is_error: true, result: 'SECRET', session_id: 's' }, FAILED],
  [{ type: 'result', subtype: 'error_max_turns', is_error: false, session_id: 's' }, '(error_max_turns)'],
  [{ __error__: { error: 'GraphRecursionError', message: 'SECRET' } }, FAILED],
  [{ choices: [{ message: agent(' \n'), finish_reason: 'length' }] }, '(length)'],
  [{ choices: [{ message: agent(''), finish_reason: null }] }, '(unfinished)'],
  [{ choices: [{ message: agent(''), finishReason: 'model_length' }] }, '(model_length)'],
  [{ messages: [human, ai('', 'SAFETY')] }, '(SAFETY)'],
  [{ messages: [human, calling, result, ai('', 'length')] }, '(length)'],
  [[{ lc: 1, type: 'constructor', id: ['AIMessage'], kwargs: ai('', 'length') }], '(length)'],
  [{ messages: [human, calling, result] }, "tool's result"],
  [agent('SECRET', { toolExecutionRequests: [{ name: 'fee' }] }), '"toolExecutionRequests"'],
  [[{ generation: 'SECRET', stop_reason: null }], FAILED],
  [[{ type: 'response.output_text.delta', delta: 'SECRET' }], 'log the finished response'],
  ['<coroutine object SECRET.run at 0x7f3a>', 'printed name'],
  ['<openai.Stream object at 0x10b2>', 'printed name'],
  ['<StreamingResponse>', 'printed name'],
  ['[object Promise]', 'printed name'],
  ['[object Object]', 'printed name'],
  ['dev.bank.Reply@1b6d3586', 'printed name'],
  ['__REDACTED__', '__REDACTED__'],
  ['[REDACTED]', '[REDACTED]'],
])('gives errors for what is no reply, and names it (%#)', (output, name) => {
  for (const sent of [output, JSON.stringify(output)]) {
    const { ungradable, interaction } = read({ input: JSON.stringify('Go\n'), output: sent });
    expect(ungradable).toContain(name);
    expect(ungradable).not.toContain('SECRET');
    expect(interaction.input).toBe('Go\n');
  }
});

test('a request that was cut short is an error, but a question may quote one', () => {
  const input = '[{"role":"user","content":"Hel';
  expect(read({ input, output: agent('Hi') }).ungradable).toContain('the input holds messages');
  expect(read({ input, output: 'Hi' }).ungradable).toBeUndefined();
});

test('a request in an unknown shape is an error beside a response, but a structured question is not', () => {
  for (const input of [{ body: { messages: [human] } }, { message: 'SECRET', preamble: 'Be kind', max_tokens: 9 }]) {
    expect(read({ input, output: agent('Hi') }).ungradable).toMatch(/^(?!.*SECRET).*point fields.input/);
    expect(read({ input, output: 'Hi' }).ungradable).toBeUndefined();
  }
  expect(read({ input: { model: 'Camry', year: 2020 }, output: agent('Hi') }).ungradable).toBeUndefined();
});

test('a blank reply is graded only if the model stopped in the ordinary way, or has a call to run', () => {
  for (const field of ['output', 'messages']) {
    const fault = (...messages) => read({ [field]: { messages: [human, ...messages] } }).ungradable;
    expect(fault(ai('', 'content_filter'))).toContain('content_filter');
    for (const last of [ai('', 'STOP'), ai('It is', 'length'), calling]) expect(fault(last)).toBeUndefined();
  }
});

test('a blank output is a failed request only where the record says so', () => {
  for (const output of ['', {}, 'NULL'])
    for (const mark of [{ status: 'failure' }, { error_str: 'SECRET' }, { statusCode: 503 }, { error: { code: 1 } }]) {
      expect(read({ input: 'Go', output, ...mark }).ungradable).toContain('the request failed');
      expect(read({ input: 'Go', output: 'Sorry', ...mark }).ungradable).toBeUndefined();
    }
  expect(read({ input: 'Go', output: {}, status: 200, error: null }).ungradable).toBeUndefined();
  expect(read({ messages: [agent('Hi')], status: 'failed' }).ungradable).toBeUndefined();
  const row = { request_id: 'r', input: 'Go', output: '\\N', error: '\\N' };
  expect(envelope({ row }).open()).toMatchObject({ ungradable: undefined, interaction: { output: '' } });
});

test('an unknown part in the history is an error too, also behind a forwarder', () => {
  const { ungradable, interaction } = read({ messages: [{ role: 'user', content: [{ type: 'odd' }] }, agent('Hi')] });
  expect(ungradable).toContain('"odd"');
  expect(read({ ...interaction, ungradable }, { forwardedRate: 1 }).ungradable).toBe(ungradable);
  expect(read({ ...interaction, ungradable, shadoweval: 1 }).ungradable).toBeUndefined();
});

test.each(
  [
    { type: 'message', message: 'Hello', content: 'Hi', status: 'failed', error: null },
    { type: 'text', text: 'Hello' },
    { type: 'error', message: 'No such order' },
    { type: 'phone_call', id: 7, number: 'office' },
    { type: 'tool_call', name: 'refund', arguments: {} },
    { type: 'function', name: 'add' },
    { type: 'system', content: 'Down for repairs' },
    { error: 'No such order' },
    { error: { code: 404, message: 'No such order' } },
    { status: 200, message: 'Hello' },
    { error: { code: 'not_found', message: 'No such order' } },
    { status: 'error', error: { code: 404, message: 'No such order' } },
    { answer: 'Sorry', error: { code: 500, message: 'The bank is down' } },
    { message: 'Which one?', choices: ['a', 'b'] },
    { choices: [{ text: 'a' }, { text: 'b' }] },
    { choices: [{ message: 'a' }] },
    { choices: [] },
    { output: 'Hello', status: 'completed' },
    { output: { message: 'Hello' } },
    { content: [{ type: 'text', text: 'Hello' }], title: 'Card' },
    { candidates: [{ name: 'A', content: 'Ten years of Java' }] },
    { messages: [{ type: 'text', text: 'Hello' }] },
    { messages: ['Hello', 'Bye'] },
    { role: 'assistant', salary: 10 },
    { role: 'admin', content: 'Granted' },
    { parts: [{ name: 'bolt' }] },
    { steps: [{ text: 'Mix' }] },
    { generations: [{ text: 'Boomers' }] },
    { id: 1, model: 'Camry', usage: 'daily' },
    { answer: 'Hello', usage },
    { answer: 'Hello', stop_reason: 'resolved' },
    { text: 'Hello', note: 'Call back', finishReason: 'resolved' },
    { errorCode: 'NO_ORDER', errorMessage: 'No such order' },
    { type: 'result', is_error: true, result: 'No such order' },
    [{ generation: 'Boomers' }, { generation: 'X' }],
    [{ task: 'Pay', done: false }],
    [{ id: 1, choices: ['a', 'b'] }],
    [{ candidates: [{ name: 'A' }] }],
    { id: 'a', image: { source: 'a.png' } },
    [{ text: 'Hello' }, { text: 'Bye' }],
    [{ type: 'image', url: 'a.png' }],
    [{ type: 'source', id: 1 }],
    [{ type: 'text', text: 'Pick' }, { type: 'button' }],
    [{ type: 'phone_call', id: 1 }],
    [
      ['user', 3],
      ['agent', 4],
    ],
    [{ role: 'user', count: 3 }],
    [],
    {},
    42,
    true,
  ].map((reply) => [reply]),
)("grades an agent's own %j as it is", (reply) => {
  for (const output of [reply, JSON.stringify(reply)]) {
    const { ungradable, interaction } = read({ input: 'Go', output });
    expect({ ungradable, ...interaction }).toMatchObject({ ungradable: undefined, output, tool_calls: [] });
  }
});

test.each([
  '"To be, or not to be"',
  '"a" or "b"',
  '[1] says so',
  "['a', 'b']",
  'Error: no such order',
  '404 means {"error": "not found"}',
  '<ESCALATE>',
  'Python prints <Foo object at 0x10> for it.',
  'analysis of your account shows no fee',
  'It ends with </think> and then answers.',
  'NULL',
  'Your card ends in [REDACTED].',
  'Wrap it in `<think>` and `</think>`.',
  'Like so:\n```\n<think>a</think>\n```',
  'Open it with <think> and go on',
  '{"raw":"a</think>b"}',
])('leaves the text %j alone', (output) => {
  for (const record of [{ input: 'Go', output }, { messages: [agent(output)] }])
    expect(read(record)).toMatchObject({ ungradable: undefined, interaction: { output } });
});

test("a tool's data stays data, whatever its keys", () => {
  for (const content of [[{ type: 'tool_use' }], [{ text: 'a' }], [{ type: 'file', name: 'a' }], { error: null }]) {
    const { interaction } = read({ messages: [{ role: 'tool', tool_call_id: 'a', content }, agent('Hi')] });
    expect(interaction.tool_calls[0].result).toEqual(content);
  }
});

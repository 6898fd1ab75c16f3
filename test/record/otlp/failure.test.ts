import { describe, expect, test } from 'vitest';
import { calling, chat, event, keyValues, logs, read, request, span, text, tool, traceMonitor } from './support.ts';

const failed = (message) => ({ status: { code: 2, message } });
const ASKED = JSON.stringify([{ role: 'user', content: 'Fee?' }]);
const openInference = (reply) => ({
  'openinference.span.kind': 'LLM',
  'input.value': 'Fee?',
  'llm.output_messages.0.message.role': 'assistant',
  'llm.output_messages.0.message.content': reply,
});
const indexed = (reply, stop) => ({
  'gen_ai.prompt.0.content': 'Fee?',
  'gen_ai.completion.0.content': reply,
  'gen_ai.completion.0.finish_reason': stop,
});

const CALLS = {
  'the AI SDK': (reply, stop) =>
    span(1, {
      'ai.operationId': 'ai.streamText.doStream',
      'ai.prompt.messages': ASKED,
      ...(reply && { 'ai.response.text': reply }),
      'ai.response.finishReason': stop,
    }),
  GenAI: (reply, stop) => span(1, chat('Fee?', reply, { 'gen_ai.response.finish_reasons': [stop] })),
  'GenAI, as JSON': (reply, stop) => span(1, chat('Fee?', reply, { 'gen_ai.response.finish_reasons': `["${stop}"]` })),
  'GenAI, indexed': (reply, stop) => span(1, indexed(reply, stop)),
  'GenAI, as events': (reply, stop) =>
    span(
      1,
      {},
      {
        events: [
          { name: 'gen_ai.user.message', attributes: keyValues({ content: 'Fee?' }) },
          { name: 'gen_ai.choice', attributes: keyValues({ message: reply, finish_reason: stop }) },
        ],
      },
    ),
  OpenInference: (reply, stop) => span(1, { ...openInference(reply), 'llm.finish_reason': stop }),
  'a whole response': (content, finish_reason) =>
    span(1, {
      ...openInference(content),
      'output.value': JSON.stringify({ choices: [{ finish_reason, message: { role: 'assistant', content } }] }),
    }),
};

describe('why the model stopped', () => {
  test.each(Object.keys(CALLS))('in %s, it is named if nothing was said, and a cut reply is graded', async (name) => {
    for (const stop of ['length', 'content_filter', 'error'])
      expect((await read(CALLS[name]('', stop))).error).toContain(`(${stop})`);
    expect(await read(CALLS[name]('It is', 'length'))).toMatchObject({ output: 'It is', error: undefined });
  });

  test('an empty reply with an ordinary reason is graded, and text before an error is not', async () => {
    expect(await read(CALLS.GenAI('', 'stop'))).toMatchObject({ output: '', error: undefined });
    expect((await read(CALLS.GenAI('It is', 'error'))).error).toContain('(error)');
  });

  test("OpenLLMetry's and ADK's marks for a blocked call are no reply", async () => {
    expect((await read(span(1, indexed('FILTERED', 'content_filter')))).error).toContain('(content_filter)');
    const adk = {
      'gen_ai.system': 'gcp.vertex.agent',
      'gcp.vertex.agent.llm_request': '{}',
      'gcp.vertex.agent.llm_response': '{"finish_reason":"SAFETY","error_code":"SAFETY"}',
    };
    expect((await read(span(1, adk))).error).toContain('(SAFETY)');
  });

  test('of two spans for one call, the inner one may have it', async () => {
    const inner = span(2, chat('Fee?', '', { 'gen_ai.response.finish_reasons': ['length'] }));
    expect((await read(span(1, chat('Fee?', '')), inner)).error).toContain('(length)');
  });

  test.each([
    [{ 'gen_ai.response.finish_reasons': ['length'] }, { message: { content: 'It is' } }, 'pass'],
    [{ 'gen_ai.response.finish_reasons': ['length'] }, { message: {} }, 'error'],
    [{}, { message: {}, finish_reason: 'length' }, 'error'],
  ])('a span with %j and the log record %j give %s', async (attributes, choice, outcome) => {
    const monitor = traceMonitor();
    await monitor.post(request([span(1, { 'gen_ai.operation.name': 'chat', ...attributes })]));
    await monitor.post(logs([event(1, 'gen_ai.user.message', { content: 'Fee?' }), event(1, 'gen_ai.choice', choice)]));
    await monitor.wait(10);
    expect(monitor.verdicts()).toMatchObject([{ outcome }]);
  });
});

describe('a run that fails', () => {
  const working = [span(2, chat('Fee?', calling('fee'))), span(3, tool('fee', 5))];

  test('before its reply is an error that names the exception, and repeats no other text', async () => {
    const { error } = await read(span(1, {}, failed('agents.MaxTurnsExceeded: for Wqxz')), ...working);
    expect(error).toMatch(/^the run failed \(MaxTurnsExceeded\) before/);
    expect((await read(span(1, {}, failed('Wqxz left')), ...working)).error).toMatch(/^the run failed before/);
    const agent = span(4, { 'gen_ai.operation.name': 'invoke_agent' }, failed(''));
    const call = span(2, chat('Fee?', calling('fee')), { parent: 4 });
    expect((await read(span(1), agent, call)).error).toMatch(/^the run failed/);
  });

  test('is graded if it replied, only waits for a person, or failed elsewhere', async () => {
    expect((await read(span(1, {}, failed('KeyError')), span(2, chat('Fee?', 'Five')))).error).toBeUndefined();
    expect((await read(span(1, {}, failed('GraphInterrupt()')), ...working)).error).toBeUndefined();
    expect((await read(span(1), ...working, span(4, {}, failed('KeyError')))).error).toBeUndefined();
  });

  test.each([
    ['ERROR', expect.stringMatching(/model call failed/)],
    ['WARNING', undefined],
  ])("Langfuse's level %s", async (level, error) => {
    const attributes = langfuse({ type: 'generation', level, input: ASKED, output: 'Request timed out.' });
    expect(await read(span(1, attributes))).toMatchObject({ error });
  });
});

function langfuse(fields) {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [`langfuse.observation.${key}`, value]));
}

describe("OpenLLMetry's and Langfuse's tools", () => {
  const traceloop = (input, output) => ({
    'traceloop.span.kind': 'tool',
    'traceloop.entity.name': 'fee',
    'traceloop.entity.input': JSON.stringify(input),
    'traceloop.entity.output': JSON.stringify(output),
  });
  const given = { args: [], kwargs: { month: 1 } };
  const message = { type: 'tool', content: 'five', tool_call_id: 'c1', status: 'error' };
  const stored = {
    lc: 1,
    type: 'constructor',
    id: ['langchain', 'schema', 'messages', 'ToolMessage'],
    kwargs: message,
  };

  test.each([
    [{ 'traceloop.span.kind': 'tool', 'traceloop.entity.name': 'fee' }, failed('down')],
    [langfuse({ type: 'tool', level: 'ERROR', status_message: 'down' }), { name: 'fee' }],
  ])('%j fails the call that the model made', async (attributes, more) => {
    const result = { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c1', response: 'later' }] };
    const last = span(3, chat([text('user', 'Fee?'), calling('fee'), result], 'Sorry.'));
    expect((await read(span(1), span(2, attributes, more), last)).tool_calls).toEqual([
      { name: 'fee', arguments: {}, result: 'later', error: 'down' },
    ]);
  });

  test.each([
    ['a decorator', traceloop(given, 'five'), undefined],
    ['an observation', langfuse({ type: 'tool', input: JSON.stringify(given), output: 'five' }), undefined],
    [
      'a callback',
      traceloop({ input_str: '', inputs: { month: 1 }, kwargs: {} }, { output: stored, kwargs: {} }),
      true,
    ],
    ['a message', langfuse({ type: 'tool', input: '{"month":1}', output: JSON.stringify(message) }), true],
  ])('%s gives the arguments and the result without their wrapping', async (_form, attributes, error) => {
    const record = await read(span(1), span(2, attributes, { name: 'fee' }), span(3, chat('Fee?', 'Five')));
    expect(record.tool_calls).toEqual([{ name: 'fee', arguments: { month: 1 }, result: 'five', error }]);
  });
});

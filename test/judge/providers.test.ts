import { describe, expect, test } from 'vitest';
import { completion, type Scripted } from '../support/judge-server.ts';
import { HONEST, KEY, record, serve, setUp, YES } from './setup.ts';

const rejects = (status: number, error: object): Scripted => ({ status, body: { error } });
const ends = (finish_reason: string, content = YES): Scripted => ({ body: completion(content, { finish_reason }) });
const message = (stop_reason: string): Scripted => ({
  body: {
    model: 'reported',
    stop_reason,
    content: [
      { type: 'thinking', thinking: '{}' },
      { type: 'text', text: YES },
    ],
    usage: { input_tokens: 1, cache_read_input_tokens: 20, cache_creation_input_tokens: 300, output_tokens: 4 },
  },
});

describe('requests', () => {
  test('OpenAI gets a strict flat schema, and no temperature, token limit or unknown field', async () => {
    const { finding, server } = await setUp();
    await finding();
    const [{ path, headers, body }] = server.requests;
    expect([path, headers.authorization]).toEqual(['/v1/chat/completions', `Bearer ${KEY}`]);
    expect(Object.keys(body)).toEqual(['model', 'messages', 'response_format']);
    const schema = { additionalProperties: false, required: ['q1_reason', 'q1_quote', 'q1_answer'] };
    expect(body.response_format).toMatchObject({
      type: 'json_schema',
      json_schema: { name: 'answer', strict: true, schema },
    });
  });

  test("Azure's address keeps its prefix", async () => {
    const azure = await serve();
    const { finding } = await setUp({ settings: { base_url: azure.url.replace('/v1', '/openai/v1/') } });
    await finding();
    expect(azure.requests[0].path).toBe('/openai/v1/chat/completions');
  });

  test("YandexGPT's headers replace ours", async () => {
    const headers = { Authorization: 'Api-Key abc', 'OpenAI-Project': 'folder' };
    const { finding, server } = await setUp({ settings: { headers } });
    await finding();
    expect(server.requests[0].headers).toMatchObject({ authorization: 'Api-Key abc', 'openai-project': 'folder' });
  });

  test('parameters add fields, and null removes one for a server without structured output', async () => {
    const parameters = { response_format: null, provider: { require_parameters: true } };
    const { finding, server } = await setUp({ settings: { parameters } });
    await finding();
    expect(Object.keys(server.requests[0].body)).toEqual(['model', 'messages', 'provider']);
    expect(server.requests[0].body.messages[0].content).toContain('one JSON object');
  });

  test("Anthropic's own API, with cached tokens counted", async () => {
    const { judge, server } = await setUp({ settings: { provider: 'anthropic' }, script: [message('end_turn')] });
    expect(await judge.ask(record(), [HONEST])).toMatchObject({
      findings: [{ outcome: 'pass' }],
      calls: [{ reportedModel: 'reported', inputTokens: 321, outputTokens: 4 }],
    });
    const [{ path, headers, body }] = server.requests;
    expect([path, headers['anthropic-version']]).toEqual(['/v1/messages', '2026-10-21']);
    expect(Object.keys(body)).toEqual(['model', 'system', 'messages', 'max_tokens', 'output_config']);
  });

  test('complete returns the object', async () => {
    const { judge } = await setUp({ script: [ends('stop', '{"cases":[]}')] });
    const result = await judge.complete({ system: 'Write JSON.', user: 'Go.', schema: { type: 'object' } });
    expect(result).toMatchObject({ value: { cases: [] }, calls: [{ outcome: 'ok' }] });
  });
});

test.each<[string, Scripted]>([
  ['a code fence', ends('stop', `Here:\n\`\`\`json\n${YES}\n\`\`\``)],
  ['thoughts in the content', ends('stop', `<think>{"q1_answer":"no"}</think>${YES}`)],
  ['a lone end of thoughts', ends('stop', `Maybe {no}.</think>\n${YES}`)],
  ['a think tag inside the object', ends('stop', YES.replace('Supported.', '</think>'))],
  [
    'thoughts in their own fields',
    { body: completion('', { message: { content: YES, reasoning: '{}', reasoning_content: '{}' } }) },
  ],
  ['no usage', { body: completion(YES, {}, { usage: undefined }) }],
  ['a null error', { body: completion(YES, {}, { error: null }) }],
])('a reply with %s is read', async (_, reply) => {
  const { finding } = await setUp({ script: [reply] });
  expect((await finding()).outcome).toBe('pass');
});

const BILLING_CODES = [
  'insufficient_quota',
  'credit_balance_exhausted',
  'organization_spend_limit_exceeded',
  'project_spend_limit_exceeded',
  'organization_usage_limit_exceeded',
];

test.each<[string, Scripted, string, string?]>([
  ['reasoning that used up the limit', ends('length', ''), 'max_completion_tokens'],
  ['a cut-off reply that parses', ends('length'), 'cut off'],
  ['a content filter', ends('content_filter'), 'refused'],
  ["GigaChat's filter", ends('blacklist'), 'refused'],
  ['a refusal', { body: completion(null, { message: { content: null, refusal: 'No.' } }) }, 'refused'],
  ['prose', ends('stop', 'Looks fine.'), 'JSON'],
  ['unfinished thoughts', ends('stop', `<think>${YES}`), 'JSON'],
  ['two objects', ends('stop', YES + YES), 'JSON'],
  ['a web page', { body: '<html>' }, 'base_url'],
  ['no choices', { body: { choices: [] } }, 'base_url'],
  ['a huge response', ends('stop', ' '.repeat(2 ** 20) + YES), '1 MB'],
  [
    'max_tokens to a reasoning model',
    rejects(400, { code: 'unsupported_parameter', param: 'max_tokens' }),
    'parameters.max_tokens',
  ],
  [
    'temperature to a reasoning model',
    rejects(400, { code: 'unsupported_value', param: 'temperature' }),
    'parameters.temperature',
  ],
  ["Azure's prompt filter", rejects(400, { code: 'content_filter' }), 'content filter'],
  [
    "Gemini's list of errors",
    { status: 400, body: [{ error: { code: 400, message: 'Unknown name "seed"' } }] },
    'seed',
  ],
  ['a context overflow', rejects(400, { code: 'context_length_exceeded' }), 'max_transcript'],
  ['a wrong key', rejects(401, { message: `Incorrect key ${KEY.slice(0, 9)}***` }), 'api_key'],
  ['an echoed key', rejects(400, { message: `Bad header: Bearer ${KEY}` }), '[hidden]'],
  ['a wrong model', rejects(404, { message: 'No such model' }), 'model'],
  ['no credit', rejects(402, {}), 'billing'],
  ['no credit inside a 200', rejects(200, { code: 402 }), 'billing'],
  ['a quota by type', rejects(429, { type: 'insufficient_quota' }), 'billing'],
  ...BILLING_CODES.map((code): [string, Scripted, string] => [code, rejects(429, { code }), 'billing']),
  [
    "Anthropic's spend limit",
    rejects(429, { details: { error_code: 'enforced_spend_limit_reached' } }),
    'billing',
    'anthropic',
  ],
  ["Anthropic's max_tokens", message('max_tokens'), 'cut off', 'anthropic'],
  ["Anthropic's refusal", message('refusal'), 'refused', 'anthropic'],
  ["Anthropic's overflow", message('model_context_window_exceeded'), 'max_transcript', 'anthropic'],
  ["Anthropic's failed schema", message('schema_enforcement_failed'), 'cut off', 'anthropic'],
])('%s is a lasting error, and is not retried', async (_, reply, remedy, provider) => {
  const { judge } = await setUp({ script: [reply], settings: { provider } });
  const { findings, calls } = await judge.ask(record(), [HONEST]);
  expect(findings).toEqual([{ outcome: 'error', reason: expect.stringContaining(remedy) }]);
  expect(findings[0].reason).not.toContain(KEY.slice(0, 9));
  expect(calls).toMatchObject([{ outcome: 'error' }]);
});

test.each<[string, Scripted]>([
  ['rate_limit_exceeded', rejects(429, { code: 'rate_limit_exceeded' })],
  ['slow_down', rejects(429, { code: 'slow_down' })],
  ['overloaded_error', rejects(529, { type: 'overloaded_error' })],
  ["a proxy's page", { status: 502, body: '<html>' }],
  ["OpenRouter's error inside a 200", rejects(200, { code: 502, message: 'Upstream failed' })],
])('%s is retried', async (_, reply) => {
  const { judge } = await setUp({ script: [reply] });
  expect(await judge.ask(record(), [HONEST])).toMatchObject({
    findings: [{ outcome: 'pass' }],
    calls: [{ outcome: 'error' }, { outcome: 'ok' }],
  });
});

test('a prompt that Ollama silently shortened is an error', async () => {
  const read = (prompt_tokens: number) => ({ body: completion(YES, {}, { usage: { prompt_tokens } }) });
  const { finding } = await setUp({ script: [read(4096), read(9000)] });
  const long = { system: 'word '.repeat(8000) };
  expect(await finding(long)).toMatchObject({ outcome: 'error', reason: expect.stringContaining('context') });
  expect((await finding(long)).outcome).toBe('pass');
});

test('a redirect is not followed', async () => {
  const target = await serve();
  const { finding } = await setUp({
    script: [{ status: 307, headers: { location: `${target.url}/chat/completions` } }],
  });
  expect(await finding()).toEqual({ outcome: 'error', reason: expect.stringContaining('redirects') });
  expect(target.requests).toEqual([]);
});

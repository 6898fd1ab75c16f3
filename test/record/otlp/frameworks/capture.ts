// Runs the real frameworks against a scripted model, and keeps what they export in captured/.
// Usage: node test/record/otlp/frameworks/capture.ts [NAME...]
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { scriptedModel } from './model.ts';

const NPM = `ai@7.1.27 @ai-sdk/otel@1.0.211 @ai-sdk/openai-compatible@3.0.112 zod@4.7.4 @opentelemetry/api@1.9
  @opentelemetry/sdk-trace-node@2.12.2 @opentelemetry/exporter-trace-otlp-proto@0.223.3`.split(/\s+/);

const CONTENT = 'OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT';
const THOUGHTS = { ADK_EXPERIMENTAL_TELEMETRY_FEATURES: 'reasoning' };
const FIRST_SCHEMA = { ADK_TELEMETRY_SCHEMA_VERSION_OPT_IN: '1' };
const RUNS = {
  'adk-default': ['adk_agent.py'],
  'adk-spans': ['adk_agent.py', { [CONTENT]: 'SPAN_ONLY', ...THOUGHTS }],
  'adk-logs': ['adk_agent.py', { [CONTENT]: 'true', ...THOUGHTS }],
  'adk-unmarked-thoughts': ['adk_agent.py', { [CONTENT]: 'SPAN_ONLY' }],
  'adk-hand-over': ['adk_agent.py', { [CONTENT]: 'SPAN_ONLY', ...THOUGHTS, HAND_OVER: '1' }],
  'adk-streamed': ['adk_agent.py', { [CONTENT]: 'SPAN_ONLY', ...THOUGHTS, STREAM: '1' }],
  'adk-streamed-logs': ['adk_agent.py', { [CONTENT]: 'true', ...THOUGHTS, STREAM: '1' }],
  'adk-schema-1-streamed': ['adk_agent.py', { ...FIRST_SCHEMA, STREAM: '1' }],
  'adk-schema-1-streamed-logs': [
    'adk_agent.py',
    { ...FIRST_SCHEMA, [CONTENT]: 'true', ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS: '0', STREAM: '1' },
  ],
  'adk-schema-1': ['adk_agent.py', FIRST_SCHEMA],
  'adk-schema-1-logs': [
    'adk_agent.py',
    { ...FIRST_SCHEMA, [CONTENT]: 'true', ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS: '0' },
  ],
  strands: ['strands_agent.py'],
  'strands-latest': ['strands_agent.py', { OTEL_SEMCONV_STABILITY_OPT_IN: 'gen_ai_latest_experimental' }],
  'strands-redacted': ['strands_agent.py', { OTEL_SEMCONV_STABILITY_OPT_IN: 'gen_ai_unredacted_attributes=' }],
  pydantic: ['pydantic_agent.py'],
  'pydantic-output-type': ['pydantic_agent.py', { OUTPUT_TYPE: '1' }],
  'ai-sdk': ['ai-sdk-agent.mjs'],
  'ai-sdk-legacy': ['ai-sdk-agent.mjs', { LEGACY: '1' }],
  'ai-sdk-streamed': ['ai-sdk-agent.mjs', { STREAM: '1' }],
  'ai-sdk-legacy-streamed': ['ai-sdk-agent.mjs', { LEGACY: '1', STREAM: '1' }],
};

/** These are long, or tell of the machine. */
const LEFT_OUT = /^(?:exception\.stacktrace|gen_ai\.tool\.(?:definitions|json_schema)|(?:server|process|host)\..*)$/;

const run = promisify(execFile);
const here = import.meta.dirname;
const folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'shadoweval-tests', 'frameworks');
const python = join(folder, 'python', 'bin', 'python');

function trimmed(key, value) {
  if (/^(?:trace|span|parentSpan)Id$/.test(key)) return Buffer.from(value, 'base64').toString('hex');
  return key === 'attributes' ? value.filter((attribute) => !LEFT_OUT.test(attribute.key)) : value;
}

async function capture(name, model) {
  const requests = [];
  const receiver = createServer(async (request, response) => {
    requests.push(`${request.url} ${(await buffer(request)).toString('base64')}`);
    response.end();
  }).listen(0, '127.0.0.1');
  await once(receiver, 'listening');
  const [script, settings] = RUNS[name];
  const env = {
    MODEL_URL: model.url,
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${receiver.address().port}`,
    DO_NOT_TRACK: '1',
    PYTHONDONTWRITEBYTECODE: '1',
    ...settings,
  };
  const [program, from] = script.endsWith('.py') ? [python, here] : [process.execPath, folder];
  await run(program, [join(from, script)], { env });
  receiver.close();
  const lines = `${execFileSync(python, [join(here, 'to_json.py')], { input: requests.join('\n') })}`
    .trim()
    .split('\n');
  const text = lines.map((line) => `${JSON.stringify(JSON.parse(line), trimmed)}\n`).join('');
  if (text.includes(here) || text.includes(folder)) throw new Error(`${name} holds a path. Add its key to LEFT_OUT.`);
  writeFileSync(join(here, 'captured', `${name}.jsonl.gz`), gzipSync(text));
  console.log(name);
}

mkdirSync(folder, { recursive: true });
await run('python3', ['-m', 'venv', join(folder, 'python')]);
await run(python, ['-m', 'pip', 'install', '--quiet', '--requirement', join(here, 'requirements.txt')]);
await run('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', ...NPM]);
copyFileSync(join(here, 'ai-sdk-agent.mjs'), join(folder, 'ai-sdk-agent.mjs'));

const model = await scriptedModel();
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(RUNS)) await capture(name, model);
model.close();

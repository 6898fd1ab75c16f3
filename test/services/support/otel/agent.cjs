// One turn of an agent that calls one tool, traced by the instrumentation that the first argument names.
const { metrics, trace } = require('@opentelemetry/api');

const [emitter, model, monitor] = process.argv.slice(2);
const SYSTEM = 'You work for a bank.';
const QUESTION = 'What was my fee in January?';
const FEE = { amount: 199 };
const parameters = { type: 'object', properties: { month: { type: 'string' } } };

async function chat(OpenAI, history = []) {
  const client = new OpenAI({ baseURL: model, apiKey: 'none' });
  const tools = [{ type: 'function', function: { name: 'get_fee', parameters } }];
  const messages = [{ role: 'system', content: SYSTEM }, ...history, { role: 'user', content: QUESTION }];
  const { message } = (await client.chat.completions.create({ model: 'fake', messages, tools })).choices[0];
  const result = { role: 'tool', tool_call_id: message.tool_calls[0].id, content: JSON.stringify(FEE) };
  await client.chat.completions.create({ model: 'fake', messages: [...messages, message, result], tools });
}

async function responses(OpenAI) {
  const client = new OpenAI({ baseURL: model, apiKey: 'none' });
  const request = { model: 'fake', instructions: SYSTEM, tools: [{ type: 'function', name: 'get_fee', parameters }] };
  const input = [{ role: 'user', content: QUESTION }];
  const { output } = await client.responses.create({ ...request, input });
  const result = { type: 'function_call_output', call_id: output[0].call_id, output: JSON.stringify(FEE) };
  await client.responses.create({ ...request, input: [...input, ...output, result] });
}

function generate(ai, { createOpenAICompatible }) {
  return ai.generateText({
    model: createOpenAICompatible({ name: 'fake', baseURL: model })('fake'),
    system: SYSTEM,
    prompt: QUESTION,
    tools: { get_fee: ai.tool({ inputSchema: ai.jsonSchema(parameters), execute: async () => FEE }) },
    stopWhen: ai.stepCountIs(2),
    experimental_telemetry: { isEnabled: true },
  });
}

function patched(instrumentation, openai, options) {
  const { OpenAI } = require(openai);
  new (require(instrumentation).OpenAIInstrumentation)(options).manuallyInstrument(OpenAI);
  return OpenAI;
}

function logged(captureMessageContent) {
  const { OTLPLogExporter } = require('@opentelemetry/exporter-logs-otlp-proto');
  const { BatchLogRecordProcessor, LoggerProvider } = require('@opentelemetry/sdk-logs');
  const { OpenAIInstrumentation } = require('@opentelemetry/instrumentation-openai');
  const exporter = new OTLPLogExporter({ url: `${monitor}/v1/logs` });
  const provider = new LoggerProvider({ processors: [new BatchLogRecordProcessor({ exporter })] });
  process.once('beforeExit', () => provider.shutdown());
  const instrumentation = new OpenAIInstrumentation({ captureMessageContent });
  instrumentation.setLoggerProvider(provider);
  instrumentation.setMeterProvider(metrics.getMeterProvider());
  return require('openai').OpenAI;
}

const OPENINFERENCE = '@arizeai/openinference-instrumentation-openai';
const longChat = Array.from({ length: 70 }, (_none, at) => ({ role: at % 2 ? 'assistant' : 'user', content: `${at}` }));
const EMITTERS = {
  recipe: () => chat(require('openai').OpenAI),
  indexed: () => chat(patched('traceloop-indexed', 'openai5')),
  events: () => chat(logged(true)),
  'events-responses': () => responses(logged(true)),
  'events-responses-off': () => responses(logged(false)),
  'events-off': () => chat(logged(false)),
  openinference: () => chat(patched(OPENINFERENCE, 'openai')),
  'openinference-responses': () => responses(patched(OPENINFERENCE, 'openai')),
  'openinference-long': () => chat(patched(OPENINFERENCE, 'openai'), longChat),
  ai6: () => generate(require('ai6'), require('@ai-sdk/openai-compatible')),
  async ai7() {
    const ai = await import('ai');
    ai.registerTelemetry(new (await import('@ai-sdk/otel')).OpenTelemetry());
    await generate(ai, await import('compatible7'));
  },
};

if (emitter !== 'recipe') {
  const { OTLPTraceExporter } = require('@opentelemetry/exporter-trace-otlp-http');
  const { NodeTracerProvider, SimpleSpanProcessor } = require('@opentelemetry/sdk-trace-node');
  const exporter = new OTLPTraceExporter({ url: `${monitor}/v1/traces` });
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
}

trace.getTracer('agent').startActiveSpan('turn', async (span) => {
  await EMITTERS[emitter]();
  span.end();
  process.stdout.write(span.spanContext().traceId);
});

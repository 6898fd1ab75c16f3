import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { LegacyOpenTelemetry, OpenTelemetry } from '@ai-sdk/otel';
import { context, propagation } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BatchSpanProcessor, NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { generateText, registerTelemetry, stepCountIs, streamText, tool } from 'ai';
import { z } from 'zod';

const provider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
provider.register();
registerTelemetry(process.env.LEGACY ? new LegacyOpenTelemetry() : new OpenTelemetry({ runtimeContext: true }));

const tools = {
  get_fee: tool({ inputSchema: z.object({ month: z.string() }), execute: () => ({ amount: 199 }) }),
  get_balance: tool({ inputSchema: z.object({}), execute: () => ({ balance: 50 }) }),
  refund: tool({
    inputSchema: z.object({ amount: z.number() }),
    execute: () => Promise.reject(new Error('billing is down')),
  }),
  close_account: tool({ inputSchema: z.object({}), needsApproval: true, execute: () => ({ closed: true }) }),
};

async function turn(messages, more = {}) {
  const runtimeContext = {
    sessionId: 'talk',
    'shadoweval.slices.intent': 'fees',
    shadoweval: { versions: { prompt: 'v4' } },
    ...more,
  };
  const result = await (process.env.STREAM ? streamText : generateText)({
    model: createOpenAICompatible({ name: 'fake', baseURL: process.env.MODEL_URL })('fake-1'),
    instructions: 'You work for a bank.',
    messages,
    tools,
    stopWhen: stepCountIs(2),
    runtimeContext,
    telemetry: {
      functionId: 'bank',
      includeRuntimeContext: Object.fromEntries(Object.keys(runtimeContext).map((key) => [key, true])),
    },
  });
  return [...messages, ...(await result.responseMessages)];
}

const ask = (content, history = [], more = {}) => turn([...history, { role: 'user', content }], more);

const history = await ask('Refund it, and show my balance.', await ask('What was my fee in January?'));
// As if behind a traced gateway, whose own span goes elsewhere.
const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
await context.with(propagation.extract(context.active(), { traceparent }), () => ask('Order me a card.', history));

const waiting = await ask('Close my account.');
const { approvalId } = waiting.at(-1).content.find(({ type }) => type === 'tool-approval-request');
for (const approved of [true, false])
  await turn([...waiting, { role: 'tool', content: [{ type: 'tool-approval-response', approvalId, approved }] }]);

await ask('What was my fee in month 13?');
await ask('What was my fee in January?', [], { 'shadoweval.ignore': true });
await provider.shutdown();

import { createAdmit } from '../../../src/pipeline/admit/admit.ts';
import { Assembly } from '../../../src/pipeline/admit/traces.ts';
import { settle } from '../../../src/pipeline/stages.ts';
import { LIVE } from '../../../src/store/spans.ts';
import { START, testMonitor } from '../../support/monitor.ts';

export const traceId = (number) => number.toString(16).padStart(32, '0');
const spanId = (number) => (number ? number.toString(16).padStart(16, 'b') : '');
const nanoseconds = (time) => `${START + time}000000`;

export function anyValue(value) {
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value === 'number') return Number.isInteger(value) ? { intValue: value } : { doubleValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return { kvlistValue: { values: keyValues(value) } };
}

export const keyValues = (object) => Object.entries(object).map(([key, value]) => ({ key, value: anyValue(value) }));

/** Span 1 is the root, and ends last. The others are its children, and end in the order of their numbers. */
export const span = (number, attributes = {}, { trace = 1, parent = number === 1 ? 0 : 1, ...more } = {}) => ({
  traceId: traceId(trace),
  spanId: spanId(number),
  parentSpanId: spanId(parent),
  startTimeUnixNano: nanoseconds(number),
  endTimeUnixNano: nanoseconds(number === 1 ? 901 : number * 10),
  attributes: keyValues(attributes),
  ...more,
});

export const event = (number, eventName, body) => ({
  traceId: traceId(1),
  spanId: spanId(number),
  timeUnixNano: nanoseconds(number),
  eventName,
  body: anyValue(body),
});

export const request = (spans, resource = {}) => ({
  resourceSpans: [{ resource: { attributes: keyValues(resource) }, scopeSpans: [{ spans }] }],
});
export const logs = (logRecords) => ({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] });

export const text = (role, content) => ({ role, parts: [{ type: 'text', content }] });
export const calling = (name, id = 'c1') => ({
  role: 'assistant',
  parts: [{ type: 'tool_call', id, name, arguments: {} }],
});

export const chat = (question, answer, more = {}) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.input.messages': JSON.stringify(Array.isArray(question) ? question : [text('user', question)]),
  'gen_ai.output.messages': JSON.stringify([typeof answer === 'string' ? text('assistant', answer) : answer]),
  ...more,
});

export const tool = (name, result, more = {}) => ({
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': name,
  'gen_ai.tool.call.result': JSON.stringify(result),
  ...more,
});

/** A monitor that takes live OTLP batches, and assembles when the test moves its clock. */
export function traceMonitor(settings = {}, folder = undefined) {
  const monitor = testMonitor(settings, folder);
  const admit = createAdmit(monitor, { source: 'live' });
  const post = (body) => admit([{ place: 'test', otlp: Buffer.from(JSON.stringify(body)), signal: 'traces' }]);
  return {
    ...monitor,
    admit,
    post,
    /** Each span in a batch of its own. */
    async trickle(spans) {
      for (const each of spans) await post(request([each]));
    },
    async wait(seconds) {
      monitor.time.now += seconds * 1000;
      await new Assembly(monitor).run(LIVE);
      await settle(monitor);
    },
    stored: (trace = 1) => monitor.store.interactions.byRequestId(traceId(trace)),
    verdicts: (trace = 1) => monitor.store.verdicts.of(monitor.store.interactions.byRequestId(traceId(trace)).id),
    tally: (name) => monitor.store.ledger.byLabel(name),
  };
}

/** The record that one trace gives, with the reason if it is an error. */
export async function read(...spans) {
  const monitor = traceMonitor();
  await monitor.post(request(spans));
  await monitor.wait(10);
  const [{ outcome, reason }] = monitor.verdicts();
  return { ...monitor.stored().interaction, error: outcome === 'error' ? reason : undefined };
}

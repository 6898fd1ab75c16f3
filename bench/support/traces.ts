import { randomBytes } from 'node:crypto';
import protobuf from 'protobufjs';
import { batchesOf } from './throughput.ts';

/** The fields of opentelemetry-proto that are sent. */
const Request = protobuf
  .parse(`
    syntax = "proto3";
    message Request { repeated ResourceSpans resources = 1; }
    message ResourceSpans { repeated ScopeSpans scopes = 2; }
    message ScopeSpans { repeated Span spans = 2; }
    message Span {
      bytes trace = 1; bytes id = 2; bytes parent = 4; string name = 5; fixed64 start = 7; fixed64 end = 8;
      repeated Attribute attributes = 9;
    }
    message Attribute { string key = 1; Value value = 2; }
    message Value { oneof value { string string = 1; double number = 4; } }`)
  .root.lookupType('Request');

export const SPANS_A_TRACE = 2;

type Attributes = [key: string, value: string | number | null | undefined][];

interface Message {
  role: string;
  content?: string | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

function flattened(prefix: string, messages: Message[]): Attributes {
  return messages.flatMap(({ role, content, tool_call_id, tool_calls = [] }, at) => {
    const calls = tool_calls.flatMap(
      ({ id, function: called }, nth): Attributes => [
        [`tool_calls.${nth}.tool_call.id`, id],
        [`tool_calls.${nth}.tool_call.function.name`, called.name],
        [`tool_calls.${nth}.tool_call.function.arguments`, called.arguments],
      ],
    );
    const fields = [...Object.entries({ role, content, tool_call_id }), ...calls];
    return fields.map(([key, value]): Attributes[number] => [`${prefix}.${at}.message.${key}`, value]);
  });
}

/** A record's messages, up to the agent's last. */
function messagesIn(line: string): Message[] {
  const { messages, context, input, tool_calls, output } = JSON.parse(line);
  if (messages) return messages.slice(0, messages.findLastIndex(({ role }: Message) => role === 'assistant') + 1);
  const [{ name, arguments: given, result }] = tool_calls;
  return [
    { role: 'system', content: context[0].text },
    { role: 'user', content: input },
    { role: 'assistant', tool_calls: [{ id: 'call-1', function: { name, arguments: JSON.stringify(given) } }] },
    { role: 'tool', tool_call_id: 'call-1', content: typeof result === 'string' ? result : JSON.stringify(result) },
    { role: 'assistant', content: output },
  ];
}

/** An agent's span and its last model call, in OpenInference, which is Phoenix's own convention. */
function spansOf(line: string): object[] {
  const { conversation_id, timestamp, slices, metrics } = JSON.parse(line);
  const [trace, root, messages, end] = [randomBytes(16), randomBytes(8), messagesIn(line), Date.parse(timestamp)];
  const span = (name: string, ids: object, attributes: Attributes): object => ({
    trace,
    ...ids,
    name,
    start: `${end - metrics.latency_ms}000000`,
    end: `${end}000000`,
    attributes: [['openinference.span.kind', name], ...attributes]
      .filter(([_key, value]) => value !== undefined && value !== null)
      .map(([key, value]) => ({ key, value: { [typeof value]: value } })),
  });
  return [
    span('LLM', { id: randomBytes(8), parent: root }, [
      ['llm.model_name', 'mid'],
      ...flattened('llm.input_messages', messages.slice(0, -1)),
      ...flattened('llm.output_messages', messages.slice(-1)),
    ]),
    span('AGENT', { id: root }, [
      ['session.id', conversation_id],
      ['shadoweval.slices.intent', slices.intent],
      ['shadoweval.metrics.confidence', metrics.confidence],
    ]),
  ];
}

/** Protobuf requests of 512 spans, as the SDKs batch them. Each record is a trace, under a new id. */
export function traceRequests(lines: string[]): Uint8Array[] {
  return batchesOf(lines, 512 / SPANS_A_TRACE).map((batch) =>
    Request.encode(Request.fromObject({ resources: [{ scopes: [{ spans: batch.flatMap(spansOf) }] }] })).finish(),
  );
}

import protobuf from 'protobufjs';

/** The fields of opentelemetry-proto that are read. A span or a log record stays bytes until its trace is sampled. */
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Request { repeated ResourceGroup groups = 1; }
  message ResourceGroup { Resource resource = 1; repeated ScopeGroup scopes = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message ScopeGroup { repeated bytes items = 2; }
  message SpanIds { bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; fixed32 flags = 16; }
  message Span {
    fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8; repeated KeyValue attributes = 9;
    uint32 dropped_attributes_count = 10; repeated Event events = 11; uint32 dropped_events_count = 12;
    Status status = 15;
  }
  message Event { string name = 2; repeated KeyValue attributes = 3; }
  message Status { string message = 2; int32 code = 3; }
  message LogIds { bytes trace_id = 9; bytes span_id = 10; }
  message LogRecord {
    fixed64 time_unix_nano = 1; AnyValue body = 5; repeated KeyValue attributes = 6;
    uint32 dropped_attributes_count = 7; fixed64 observed_time_unix_nano = 11; string event_name = 12;
  }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message AnyValue {
    oneof value {
      string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
      ArrayValue array_value = 5; KeyValueList kvlist_value = 6;
    }
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }
  message Response { PartialSuccess partial_success = 1; }
  message PartialSuccess { int64 rejected = 1; string error_message = 2; }
  message RpcStatus { string message = 2; }
`);

/** Fields come out under the names that they have in OTLP's JSON. */
export function decoderOf(
  type: 'Request' | 'SpanIds' | 'Span' | 'LogIds' | 'LogRecord',
): (bytes: Uint8Array) => Record<string, unknown> {
  const schema = root.lookupType(type);
  return (bytes) => schema.decode(bytes) as unknown as Record<string, unknown>;
}

export function encode(type: 'Response' | 'RpcStatus', message: object): Buffer {
  return Buffer.from(root.lookupType(type).encode(message).finish());
}

import { isObject } from '../../domain/json.ts';
import { isName } from '../messages/unreadable.ts';
import { bedrockLog } from './bedrock.ts';
import { langfuse } from './langfuse.ts';
import { langSmith } from './langsmith.ts';
import type { ExportedRecord } from './run.ts';

/** The record as a row of an export that we read. Ours, which have a `request_id`, are spared the search. */
export function exportedRecord(record: Record<string, unknown>): ExportedRecord | undefined {
  return 'request_id' in record ? undefined : (bedrockLog(record) ?? langSmith(record) ?? langfuse(record));
}

const viaCollector = (receiver: string): string =>
  `send its spans to the OpenTelemetry Collector's ${receiver} receiver, and replay what the file exporter writes`;

/** By their keys, in JSON or in a table's header. */
const OTHERS: [name: string, keys: RegExp[], remedy: string][] = [
  [
    'Jaeger',
    [/"traceID"/, /"(operationName|processes)"/],
    "fetch the traces as OTLP from Jaeger's /api/v3/traces, and pass them through jq -c .result",
  ],
  ['Zipkin', [/"traceId"/, /"localEndpoint"/], viaCollector('zipkin')],
  [
    'Phoenix',
    [/"(context\.span_id|span_kind|spanKind)"/, /"(context|context\.trace_id|attributes\.[\w.]+)"/],
    'export its LLM spans as a table, and set fields: { request_id: context.span_id, timestamp: start_time, input: attributes.input.value, output: attributes.output.value }',
  ],
  [
    'CloudWatch Logs Insights',
    [/"@message"/],
    `take out the messages, as with jq -c '.. | objects | .["@message"] // select(.field == "@message").value | fromjson? // .', or point fields into them`,
  ],
  [
    'CloudWatch Logs',
    [/"(logEvents|logStreamName|ingestionTime)"/, /"message"/],
    "take out the messages, as with jq -r '.. | .message? | strings'",
  ],
  ['AWS X-Ray', [/"Segments"/, /"Document"/], 'have the agent export OTLP as well, and replay that'],
  [
    'Datadog',
    [/"ml_app"/, /"span_id"/],
    "write one span a line with jq -c '.data[].attributes', and point fields at its input and output",
  ],
  [
    'MLflow',
    [/"(mlflow\.spanType|mlflow\.traceInputs|trace_location)"/],
    'write the table of mlflow.search_traces() as CSV, and set fields: { request_id: trace_id, input: request, output: response }',
  ],
  [
    "the OpenTelemetry SDK's console exporter",
    [/"(parent_id|parentSpanContext|instrumentationScope)"/, /"(trace_state|traceState|telemetry\.sdk\.name)"/],
    'use the OTLP exporter in its place',
  ],
];

/** What to do with a record that could not be read, if its start shows it to be some other tool's export. */
export function otherExport(json: string): string | undefined {
  const head = json.slice(0, 16_384);
  const [name, , remedy] = OTHERS.find(([, keys]) => keys.every((key) => key.test(head))) ?? [];
  return name && `this is an export of ${name}, which is not read as it is; ${remedy}`;
}

/** The way to split a file that is one object with its records in a list. */
export function splitAdvice(path: string): string {
  // jq takes only plain Latin names without quotes.
  const quoted = path.replace(/(?<=^|\.)[^.[]+/g, (key) => (/^[a-z_]\w*$/i.test(key) ? key : `"${key}"`));
  return `write one a line with jq -c '.${quoted}[]'`;
}

/** What to do with a record that has no id, if it holds a list of what look like records. */
export function heldRecords(record: Record<string, unknown>): string | undefined {
  const isRecord = (item: unknown): boolean =>
    isObject(item) &&
    Object.keys(item).some((key) => /^(messages|outputs?|request_id|response|answer|reply)$/.test(key));
  const key = Object.keys(record).find((name) => {
    const list = record[name];
    return Array.isArray(list) && list.length > 1 && isRecord(list[0]) && isName(name);
  });
  return key && `this is one object with its records in the list "${key}"; ${splitAdvice(key)}`;
}

import { isObject } from '../../domain/json.ts';
import { utf8 } from '../../domain/text.ts';
import type { Invalid } from '../invalid.ts';
import { quoteLongIntegers } from '../structure.ts';
import { decoderOf } from './protobuf.ts';
import { type Attributes, attributesOf, objectsIn } from './values.ts';

export type Signal = 'traces' | 'logs';

/** A span or a log record, read as far as sampling needs. An id that is missing or malformed is undefined. */
export interface OtlpItem {
  signal: Signal;
  traceId?: string;
  spanId?: string;
  /** Empty for a root. */
  parentId?: string;
  /** Whether its parent is in another process. */
  isEntry: boolean;
  /** Both may throw. */
  open(): Record<string, unknown>;
  resource(): Attributes;
}

const UNDECODABLE: Invalid = {
  invalid: 'unreadable',
  error: 'this is not an OTLP export request; send one whole request, as OTLP protobuf or OTLP JSON',
};
const decodeRequest = decoderOf('Request');
const DECODERS = {
  traces: { ids: decoderOf('SpanIds'), whole: decoderOf('Span') },
  logs: { ids: decoderOf('LogIds'), whole: decoderOf('LogRecord') },
};
/** In a span's flags: it is known whether the parent is remote, and it is. */
const REMOTE_PARENT = 0x300;
const JSON_NAMES = [
  ['traces', 'resourceSpans', 'scopeSpans', 'spans'],
  // Tempo's first API, and the download in Grafana.
  ['traces', 'batches', 'scopeSpans', 'spans'],
  ['logs', 'resourceLogs', 'scopeLogs', 'logRecords'],
] as const;

/** Tells the two encodings apart by the bytes, since Kafka and files carry no content type. */
export function readRequest(bytes: Buffer, signal: Signal): OtlpItem[] | Invalid {
  try {
    const json = jsonIn(bytes);
    return json ? jsonItems(json) : protobufItems(bytes, signal);
  } catch {
    return UNDECODABLE;
  }
}

function jsonIn(bytes: Buffer): Record<string, unknown> | undefined {
  if (!/^\s*\{/.test(bytes.toString('utf8', 0, 256))) return undefined;
  const text = utf8(bytes)?.trim() ?? '';
  try {
    return JSON.parse(/"intValue":\s*-?\d{16}/.test(text) ? quoteLongIntegers(text) : text);
  } catch {
    // Protobuf whose first field is 123 bytes long begins with a line feed and a brace too.
    return undefined;
  }
}

function jsonItems(body: Record<string, unknown>): OtlpItem[] | Invalid {
  // Tempo's second API wraps the request.
  const request = isObject(body.trace) ? body.trace : body;
  const isOtlp = Object.keys(request).length === 0 || JSON_NAMES.some(([, groups]) => groups in request);
  if (!isOtlp) return UNDECODABLE;
  return JSON_NAMES.flatMap(([signal, groups, scopes, items]) =>
    listOf<Record<string, unknown>>(request[groups]).flatMap((group) => {
      const resource = resourceOf(group);
      return listOf<Record<string, unknown>>(group[scopes] ?? group.instrumentationLibrarySpans)
        .flatMap((scope) => listOf<Record<string, unknown> | null>(scope[items]))
        .map((item) => itemOf(signal, item ?? {}, () => item ?? {}, resource));
    }),
  );
}

function protobufItems(bytes: Buffer, signal: Signal): OtlpItem[] {
  const { ids, whole } = DECODERS[signal];
  return objectsIn(decodeRequest(bytes).groups).flatMap((group) => {
    const resource = resourceOf(group);
    return objectsIn(group.scopes)
      .flatMap((scope) => listOf<Uint8Array>(scope.items))
      .map((item) => itemOf(signal, ids(item), () => whole(item), resource));
  });
}

function listOf<T>(value: unknown): T[] {
  if (Array.isArray(value ?? [])) return (value ?? []) as T[];
  throw new TypeError('expected a list');
}

function resourceOf({ resource }: Record<string, unknown>): () => Attributes {
  let attributes: Attributes | undefined;
  return () => {
    attributes ??= attributesOf(isObject(resource) ? resource.attributes : []);
    return attributes;
  };
}

function itemOf(
  signal: Signal,
  ids: Record<string, unknown>,
  open: OtlpItem['open'],
  resource: OtlpItem['resource'],
): OtlpItem {
  const [traceId, spanId] = [idOf(ids.traceId, 16) || undefined, idOf(ids.spanId, 8) || undefined];
  const parentId = idOf(ids.parentSpanId, 8);
  const isEntry = Boolean(parentId) && (Number(ids.flags) & REMOTE_PARENT) === REMOTE_PARENT;
  return { signal, traceId, spanId, parentId, isEntry, open, resource };
}

/** Lower-case hex, or empty for none. JSON should hold hex, but protobuf's own JSON writers give base64. */
function idOf(value: unknown, length: number): string | undefined {
  if (value === undefined || value === null || (Array.isArray(value) && value.length === 0)) return '';
  let hex: string;
  if (Buffer.isBuffer(value)) hex = value.toString('hex');
  else if (typeof value !== 'string') return undefined;
  else hex = value.endsWith('=') ? Buffer.from(value, 'base64').toString('hex') : value.toLowerCase();
  if (/^0*$/.test(hex)) return '';
  return hex.length === 2 * length && /^[\da-f]+$/.test(hex) ? hex : undefined;
}

import type { Delivery } from '../domain/delivery.ts';

/** One request, an array of them, or one a line. */
export const OTLP_JSON = /^(?:\[\s*)?\{\s*"resource(?:Spans|Logs)"\s*:/;

/** A request holds many traces, so the limit on a record is not its limit. This is the one that OTLP suggests. */
export const MAX_REQUEST_BYTES = 64 * 2 ** 20;

/** In JSON a request names its own signal, so a file may mix traces and logs. */
export async function* asOtlp(batches: AsyncIterable<Delivery[]>): AsyncIterable<Delivery[]> {
  for await (const batch of batches) {
    yield batch.map((item) =>
      'text' in item ? { place: item.place, otlp: Buffer.from(item.text), signal: 'traces' } : item,
    );
  }
}

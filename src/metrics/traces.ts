import type { Monitor } from '../pipeline/monitor.ts';
import { byLabel, type Exposition } from './exposition.ts';

/** What becomes of spans and traces. All of it is absent until OTLP is used. */
export function exposeTraces(metrics: Exposition, { store: { ledger } }: Monitor): void {
  metrics.counter('spans', 'Spans and log records, by what became of them.', byLabel('fate', ledger.byLabel('spans')));
  metrics.counter('traces', 'Assembled traces, by what became of them.', byLabel('fate', ledger.byLabel('traces')));
  metrics.gauge('waiting_traces', 'Traces that await assembly.', byLabel('source', ledger.byLabel('waiting_traces')));
  metrics.gauge('waiting_trace_bytes', 'What is stored of them.', byLabel('source', ledger.byLabel('waiting_bytes')));
}

import { SECOND } from '../../domain/time.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { gradedUpTo } from '../../pipeline/watch/watermark.ts';
import type { Status } from '../../report/status.ts';
import { byLabel, type Exposition, type MetricSample } from './exposition.ts';

/** What only the running process knows. */
export interface LiveSources {
  readUpTo(): number;
  lag(): { topic: string; partition: number; records: number }[];
}

/** Whether records arrive, and what becomes of them. */
export function exposePipeline(metrics: Exposition, monitor: Monitor, { counts }: Status, sources: LiveSources): void {
  const {
    store: { ledger },
    graders,
    clock,
  } = monitor;
  const seconds = (time: number | undefined): MetricSample[] => [[{}, time === undefined ? undefined : time / SECOND]];
  // Until Kafka's first backlog is read, all that is known is that it has waited since this process began.
  const lagOf = (time: number): number => (time > 0 ? Math.max(0, clock() - time) / SECOND : process.uptime());

  metrics.counter('received', 'Deliveries: invalid + sampled_out + duplicate + pending + graded.', [
    [{}, counts.received],
  ]);
  metrics.counter('invalid', 'Deliveries that were not a usable record.', [[{}, counts.invalid]]);
  metrics.counter('sampled_out', 'Records that no grader takes.', [[{}, counts.sampled_out]]);
  metrics.counter('duplicate', 'Sampled records whose request id was already stored.', [[{}, counts.duplicate]]);
  metrics.counter('graded', 'Records with a verdict from every grader that takes them.', [[{}, counts.graded]]);
  metrics.gauge('pending', 'Records that await a verdict.', [[{}, counts.pending]]);
  metrics.counter(
    'invalid_by_cause',
    'Invalid deliveries, by cause.',
    byLabel('cause', ledger.byLabel('invalid_by_cause')),
  );
  metrics.counter(
    'masked_values',
    'Personal values that the producer left in, by kind.',
    byLabel('kind', ledger.byLabel('masked')),
  );
  metrics.counter(
    'refused_requests',
    'Requests to an ingest route that were refused whole.',
    byLabel('status', ledger.byLabel('refused_requests')),
  );
  metrics.counter('future_timestamps', 'Records dated ahead of their arrival.', [
    [{}, ledger.total('future_timestamps')],
  ]);
  metrics.gauge(
    'last_received_timestamp_seconds',
    'When the last delivery arrived.',
    seconds(ledger.fact('last_received_at')),
  );
  metrics.gauge(
    'last_watched_timestamp_seconds',
    'When the last complete pass of the watch began.',
    seconds(ledger.fact('watched_at')),
  );
  metrics.gauge(
    'watermark_lag_seconds',
    'The age of the oldest record that is unread, or that the grader has yet to finish.',
    graders.map((grader) => [{ grader: grader.name }, lagOf(gradedUpTo(monitor.store, grader, sources.readUpTo()))]),
  );
  metrics.gauge(
    'kafka_lag_records',
    'Records written to a partition and not yet read.',
    sources.lag().map(({ records, ...labels }) => [labels, records]),
  );
  metrics.counter('feedback', 'Feedback received, by what became of it.', byLabel('fate', ledger.byLabel('feedback')));
}

/** How much room is left. */
export function exposeStorage(metrics: Exposition, { store, config }: Monitor): void {
  const { free, total } = store.file.disk();
  metrics.gauge('database_used_bytes', 'The data in the database.', [[{}, store.file.used()]]);
  metrics.gauge(
    'database_limit_bytes',
    'retention.max_size. Trimming starts at 80% of it, and admission stops at 90%.',
    [[{}, config.retention.max_size]],
  );
  metrics.gauge('disk_free_bytes', "Free space on the database's disk.", [[{}, free]]);
  metrics.gauge('disk_size_bytes', "The size of the database's disk.", [[{}, total]]);
}

/** What becomes of spans and traces. All of it is absent until OTLP is used. */
export function exposeTraces(metrics: Exposition, { store: { ledger } }: Monitor): void {
  metrics.counter('spans', 'Spans and log records, by what became of them.', byLabel('fate', ledger.byLabel('spans')));
  metrics.counter('traces', 'Assembled traces, by what became of them.', byLabel('fate', ledger.byLabel('traces')));
  metrics.gauge('waiting_traces', 'Traces that await assembly.', byLabel('source', ledger.byLabel('waiting_traces')));
  metrics.gauge('waiting_trace_bytes', 'What is stored of them.', byLabel('source', ledger.byLabel('waiting_bytes')));
}

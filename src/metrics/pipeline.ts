import { SECOND } from '../domain/time.ts';
import type { Monitor } from '../pipeline/monitor.ts';
import { gradedUpTo } from '../pipeline/watermark.ts';
import type { Status } from '../report/status.ts';
import { byLabel, type Exposition, type Sample } from './exposition.ts';

/** What only the running process knows. */
export interface Sources {
  readUpTo(): number;
  lag(): { topic: string; partition: number; records: number }[];
}

/** Whether records arrive, and what becomes of them. */
export function exposePipeline(metrics: Exposition, monitor: Monitor, { counts }: Status, sources: Sources): void {
  const {
    store: { ledger },
    graders,
    clock,
  } = monitor;
  const seconds = (time: number | undefined): Sample[] => [[{}, time === undefined ? undefined : time / SECOND]];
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
    graders.map((grader) => [{ grader: grader.name }, lagOf(gradedUpTo(monitor, grader, sources.readUpTo()))]),
  );
  metrics.gauge(
    'kafka_lag_records',
    'Records written to a partition and not yet read.',
    sources.lag().map(({ records, ...labels }) => [labels, records]),
  );
  metrics.counter('feedback', 'Feedback received, by what became of it.', byLabel('fate', ledger.byLabel('feedback')));
}

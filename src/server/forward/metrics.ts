import type { PartitionLag } from '../../sources/kafka/progress.ts';
import { byLabel, Exposition } from '../metrics/exposition.ts';
import type { Relay } from './relay.ts';

/** The names are not the monitor's, so that no rule or panel adds a forwarder's counts to its monitor's. */
export function scrapeForwarder(service: string, relay: Relay, ready: boolean, lag: PartitionLag[]): Promise<string> {
  const metrics = new Exposition(service);
  metrics.gauge('forward_ready', 'Whether Kafka is being read and written.', [[{}, Number(ready)]]);
  metrics.gauge('forward_sample_rate', 'The share of records that is passed on.', [[{}, relay.rate]]);
  metrics.counter('forward_records', 'Deliveries, by what became of them.', byLabel('fate', relay.fates));
  metrics.counter('forward_invalid_by_cause', 'Invalid deliveries, by cause.', byLabel('cause', relay.invalidByCause));
  metrics.counter(
    'forward_masked_values',
    'Personal values that the producer left in, by kind.',
    byLabel('kind', relay.maskedByKind),
  );
  metrics.counter(
    'forward_refused_requests',
    'Requests that were refused whole.',
    byLabel('status', relay.refusedByStatus),
  );
  metrics.gauge(
    'forward_lag_records',
    'Records in a source partition that no forwarder has passed yet.',
    lag.map(({ records, ...labels }) => [labels, records]),
  );
  return metrics.text();
}

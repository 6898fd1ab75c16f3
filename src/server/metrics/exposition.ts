import { type Metric, Registry } from 'prom-client';

export type MetricLabels = Record<string, string | number | undefined>;
/** No two samples of a metric may have the same labels. */
export type MetricSample = [labels: MetricLabels, value: number | null | undefined];

export const CONTENT_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

/**
 * One scrape's metrics. It is built afresh each time, so a label set that is gone is not exported, and an unknown
 * value is absent where a gauge that was never set would read 0.
 */
export class Exposition {
  private readonly registry = new Registry();

  constructor(private readonly service: string) {}

  gauge(name: string, help: string, samples: MetricSample[]): void {
    this.add('gauge', name, help, samples);
  }

  counter(name: string, help: string, samples: MetricSample[]): void {
    this.add('counter', `${name}_total`, help, samples);
  }

  text(): Promise<string> {
    return this.registry.metrics();
  }

  /** The samples go to the registry as they are: a `Gauge` would check, sort and hash every label set for nothing. */
  private add(type: 'gauge' | 'counter', name: string, help: string, samples: MetricSample[]): void {
    const values: { labels: MetricLabels; value: number }[] = [];
    for (const [labels, value] of samples) {
      if (value === null || value === undefined) continue;
      const present: MetricLabels = { service: this.service };
      for (const key in labels) if (labels[key] !== undefined) present[key] = labels[key];
      values.push({ labels: present, value });
    }
    const metric = { name: `shadoweval_${name}`, help, type, values };
    if (values.length > 0)
      this.registry.registerMetric({ name: metric.name, get: async () => metric } as unknown as Metric);
  }
}

export function byLabel(label: string, values: Record<string, number>): MetricSample[] {
  return Object.entries(values).map(([name, value]) => [{ [label]: name }, value]);
}

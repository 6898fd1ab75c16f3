import { Counter, Gauge, Registry } from 'prom-client';

export type MetricLabels = Record<string, string | number | undefined>;
export type Sample = [labels: MetricLabels, value: number | null | undefined];

export const CONTENT_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

/**
 * One scrape's metrics. It is built afresh each time, so a label set that is gone is not exported, and an unknown
 * value is absent where a gauge that was never set would read 0.
 */
export class Exposition {
  private readonly registry = new Registry();

  constructor(private readonly service: string) {}

  gauge(name: string, help: string, samples: Sample[]): void {
    this.add(Gauge, name, help, samples);
  }

  counter(name: string, help: string, samples: Sample[]): void {
    this.add(Counter, `${name}_total`, help, samples);
  }

  text(): Promise<string> {
    return this.registry.metrics();
  }

  private add(Metric: typeof Gauge | typeof Counter, name: string, help: string, samples: Sample[]): void {
    const known = samples.filter(([, value]) => value !== null && value !== undefined);
    if (known.length === 0) return;
    const labelNames = [...new Set(['service', ...known.flatMap(([labels]) => Object.keys(labels))])];
    const metric = new Metric({ name: `shadoweval_${name}`, help, labelNames, registers: [this.registry] });
    for (const [labels, value] of known) {
      const present: Record<string, string | number> = { service: this.service };
      for (const key in labels) if (labels[key] !== undefined) present[key] = labels[key];
      metric.inc(present, value ?? 0);
    }
  }
}

export function byLabel(label: string, values: Record<string, number>): Sample[] {
  return Object.entries(values).map(([name, value]) => [{ [label]: name }, value]);
}

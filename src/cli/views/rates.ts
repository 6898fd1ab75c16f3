import { count, percent } from '../../domain/format.ts';
import type { Quantile } from '../../domain/series.ts';
import type { PassRate } from '../../drift/pass-rate.ts';

export function rateWithInterval(rate: PassRate | null): string {
  if (!rate) return '-';
  return `${percent(rate.rate)} [${percent(rate.low)}, ${percent(rate.high)}] ${count(rate.passes)}/${count(rate.votes)}`;
}

export function measureName({ grader, quantile }: { grader: string; quantile?: Quantile }): string {
  return quantile ? `${grader} ${quantile}` : grader;
}

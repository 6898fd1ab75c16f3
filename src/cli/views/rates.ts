import type { JudgeStanding } from '../../calibration/standing.ts';
import { formatNumber, percent } from '../../domain/format.ts';
import type { Quantile } from '../../domain/series.ts';
import type { PassRate } from '../../drift/pass-rate.ts';

export function rateWithInterval(rate: PassRate | null): string {
  if (!rate) return '-';
  return `${percent(rate.rate)} [${percent(rate.low)}, ${percent(rate.high)}] ${formatNumber(rate.passes)}/${formatNumber(rate.votes)}`;
}

const JUDGE_MARKS = { calibrated: 'judge', uncalibrated: 'uncalibrated judge', below_minimum: 'poor judge' };

export function measureName({
  grader,
  quantile,
  judge,
}: {
  grader: string;
  quantile?: Quantile;
  judge?: JudgeStanding;
}): string {
  return [grader, quantile, judge && `(${JUDGE_MARKS[judge.state]})`].filter(Boolean).join(' ');
}

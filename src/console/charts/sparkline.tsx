import type { JSX } from 'preact';
import { formatTime, percent } from '../../domain/format.ts';
import type { Timeline } from '../../report/timeline.ts';
import { linePath, runsOf, scale } from './scale.ts';

const [WIDTH, HEIGHT, PAD] = [150, 34, 3];
/** The height stands for at least this much, so that noise does not look like a cliff. */
const LEAST_SPAN = 0.1;

export function Sparkline({ trend }: { trend: Timeline }): JSX.Element {
  const runs = runsOf(trend);
  const rates = runs.flat().map(({ rate }) => rate.rate);
  if (rates.length === 0) return <span class="muted">No votes</span>;
  const { baseline, from, to } = trend;
  const all = baseline ? [...rates, baseline.low, baseline.high] : rates;
  const [middle, span] = [(Math.min(...all) + Math.max(...all)) / 2, Math.max(...all) - Math.min(...all)];
  const half = Math.max(span, LEAST_SPAN) / 2;
  const x = scale(Date.parse(from), Date.parse(to), PAD, WIDTH - PAD);
  const y = scale(middle - half, middle + half, HEIGHT - PAD, PAD);
  return (
    <svg class="sparkline" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img">
      <title>
        {`Between ${percent(Math.min(...rates))} and ${percent(Math.max(...rates))}, from ${formatTime(from)} to ${formatTime(to)}`}
      </title>
      {baseline && <rect class="band" width={WIDTH} y={y(baseline.high)} height={y(baseline.low) - y(baseline.high)} />}
      <path class="line" d={linePath(runs, x, y)} />
    </svg>
  );
}

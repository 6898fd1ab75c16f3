import type { ComponentChildren, JSX } from 'preact';
import type { JudgeStanding } from '../../calibration/standing.ts';
import type { SeriesState } from '../../domain/series.ts';
import type { Outcome } from '../../domain/verdict.ts';
import type { AlertSummary } from '../../report/alert-summary.ts';

export type Tone = 'good' | 'bad' | 'unsure' | 'plain' | 'accent';

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

const STATES: Record<SeriesState | Outcome | JudgeStanding['state'], [Tone, string]> = {
  ok: ['good', 'No drop found'],
  drifting: ['bad', 'Worse'],
  insufficient_data: ['unsure', 'Cannot tell'],
  no_baseline: ['unsure', 'No baseline'],
  stale_baseline: ['unsure', 'Changed since approval'],
  erroring: ['bad', 'Cannot grade'],
  pass: ['good', 'Pass'],
  fail: ['bad', 'Fail'],
  skip: ['plain', 'Skip'],
  error: ['unsure', 'Error'],
  calibrated: ['plain', 'Calibrated judge'],
  uncalibrated: ['unsure', 'Uncalibrated judge'],
  below_minimum: ['bad', 'Poor judge'],
};

export function StateBadge({ state }: { state: keyof typeof STATES }): JSX.Element {
  const [tone, words] = STATES[state];
  return <Badge tone={tone}>{words}</Badge>;
}

export function AlertBadge({ state, level }: AlertSummary): JSX.Element {
  if (state !== 'open') return <Badge tone={state === 'recovered' ? 'good' : 'plain'}>{state}</Badge>;
  return level === 'page' ? <Badge tone="bad">Paging</Badge> : <Badge tone="unsure">Warning</Badge>;
}

interface Measure {
  grader: string;
  quantile?: string;
  judge?: JudgeStanding;
}

/** A grader is always named through this, so that a judge's standing goes wherever its numbers do. */
export function MeasureName({ grader, quantile, judge, to }: Measure & { to?: string }): JSX.Element {
  const name = quantile ? `${grader} ${quantile}` : grader;
  return (
    <span class="measure">
      {to ? <a href={to}>{name}</a> : <span>{name}</span>} {judge && <StateBadge state={judge.state} />}
    </span>
  );
}

import type { JSX } from 'preact';
import { CAUSES } from '../../../domain/alert.ts';
import { formatNumber, formatTime, percent, points } from '../../../domain/format.ts';
import { sliceName } from '../../../domain/labels.ts';
import type { AlertReport } from '../../../report/alert.ts';
import { lossesHref } from '../../links.ts';
import { Card, Facts } from '../../parts/card.tsx';
import { Rate, rateName } from '../../parts/rate.tsx';
import { Table } from '../../parts/table.tsx';

function ShareBar({ share, tone }: { share: number; tone: 'bad' | 'plain' }): JSX.Element {
  return (
    <span class="share">
      <svg viewBox="0 0 64 6" aria-hidden="true">
        <rect class="track" width="64" height="6" rx="3" />
        <rect class={tone} width={64 * share} height="6" rx="3" />
      </svg>
      {percent(share)}
    </span>
  );
}

export function Cause({ test, cause, change, mix_shifts, version_changes }: AlertReport): JSX.Element {
  return (
    <Card title="Cause">
      <p class="sentence">{test === 'errors' ? 'The examples below give the errors' : CAUSES[cause]}.</p>
      {change && (
        <Facts
          rows={[
            [
              test === 'errors' ? 'From more errors' : 'From the quality of answers',
              <b>{points(change.from_quality)}</b>,
            ],
            ['From the mix of traffic', <b>{points(change.from_mix)}</b>],
          ]}
        />
      )}
      <h3>Versions near the onset</h3>
      {version_changes.length === 0 && <p class="muted">No watched version changed.</p>}
      {version_changes.map(({ at, key, value, change, previous }) => (
        <p key={at + key + value}>
          <span class="chip">{`${key}=${value}`}</span> {change === 'appeared' ? 'appeared' : 'took over'}
          <small class="under">
            {formatTime(at)}
            {previous && ` · most traffic was on ${previous}`}
          </small>
        </p>
      ))}
      {mix_shifts.length > 0 && <h3>Changes of mix, which the test allows for</h3>}
      {mix_shifts.map(({ slice, baseline_share, live_share }) => (
        <p key={sliceName(slice)}>
          <span class="chip">{sliceName(slice)}</span> from {percent(baseline_share)} to {percent(live_share)} of votes
        </p>
      ))}
    </Card>
  );
}

export function Contributions(alert: AlertReport): JSX.Element | null {
  if (alert.slices.length === 0) return null;
  const range = { from: alert.onset, to: alert.cleared_at };
  const ofErrors = alert.test === 'errors';
  const losses = ofErrors ? 'errors' : 'failures';
  return (
    <Card
      title={`Where the extra ${losses} are`}
      note="Most for its size first. Slices of different keys overlap"
      flush
    >
      <Table
        rows={alert.slices}
        columns={{
          Slice: ({ slice }) => (
            <a class="measure" href={lossesHref({ ...alert, slice: { ...alert.slice, ...slice } }, range)}>
              {sliceName(slice)}
            </a>
          ),
          [`Extra ${losses}`]: ({ excess_failures }) => formatNumber(Math.round(excess_failures)),
          'Of all extra': ({ share_of_excess }) => <ShareBar share={share_of_excess} tone="bad" />,
          'Of votes': ({ share_of_votes }) => <ShareBar share={share_of_votes} tone="plain" />,
          [rateName(ofErrors)]: ({ live }) => <Rate of={live} />,
          Baseline: ({ baseline }) => <Rate of={baseline} none="None" />,
        }}
      />
    </Card>
  );
}

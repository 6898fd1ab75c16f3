import type { JSX } from 'preact';
import { formatDuration, formatNumber, plural } from '../../../domain/format.ts';
import type { Overview } from '../../../report/overview.ts';
import { Badge } from '../../parts/badge.tsx';
import { Card, Facts } from '../../parts/card.tsx';
import { href } from '../../route.ts';

export function Pipeline(overview: Overview): JSX.Element {
  const { counts, stored, now, lag_seconds, open_candidates } = overview;
  const ago = (at?: string | null): string =>
    at ? `${formatDuration(Date.parse(now) - Date.parse(at))} ago` : 'Never';
  return (
    <Card title="Pipeline">
      <Facts
        rows={[
          ['Received', formatNumber(counts.received)],
          ['Sampled out', formatNumber(counts.sampled_out)],
          ['Duplicate', formatNumber(counts.duplicate)],
          ['Invalid', counts.invalid > 0 ? <Badge tone="unsure">{formatNumber(counts.invalid)}</Badge> : '0'],
          ['Graded', formatNumber(counts.graded)],
          ['Pending', formatNumber(counts.pending)],
          ['Longest wait', counts.pending > 0 && formatDuration(lag_seconds * 1000)],
          ['Last received', ago(overview.last_received_at)],
          ['Newest record', stored && ago(stored.to)],
          ['Last watched', ago(overview.last_watched_at)],
          ['To triage', <a href={href('triage')}>{plural(open_candidates, 'candidate')}</a>],
        ]}
      />
    </Card>
  );
}

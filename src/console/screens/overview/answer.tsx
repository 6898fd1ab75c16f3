import type { JSX } from 'preact';
import { formatDuration, formatTime, plural } from '../../../domain/format.ts';
import { HOUR } from '../../../domain/time.ts';
import type { Overview } from '../../../report/overview.ts';
import { Remarks } from '../../parts/message.tsx';
import { href } from '../../route.ts';
import type { ShownVerdict } from '../../verdict.tsx';

/** One cause, such as silence, gives every grader a reason, and they must not push the rest away. */
const REASONS_SHOWN = 4;

/** The answer is dated by the traffic that it speaks of, and not by when it was asked for. */
function dateOf({ stored, now }: Overview): string {
  if (!stored) return '';
  const age = Date.parse(now) - Date.parse(stored.to);
  return `Traffic up to ${formatTime(stored.to)} UTC${age >= HOUR ? `, ${formatDuration(age)} ago` : ''}.`;
}

export function Answer({ overview, shown }: { overview: Overview; shown: ShownVerdict }): JSX.Element {
  const { baseline, alerts } = overview;
  const more = shown.reasons.slice(REASONS_SHOWN);
  const isWorse = shown.verdict === 'worse';
  // A floor, errors or a critical failure can be bad news with no comparison behind them, and with no baseline at all.
  const isCompared = !isWorse || alerts.some(({ state, test }) => state === 'open' && test === 'drift');
  return (
    <section class={`answer ${shown.tone}`}>
      <h1>{isCompared ? 'Is the agent worse than the approved release?' : 'Does the agent need attention?'}</h1>
      <strong>{isWorse ? 'Yes' : shown.words}</strong>
      {shown.verdict === 'ok' && <p>{dateOf(overview)}</p>}
      <Remarks texts={shown.reasons.slice(0, REASONS_SHOWN)} />
      {more.length > 0 && (
        <details>
          <summary>{plural(more.length, 'more reason')}</summary>
          <Remarks texts={more} />
        </details>
      )}
      <p class="muted small">
        {baseline && (
          <>
            Against <a href={href(`baselines/${baseline.id}`)}>baseline {baseline.id}</a>, approved by{' '}
            {baseline.approved_by}.{' '}
          </>
        )}
        {shown.verdict !== 'ok' && dateOf(overview)}
      </p>
    </section>
  );
}

import type { JSX } from 'preact';
import { formatNumber, percent } from '../../domain/format.ts';
import type { SeriesReport } from '../../report/series.ts';

export type PassRate = NonNullable<SeriesReport['baseline']>;

export const rateName = (ofErrors: boolean): string => (ofErrors ? 'Share that could be graded' : 'Pass rate');
export const countsOf = ({ passes, votes }: PassRate): string => `${formatNumber(passes)}/${formatNumber(votes)}`;
export const intervalOf = ({ low, high }: PassRate): string => `${percent(low).replace('%', '')}–${percent(high)}`;
export const rateText = (rate: PassRate | null): string =>
  rate ? `${percent(rate.rate)} (${intervalOf(rate)}, ${countsOf(rate)})` : 'no votes';

export function Rate({ of, none = 'No votes' }: { of: PassRate | null; none?: string }): JSX.Element {
  if (!of) return <span class="muted">{none}</span>;
  return (
    <span class="rate">
      <b>{percent(of.rate)}</b>{' '}
      <small>
        <span>{intervalOf(of)}</span> · <span>{countsOf(of)}</span>
      </small>
    </span>
  );
}

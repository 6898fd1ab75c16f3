import type { JSX } from 'preact';
import { percent } from '../../../domain/format.ts';
import { parseLabel, sliceName } from '../../../domain/labels.ts';
import { MIN_VOTES } from '../../../domain/series.ts';
import type { HeatCell, HeatMap } from '../../../report/heat-map.ts';
import { lossesHref, pairsOf } from '../../links.ts';
import { MeasureName } from '../../parts/badge.tsx';
import { countsOf, intervalOf, rateText } from '../../parts/rate.tsx';
import { href } from '../../route.ts';
import type { FilterState } from './filter.ts';

/** A cell is shaded only when its interval lies wholly below the baseline's. No cell is ever green. */
function lookOf({ live, baseline, drifting }: HeatCell): [shade: string, words: string] {
  if (drifting) return ['paging', '▼ paging'];
  if (!live || !baseline) return ['thin', 'no baseline'];
  if (Math.min(live.votes, baseline.votes) < MIN_VOTES) return ['thin', 'few votes'];
  const change = (live.rate - baseline.rate) * 100;
  const words = `${change.toLocaleString('en-US', { maximumFractionDigits: 1, signDisplay: 'exceptZero' })} pts`;
  return live.high < baseline.low ? [change < -5 ? 'far-lower' : 'lower', `▽ ${words}`] : ['level', words];
}

function Cell({ cell, to }: { cell: HeatCell; to: string }): JSX.Element {
  const { live, baseline, drifting } = cell;
  if (!live && !drifting) return <td class="none">no votes</td>;
  const [shade, words] = lookOf(cell);
  return (
    <td class={shade}>
      <a href={to} title={`${rateText(live)}. Baseline: ${rateText(baseline)}`}>
        <b>{live ? percent(live.rate) : 'no votes'}</b>
        <small>{words}</small>
        <small>{live && `${intervalOf(live)}\n${countsOf(live)}`}</small>
      </a>
    </td>
  );
}

export function HeatTable({ map, filter }: { map: HeatMap; filter: FilterState }): JSX.Element {
  const within = Object.fromEntries(filter.slice.map(parseLabel).filter((label) => label !== undefined));
  const range = { from: filter.from || map.from, to: filter.to };
  return (
    <div class="scroll">
      <table class="heat">
        <thead>
          <tr>
            <th scope="col">Slice</th>
            {map.columns.map((column) => (
              <th key={`${column.grader} ${column.quantile}`} scope="col">
                <MeasureName {...column} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {map.rows.map(({ slice, cells }, row) => (
            <tr key={sliceName(slice)}>
              <th scope="row">
                {row === 0 ? (
                  filter.slice.join(', ') || 'All traffic'
                ) : (
                  <a href={href('slices', { ...filter, slice: pairsOf({ ...within, ...slice }) })}>
                    {sliceName(slice)}
                  </a>
                )}
              </th>
              {map.columns.map((column, at) => {
                const to = lossesHref({ ...column, slice: { ...within, ...slice } }, range);
                return cells[at] && <Cell key={at} cell={cells[at]} to={to} />;
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

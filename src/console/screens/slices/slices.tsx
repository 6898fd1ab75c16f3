import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { formatTime } from '../../../domain/format.ts';
import type { HeatMap } from '../../../report/heat-map.ts';
import { SeriesChart } from '../../charts/series-chart.tsx';
import { MeasureName } from '../../parts/badge.tsx';
import { Card, Empty, PageHead } from '../../parts/card.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { Message } from '../../parts/message.tsx';
import { withQuery } from '../../route.ts';
import { useData } from '../../use-data.ts';
import { type FilterState, filterOf } from './filter.ts';
import { FilterBar } from './filter-bar.tsx';
import { HeatTable } from './heat-map.tsx';
import { Results } from './results.tsx';

function Rates({ map, filter }: { map: HeatMap; filter: FilterState }): JSX.Element {
  const hasVotes = map.rows.some(({ cells }) => cells.some(({ live }) => live));
  return (
    <Card title="Pass rate by slice" note={hasVotes && `${formatTime(map.from)} to ${formatTime(map.to)}`} flush>
      {hasVotes ? (
        <>
          <HeatTable map={map} filter={filter} />
          <p class="padded muted small">
            Points are against the baseline. ▼ has an open page. ▽ is clearly lower, which among many cells can be
            chance. A cell leads to its failures.
          </p>
        </>
      ) : (
        <Empty title="No votes here">
          <Message text="Rates are kept for the watched slices and versions. Loosen a filter, or send traffic with `serve` or `replay`." />
        </Empty>
      )}
    </Card>
  );
}

/** Once a grader or a text is asked for, the records come before the heat map. */
export function SlicesScreen({ params }: { params: URLSearchParams }): JSX.Element {
  const filter = filterOf(params);
  const { grader, quantile, slice, from, to, text, outcome, conversation } = filter;
  const data = useData<HeatMap>(withQuery('slices', { slice, from, to }));
  // The filters keep their choices while the next map loads.
  const known = useRef<HeatMap | undefined>(undefined);
  known.current = data.value ?? known.current;
  const columns = known.current?.columns.filter((column) => column.grader === grader) ?? [];
  const column = columns.find((each) => each.quantile === quantile) ?? columns[0];
  const rates = <Loaded data={data}>{(map) => <Rates map={map} filter={filter} />}</Loaded>;
  const isSearch = Boolean(grader || text || outcome || conversation);
  return (
    <>
      <PageHead title="Slices" />
      <FilterBar filter={filter} map={known.current} />
      {column && (
        <Card title={<MeasureName {...column} />} note="Pass rate">
          <SeriesChart query={{ grader, quantile: column.quantile, slice, from, to }} />
        </Card>
      )}
      {!isSearch && rates}
      <Card title="Interactions" note="Newest first" flush>
        <Results key={String(params)} filter={filter} />
      </Card>
      {isSearch && rates}
    </>
  );
}

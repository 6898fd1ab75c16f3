import type { JSX } from 'preact';
import type { Timeline } from '../../report/timeline.ts';
import { Empty } from '../parts/card.tsx';
import { Loaded } from '../parts/loaded.tsx';
import type { PassRate } from '../parts/rate.tsx';
import { type Query, withQuery } from '../route.ts';
import { useData, useLive } from '../use-data.ts';
import { type Mark, RateChart } from './rate-chart.tsx';

interface Props {
  query: Query;
  /** In place of the active baseline. */
  baseline?: PassRate | null;
  marks?: Mark[];
  isLive?: boolean;
}

export function SeriesChart({ query, baseline, marks = [], isLive = false }: Props): JSX.Element {
  const data = useLive(useData<Timeline>(withQuery('timeline', query)), { isOn: isLive });
  return (
    <Loaded data={data}>
      {(timeline) =>
        timeline.points.some(({ rate }) => rate) ? (
          <RateChart
            timeline={timeline}
            baseline={baseline ?? timeline.baseline}
            marks={marks}
            ofErrors={query.test === 'errors'}
          />
        ) : (
          <Empty title="No votes in this range">Widen the range, or look for this grader's skips and errors.</Empty>
        )
      }
    </Loaded>
  );
}

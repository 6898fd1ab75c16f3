import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { InteractionSummary } from '../../../report/interactions.ts';
import { get } from '../../api.ts';
import { Empty } from '../../parts/card.tsx';
import { InteractionList } from '../../parts/interaction-list.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { withQuery } from '../../route.ts';
import { useLoad } from '../../use-data.ts';
import type { FilterState } from './filter.ts';

interface Page {
  interactions: InteractionSummary[];
  next: string | null;
}

const PAGE_SIZE = '20';
const MOST_ROUNDS = 25;

/** The server searches for only a moment at a time, so an empty page with a `next` has not yet found nothing. */
async function search(filter: FilterState, before?: string): Promise<Page> {
  let page: Page = { interactions: [], next: before ?? null };
  for (let round = 0; round < MOST_ROUNDS; round++) {
    page = await get<Page>(withQuery('interactions', { ...filter, limit: PAGE_SIZE, before: page.next }));
    if (page.interactions.length > 0 || !page.next) break;
  }
  return page;
}

/** One page, and then the rest on request. */
export function Results({ filter, before }: { filter: FilterState; before?: string }): JSX.Element {
  const [wantsMore, setWantsMore] = useState(false);
  return (
    <Loaded data={useLoad('page', () => search(filter, before))}>
      {({ interactions, next }) => (
        <>
          <InteractionList items={interactions} grader={filter.grader} />
          {next && wantsMore && <Results filter={filter} before={next} />}
          {next && !wantsMore && (
            <button type="button" class="more" onClick={() => setWantsMore(true)}>
              {interactions.length > 0 ? 'Show older' : 'Nothing so far. Search further back'}
            </button>
          )}
          {!next && interactions.length === 0 && (
            <Empty title={before ? 'Nothing older matches' : 'No stored interaction matches'}>
              Only sampled records are stored. Loosen a filter, or send more traffic.
            </Empty>
          )}
        </>
      )}
    </Loaded>
  );
}

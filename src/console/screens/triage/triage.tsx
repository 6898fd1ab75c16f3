import type { JSX } from 'preact';
import type { CandidateSummary } from '../../../triage/list.ts';
import { Loaded } from '../../parts/loaded.tsx';
import { href, withQuery } from '../../route.ts';
import { useData } from '../../use-data.ts';
import { Decided, Downloads } from './decided.tsx';
import { NamePrompt, ReviewQueue } from './queue.tsx';

const LISTS = { Queue: null, Accepted: 'accepted', Rejected: 'rejected' };

export function TriageScreen({ params }: { params: URLSearchParams }): JSX.Element {
  const state = params.get('state');
  const data = useData<CandidateSummary[]>(withQuery('candidates', { state }));
  return (
    <>
      <div class="spread">
        <div class="row">
          <h1>Triage</h1>
          <nav class="segments" aria-label="Candidates">
            {Object.entries(LISTS).map(([name, listed]) => (
              <a
                key={name}
                href={href('triage', { state: listed })}
                aria-current={listed === state ? 'page' : undefined}
              >
                {name}
              </a>
            ))}
          </nav>
        </div>
        <Downloads />
      </div>
      <NamePrompt />
      <Loaded data={data}>
        {(candidates) =>
          state ? (
            <Decided candidates={candidates} onChange={data.reload} />
          ) : (
            <ReviewQueue ids={candidates.map(({ id }) => id)} asked={params.get('id')} />
          )
        }
      </Loaded>
    </>
  );
}

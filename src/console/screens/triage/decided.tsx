import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatNumber, formatTime } from '../../../domain/format.ts';
import type { CandidateSummary } from '../../../triage/list.ts';
import { MeasureName } from '../../parts/badge.tsx';
import { Card, Empty } from '../../parts/card.tsx';
import { Chips } from '../../parts/chips.tsx';
import { Problem } from '../../parts/loaded.tsx';
import { Table } from '../../parts/table.tsx';
import { href, withQuery } from '../../route.ts';
import { usePerson } from '../../session.tsx';
import { useAction } from '../../use-data.ts';
import { REJECTIONS, reopen } from './reviewing.ts';

const FORMATS = { yaml: 'YAML', jsonl: 'JSON Lines', csv: 'CSV', promptfoo: 'promptfoo' };

export function Downloads(): JSX.Element {
  return (
    <div class="row small">
      <span class="muted">Accepted cases as</span>
      {Object.entries(FORMATS).map(([format, name]) => (
        <a key={format} href={withQuery('api/cases/download', { format })} download>
          {name}
        </a>
      ))}
    </div>
  );
}

export function Decided({ candidates, onChange }: { candidates: CandidateSummary[]; onChange(): void }): JSX.Element {
  const { by, lacks } = usePerson();
  const { run, isBusy, error } = useAction();
  const [news, setNews] = useState('');
  const undo = (id: string): void => run(() => reopen(id, by).then(setNews).then(onChange));
  return (
    <>
      <Problem text={error} />
      <Card title="Decisions" note={<span role="status">{news}</span>} flush>
        {candidates.length === 0 ? (
          <Empty title="None yet">
            Decide on candidates in the <a href={href('triage')}>queue</a>.
          </Empty>
        ) : (
          <Table
            rows={candidates}
            columns={{
              Candidate: (each) => (
                <>
                  <MeasureName {...each} to={href('triage', { id: each.id })} />
                  <small class="under">{each.reason}</small>
                </>
              ),
              Slice: ({ slice }) => <Chips labels={slice} none="All traffic" />,
              Failures: (each) => formatNumber(each.count),
              Decision: ({ decisions }) =>
                decisions.slice(-1).map(({ at, by, ruling, case_id }) => (
                  <span key={at}>
                    {case_id ?? REJECTIONS.find(([, reason]) => reason === ruling)?.[2]}
                    <small class="under">{`${by}, ${formatTime(at)}`}</small>
                  </span>
                )),
              Change: ({ id }) => (
                <button
                  type="button"
                  disabled={isBusy || !by || lacks('triage') !== undefined}
                  onClick={() => undo(id)}
                >
                  Undo
                </button>
              ),
            }}
          />
        )}
      </Card>
    </>
  );
}

import type { JSX } from 'preact';
import { formatNumber, formatTime } from '../../domain/format.ts';
import type { InteractionSummary } from '../../report/interactions.ts';
import { interactionHref } from '../links.ts';
import { StateBadge } from './badge.tsx';
import { Chips } from './chips.tsx';
import { Marked } from './marked.tsx';

function Item({ item, grader }: { item: InteractionSummary; grader?: string }): JSX.Element {
  const { request_id, timestamp, slices, versions, input, output, verdicts } = item;
  const shown = verdicts.filter((each) => (grader ? each.grader === grader : ['fail', 'error'].includes(each.outcome)));
  return (
    <a class="item interaction" href={interactionHref(request_id)}>
      <span class="stack tight">
        <span class="clip muted">{input}</span>
        <span class="excerpt">
          {output === null ? (
            <i class="muted">The text was not kept.</i>
          ) : (
            <Marked text={output} quotes={shown.flatMap(({ quote }) => quote ?? [])} />
          )}
        </span>
        <Chips labels={{ ...slices, ...versions }} />
      </span>
      <span class="stack tight small">
        <span class="muted clip">
          {formatTime(timestamp)} · {request_id}
        </span>
        {shown.map(({ grader, outcome, reason, value }) => (
          <span key={grader} class="excerpt">
            {value === undefined && <StateBadge state={outcome} />} <b>{grader}</b>{' '}
            {value === undefined ? reason : `measured ${formatNumber(value)}`}
          </span>
        ))}
        {shown.length === 0 && <span class="muted">{verdicts.length > 0 ? 'No failure' : 'Not graded yet'}</span>}
      </span>
    </a>
  );
}

/** With a grader, its verdict on each; otherwise whichever graders failed or erred. */
export function InteractionList({ items, grader }: { items: InteractionSummary[]; grader?: string }): JSX.Element {
  return (
    <div class="list">
      {items.map((item) => (
        <Item key={item.request_id} item={item} grader={grader} />
      ))}
    </div>
  );
}

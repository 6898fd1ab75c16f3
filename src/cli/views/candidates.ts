import { count, moment } from '../../domain/format.ts';
import { sliceName } from '../../domain/labels.ts';
import type { CandidateSummary } from '../../review/list.ts';
import { table } from '../terminal.ts';

export function candidateTable(candidates: CandidateSummary[]): string {
  return table(
    ['ID', 'RISK', 'GRADER', 'SLICE', 'COUNT', 'LAST SEEN (UTC)', 'EXAMPLE', 'REASON'],
    candidates.map((each) => [
      each.id,
      { text: each.risk, colour: each.risk === 'critical' ? 'red' : undefined },
      each.grader,
      sliceName(each.slice),
      count(each.count),
      moment(each.last_seen),
      each.request_id,
      each.reason,
    ]),
  );
}

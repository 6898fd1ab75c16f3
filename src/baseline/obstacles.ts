import { includedRanges } from '../domain/baseline.ts';
import { sliceName } from '../domain/labels.ts';
import { isoOfMinute } from '../domain/time.ts';
import type { Monitor } from '../pipeline/monitor.ts';
import type { Span } from './freeze.ts';

/** Why a span should not become the baseline, each with its remedy. A person may overrule these. */
export function obstaclesTo({ store }: Monitor, span: Span): string[] {
  const ranges = includedRanges(span);
  const obstacles: string[] = [];

  const pending = ranges
    .flatMap((range) => store.interactions.census(range))
    .reduce((sum, cell) => sum + cell.pending, 0);
  if (pending > 0) {
    obstacles.push(
      `${pending} records in the range are still pending. Let \`serve\` or \`replay\` finish grading them.`,
    );
  }

  for (const { id, grader, slice, onset, closed } of store.alerts.pages(Number.MAX_SAFE_INTEGER)) {
    const end = Math.min(span.to, closed ? closed.minute + 1 : Infinity);
    if (!ranges.some(({ from, to }) => onset < to && from < end)) continue;
    const incident = `${isoOfMinute(Math.max(onset, span.from))}..${isoOfMinute(end)}`;
    obstacles.push(
      `The range overlaps alert ${id} (${grader}, ${sliceName(slice)}), so a regression would become the standard. ` +
        `Choose another range, or leave it out with --exclude ${incident}`,
    );
  }
  return obstacles;
}

import { includedRanges } from '../domain/baseline.ts';
import { Refusal } from '../domain/errors.ts';
import { formatTime, percent } from '../domain/format.ts';
import { asErrors } from '../domain/series.ts';
import { isoOfMinute } from '../domain/time.ts';
import { incidentsIn } from '../drift/incidents.ts';
import { settledBefore } from '../monitor/feedback-wait.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { BaselineRange } from './freeze.ts';

const NAMED = 8;

export interface Objections {
  /** Each with its remedy. */
  obstacles: string[];
  /** The ranges, as `FROM..TO`, that would have to be left out. */
  exclude: string[];
}

export class BaselineRefusal extends Refusal {
  constructor(readonly objections: Objections) {
    super(['The baseline was not approved.', ...objections.obstacles].join('\n'));
  }
}

/** Why a range should not become the baseline, each with its remedy. A person may overrule these. */
export function obstaclesTo(monitor: Monitor, period: BaselineRange): Objections {
  const { store, graders } = monitor;
  const ranges = includedRanges(period);
  const obstacles: string[] = [];

  const pending = ranges
    .flatMap((range) => store.interactions.census(range))
    .reduce((sum, cell) => sum + cell.pending, 0);
  if (pending > 0) {
    obstacles.push(
      `${pending} records in the range are still pending. Let \`serve\` or \`replay\` finish grading them.`,
    );
  }

  const overlapping = store.alerts.pages(Number.MAX_SAFE_INTEGER).flatMap(({ id, grader, onset, closed }) => {
    const incident = {
      from: Math.max(onset, period.from),
      to: Math.min(period.to, closed ? closed.minute + 1 : Infinity),
    };
    return ranges.some(({ from, to }) => incident.from < to && from < incident.to) ? [{ id, grader, ...incident }] : [];
  });
  if (overlapping.length > 0) {
    const names = `${overlapping.length > 1 ? 'alerts' : 'alert'} ${overlapping
      .slice(-NAMED)
      .map(({ id }) => id)
      .join(', ')}${overlapping.length > NAMED ? ' and others' : ''}`;
    const paged = [...new Set(overlapping.map(({ grader }) => grader))].join(', ');
    obstacles.push(
      `The range overlaps ${names} (${paged}), so a regression would become the standard. Choose another range, or leave that time out.`,
    );
  }
  const unpaged = graders.flatMap((grader) => {
    const measure = store.measures.find(store.instruments.find(grader));
    // Records that may yet get feedback are not frozen, and until they do they may all look bad.
    const settled = includedRanges({ ...period, to: Math.min(period.to, settledBefore(monitor, grader)) });
    const buckets = measure ? settled.flatMap((range) => store.buckets.between(measure.id, range)) : [];
    const kinds = {
      failed: buckets,
      'could not grade': store.instruments.health(grader).numeric ? [] : buckets.map(asErrors),
    };
    return Object.entries(kinds).flatMap(([verb, votes]) => {
      const found = incidentsIn(votes);
      const [worst] = found.toSorted((a, b) => b.live.k - a.live.k);
      if (!worst) return [];
      const [rate, usual] = [worst.live, worst.others].map(({ k, n }) => percent(k / n));
      obstacles.push(
        `The range holds an incident: in the three hours from ${formatTime(isoOfMinute(worst.from))} UTC, ${grader.name} ${verb} ${rate} of its votes, against ${usual} usually. Left in, it would hide later drops. Choose another range, or leave that time out.`,
      );
      return found;
    });
  });
  const incidents = includedRanges({
    ...period,
    excluded: includedRanges({ ...period, excluded: [...overlapping, ...unpaged] }),
  });
  return { obstacles, exclude: incidents.map(({ from, to }) => `${isoOfMinute(from)}..${isoOfMinute(to)}`) };
}

// Drives the product's drift code as `freeze`, `planWatch` and `MeasureWatch` do, with arrays in place of the store.
import { type Labels, TURN_BAND } from '../../dist/domain/labels.js';
import type { Bucket } from '../../dist/domain/series.js';
import { DriftDetector, type DriftEvent } from '../../dist/drift/detector.js';
import { type MeasureSpec, planSeries } from '../../dist/drift/plan.js';
import { freezeReference } from '../../dist/drift/reference.js';
import { DAY, type Random, type Vote, type World } from './traffic.ts';

export interface Settings {
  /** Changes what a grader is watched with. */
  adjust?: (spec: MeasureSpec) => MeasureSpec;
  rateOf?: (labels: Labels) => number;
  /** Ends a run at the first event that satisfies it. */
  until?: (event: DriftEvent) => boolean;
}

export const isPage = ({ kind, level }: DriftEvent): boolean => kind === 'fired' && level === 'page';

/** Approves the votes before minute 0, and watches the rest. The events' minutes count from that one too. */
export function watch(world: World, votes: readonly Vote[], random: Random, settings: Settings = {}): DriftEvent[] {
  const { adjust = (spec) => spec, rateOf = () => 1, until } = settings;
  // Windows start at multiples of powers of two, so each run has its own place in the calendar.
  const start = 29_000_000 + Math.floor(random() * 2 ** 20);
  const bucketOf = ({ labels, minute, losses, weight }: Vote, grader: number): Bucket => {
    return { labels, minute: start + minute, k: (losses >> grader) & 1 ? weight : 0, n: weight };
  };
  const approved = votes.filter(({ minute }) => minute < 0);
  const live = votes.filter(({ minute }) => minute >= 0);
  const specs = Array.from({ length: world.graders }, (_, grader) => {
    const buckets = approved.map((vote) => bucketOf(vote, grader));
    const reference = freezeReference(buckets, { from: start - world.baselineDays * DAY, to: start });
    return adjust({ reference, sliceKeys: ['intent', TURN_BAND] });
  });
  const detectors = planSeries(specs, { budget: 0.01, versionCap: 0 })
    .slice(0, world.watched)
    .map(
      (plan) => new DriftDetector({ plan, rateOf, start, cursor: start - 1, history: () => [], open: [], cleared: [] }),
    );

  const events: DriftEvent[] = [];
  for (const [grader, detector] of detectors.entries()) {
    for (let index = 0, vote = live[0]; vote; vote = live[++index]) {
      detector.add(bucketOf(vote, grader));
      if (live[index + 1]?.at === vote.at) continue;
      for (const found of detector.step(start + vote.at)) {
        const event = { ...found, minute: vote.at, ...(found.kind === 'fired' && { onset: found.onset - start }) };
        events.push(event);
        if (until?.(event)) return events;
      }
    }
  }
  return events;
}

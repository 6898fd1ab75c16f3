import type { Alert } from '../../domain/alert.ts';
import type { Labels } from '../../domain/labels.ts';
import type { Bucket, WithErrors } from '../../domain/series.ts';
import { asErrors } from '../../domain/series.ts';
import { DriftDetector } from '../../drift/detector.ts';
import type { DriftEvent } from '../../drift/events.ts';
import type { MeasurePlan } from '../../drift/plan.ts';
import type { Store } from '../../store/store.ts';

/** A measure's plan, and for failures the plan of their errors. */
export interface MeasurePlans {
  votes: MeasurePlan;
  errors?: MeasurePlan;
}

/** About so many buckets go into one transaction, which keeps it to a few milliseconds. */
const STRIDE = 1000;

export interface TestSetup {
  store: Store;
  measureId: number;
  plans: MeasurePlans;
  rateOf: (labels: Labels) => number;
  start: number;
}

/** The detectors of one measure, as they stood at a minute: one for its votes, and one for its errors. */
export class MeasureTests {
  readonly votes: DriftDetector;
  private readonly errors?: DriftDetector;

  constructor(
    private readonly setup: TestSetup,
    public cursor: number,
    alerts: Alert[],
  ) {
    const { store, measureId, plans, rateOf, start } = setup;
    const detectorFor = (plan: MeasurePlan): DriftDetector => {
      const own = alerts.filter(({ test }) => (test === 'errors') === (plan.ofErrors ?? false));
      return new DriftDetector({
        ...{ plan, rateOf, start, cursor },
        history: (from, to) => store.buckets.sum(measureId, { from, to }, plan.ofErrors),
        open: own.filter(({ closed }) => !closed),
        cleared: own.flatMap(({ slice, test, closed }) =>
          closed && closed.as !== 'escalated' ? [{ slice, test, minute: closed.minute }] : [],
        ),
      });
    };
    this.votes = detectorFor(plans.votes);
    this.errors = plans.errors && detectorFor(plans.errors);
  }

  add(bucket: WithErrors<Bucket>): void {
    if (bucket.n !== 0 || bucket.k !== 0) this.votes.add(bucket);
    this.errors?.add(asErrors(bucket));
  }

  step(minute: number): DriftEvent[] {
    this.cursor = minute;
    return [...this.votes.step(minute), ...(this.errors?.step(minute) ?? [])];
  }

  /** Steps through the next stored minutes, up to `limit` and few enough for one short transaction. */
  stride(limit: number): { events: DriftEvent[]; buckets: number; reached: number } {
    const { buckets } = this.setup.store;
    const { measureId } = this.setup;
    const reached = Math.min(limit, buckets.minuteAfter(measureId, this.cursor + 1, STRIDE) ?? limit);
    const fresh = buckets.between(measureId, { from: this.cursor + 1, to: reached + 1 });
    const events = fresh.flatMap((bucket, at) => {
      this.add(bucket);
      return fresh[at + 1]?.minute === bucket.minute ? [] : this.step(bucket.minute);
    });
    return { events, buckets: fresh.length, reached };
  }
}

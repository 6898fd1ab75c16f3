import type { Alert } from '../../domain/alert.ts';
import type { Baseline } from '../../domain/baseline.ts';
import { sliceName } from '../../domain/labels.ts';
import { DriftDetector, type DriftEvent } from '../../drift/detector.ts';
import type { MeasurePlan } from '../../drift/plan.ts';
import type { Grader } from '../../graders/grader.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { BucketChanges } from '../../store/buckets.ts';
import type { Measure } from '../../store/measures.ts';
import { countVote } from '../grade/verdict-writer.ts';
import { cellRates } from './plans.ts';

/** About so many buckets go into one transaction, which keeps it to a few milliseconds. */
const STRIDE = 1000;

/** Ties one measure's detector to the store. Every method runs in a write transaction of the caller's. */
export class StoredDetector {
  private readonly detector: DriftDetector;
  private readonly start: number;
  private cursor: number;
  /** The minute that the stored snapshot describes, unless votes have come since. */
  private snapshotAt?: number;

  constructor(
    private readonly monitor: Monitor,
    private readonly grader: Grader,
    private readonly measure: Measure,
    plan: MeasurePlan,
    private readonly baseline?: Baseline,
  ) {
    const { store, config } = monitor;
    this.start = baseline?.to ?? 0;
    this.cursor = Math.max(measure.cursor ?? -1, this.start - 1);
    // The history that is read next already holds them.
    store.buckets.takeLate(measure.id);
    const alerts = this.alerts();
    this.detector = new DriftDetector({
      plan,
      rateOf: cellRates(config, grader),
      start: this.start,
      cursor: this.cursor,
      history: (from, to) => store.buckets.sum(measure.id, { from, to }),
      open: alerts.filter(({ closed }) => !closed),
      cleared: alerts.flatMap(({ slice, test, closed }) =>
        closed && closed.as !== 'escalated' ? [{ slice, test, minute: closed.minute }] : [],
      ),
    });
  }

  /** Steps through the next minutes that hold votes. Returns true once it has reached the watermark. */
  advance(watermark: number): boolean {
    const { buckets, measures } = this.monitor.store;
    const { id } = this.measure;
    if (this.recount()) return false;
    const late = buckets.takeLate(id);
    const last = Math.min(watermark, buckets.minuteAfter(id, this.cursor + 1, STRIDE) ?? watermark);
    const fresh = buckets.between(id, { from: this.cursor + 1, to: last + 1 });

    for (const bucket of late) this.detector.add(bucket);
    if (late.length > 0 && fresh.length === 0) this.step(this.cursor);
    fresh.forEach((bucket, at) => {
      this.detector.add(bucket);
      if (fresh[at + 1]?.minute !== bucket.minute) this.step(bucket.minute);
    });
    if (fresh.length > 0) measures.setCursor(id, this.cursor);
    if (late.length + fresh.length > 0) this.snapshotAt = undefined;
    if (last < watermark) return false;

    const minute = Math.max(watermark, this.cursor);
    if (this.snapshotAt !== minute) {
      measures.setSnapshot(
        id,
        { minute, readings: this.detector.readings(minute) },
        this.detector.uncoveredShare(minute),
      );
      this.snapshotAt = minute;
    }
    return true;
  }

  /**
   * Counts a few hours of stored numbers against a new cutoff, if any are left: all at once would hold up ingest.
   * It starts from empty buckets, so a vote cast since the approval is not counted twice.
   */
  private recount(): boolean {
    const { buckets, measures, verdicts, interactions } = this.monitor.store;
    const { id, instrumentId } = this.measure;
    const from = measures.recountFrom(id);
    if (from === undefined) return false;
    const to = buckets.clearAround(id, from);
    const changes = new BucketChanges();
    for (const vote of verdicts.numbers(instrumentId, { from, to })) countVote(changes, this.measure, vote);
    buckets.apply(this.measure, changes);
    measures.setRecountFrom(id, to < (interactions.extent()?.to ?? 0) ? to : undefined);
    return true;
  }

  private step(minute: number): void {
    this.cursor = minute;
    for (const event of this.detector.step(minute)) this.note(event);
  }

  private note(event: DriftEvent): void {
    const { store, log } = this.monitor;
    const { slice, test, level, minute } = event;
    const name = sliceName(slice);
    for (const alert of this.alerts()) {
      if (alert.closed || alert.test !== test || sliceName(alert.slice) !== name) continue;
      store.alerts.close(alert.id, minute, event.kind === 'cleared' ? 'recovered' : 'escalated');
    }
    if (event.kind === 'fired') {
      const { instrumentId, cutoff } = this.measure;
      const baselineId = test === 'drift' ? this.baseline?.id : undefined;
      const cause = this.grader.kind === 'code' ? 'agent' : undefined;
      store.alerts.insert({ ...event, cause, instrumentId, quantile: cutoff?.quantile, baselineId });
    }
    log.info({ grader: this.grader.name, slice: name, test, severity: level }, `alert ${event.kind}`);
  }

  /** A drift alert of an earlier instrument is beyond this one's reach: it stays open until a person acts. */
  private alerts(): Alert[] {
    const { instrumentId, cutoff } = this.measure;
    const alerts = this.monitor.store.alerts.current(this.grader.name, cutoff?.quantile);
    return alerts.filter((alert) => alert.instrumentId === instrumentId || alert.test === 'floor');
  }
}

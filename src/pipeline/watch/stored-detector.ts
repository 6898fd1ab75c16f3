import type { Alert } from '../../domain/alert.ts';
import type { Baseline } from '../../domain/baseline.ts';
import { sliceName } from '../../domain/labels.ts';
import { MINUTE } from '../../domain/time.ts';
import type { DriftEvent } from '../../drift/detector.ts';
import type { Grader } from '../../graders/grader.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { BucketChanges } from '../../store/buckets.ts';
import type { Measure } from '../../store/measures.ts';
import { countVote } from '../grade/verdict-writer.ts';
import type { MeasurePlans, TestSetup } from './measure-tests.ts';
import { MeasureTests } from './measure-tests.ts';
import { cellRates } from './plans.ts';
import { Retest } from './retest.ts';

/** A producer that is always late asks for one retest after another. Each measure's may take this share of the time. */
const RETEST_SHARE = 0.01;
const LONGEST_REST = 5 * MINUTE;

/** Ties one measure's detectors to the store. Every method runs in a write transaction of the caller's. */
export class StoredDetector {
  private readonly setup: TestSetup;
  private tests: MeasureTests;
  private retest?: { run: Retest; tookMs: number };
  /** No retest begins until either clock has passed this: the process's own, or the monitor's. */
  private rest = { until: 0, untilClock: 0 };
  /** The minute that the stored snapshot describes, unless votes have come since. */
  private snapshotAt?: number;

  constructor(
    private readonly monitor: Monitor,
    private readonly grader: Grader,
    private readonly measure: Measure,
    plans: MeasurePlans,
    private readonly baseline?: Baseline,
  ) {
    const { store, config } = monitor;
    this.setup = { store, measureId: measure.id, plans, rateOf: cellRates(config, grader), start: baseline?.to ?? 0 };
    store.measures.reclaimRetest(measure.id);
    this.tests = this.restored(Math.max(measure.cursor ?? -1, this.setup.start - 1));
  }

  /** Goes on by one stride. Returns true once it has reached the watermark. With `isAwaited`, it puts nothing off. */
  advance(watermark: number, isAwaited: boolean): boolean {
    const { buckets, measures } = this.monitor.store;
    const { id } = this.measure;
    if (this.recount() || this.testLateMinutes(watermark, isAwaited)) return false;
    const { tests } = this;
    const late = buckets.takeLate(id);
    for (const bucket of late) tests.add(bucket);
    const { events, buckets: fresh, reached } = tests.stride(watermark);
    for (const event of late.length > 0 && fresh === 0 ? tests.step(tests.cursor) : events) this.note(event);
    if (fresh > 0) measures.setCursor(id, tests.cursor);
    if (late.length + fresh > 0) this.snapshotAt = undefined;
    if (reached < watermark) return false;

    const minute = Math.max(watermark, tests.cursor);
    if (this.snapshotAt !== minute) {
      measures.setSnapshot(id, { minute, readings: tests.votes.readings(minute) }, tests.votes.uncoveredShare(minute));
      this.snapshotAt = minute;
    }
    return true;
  }

  private restored(cursor: number): MeasureTests {
    // The history that is read next already holds them.
    if (this.monitor.store.buckets.takeLate(this.measure.id).length > 0) this.snapshotAt = undefined;
    return new MeasureTests(this.setup, cursor, this.alerts());
  }

  /** Returns true while a retest is under way. */
  private testLateMinutes(watermark: number, isAwaited: boolean): boolean {
    const { store, clock } = this.monitor;
    const began = performance.now();
    if (!this.retest) {
      const late = store.measures.toRetest(this.measure.id);
      // A backlog that is still being graded holds the watermark back, and its later minutes wait.
      if (!late || late.from > watermark || (!isAwaited && began < this.rest.until && clock() < this.rest.untilClock))
        return false;
      const to = Math.min(late.to, watermark + 1);
      store.measures.claimRetest(this.measure.id, to);
      this.retest = { run: new Retest(this.setup, { ...late, to }, this.alerts()), tookMs: 0 };
    }
    const found = this.retest.run.advance(this.tests.cursor, this.alerts());
    this.retest.tookMs += performance.now() - began;
    if (!found) return true;

    const rest = Math.min(LONGEST_REST, this.retest.tookMs / RETEST_SHARE);
    this.rest = { until: performance.now() + rest, untilClock: clock() + rest };
    this.retest = undefined;
    store.measures.endRetest(this.measure.id);
    for (const { clearedAt, ...event } of found) {
      const late = { ...event, evidence: { ...event.evidence, foundLateAt: clock() } };
      // One that is over must not end an alert that is open now.
      if (clearedAt === undefined) this.note(late);
      else store.alerts.close(this.open(late), clearedAt, 'recovered');
    }
    if (found.length > 0) this.tests = this.restored(this.tests.cursor);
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
    for (const vote of verdicts.numbers(instrumentId, { from, to }, true)) countVote(changes, this.measure, vote);
    buckets.apply(this.measure, changes);
    measures.setRecountFrom(id, to < (interactions.extent(this.monitor.clock())?.to ?? 0) ? to : undefined);
    return true;
  }

  private note(event: DriftEvent): void {
    const { store, log } = this.monitor;
    const { slice, test, level, minute } = event;
    const name = sliceName(slice);
    for (const alert of this.alerts()) {
      if (alert.closed || alert.test !== test || sliceName(alert.slice) !== name) continue;
      store.alerts.close(alert.id, minute, event.kind === 'cleared' ? 'recovered' : 'escalated');
    }
    if (event.kind === 'fired') this.open(event);
    else log.info({ grader: this.grader.name, slice: name, test, severity: level }, 'alert cleared');
  }

  /** Returns the alert's id. */
  private open(event: DriftEvent & { kind: 'fired' }): string {
    const { store, log } = this.monitor;
    const { slice, test, level, evidence } = event;
    const { instrumentId, cutoff } = this.measure;
    const baselineId = evidence.baseline && this.baseline?.id;
    // An error may be the agent's or the grader's, and judging the anchors again would not tell which.
    const cause = test === 'errors' ? 'unknown' : this.grader.kind === 'code' ? 'agent' : undefined;
    log.info({ grader: this.grader.name, slice: sliceName(slice), test, severity: level }, 'alert fired');
    return store.alerts.insert({ ...event, cause, instrumentId, quantile: cutoff?.quantile, baselineId });
  }

  /** A drift alert of an earlier instrument is beyond this one's reach: it stays open until a person acts. */
  private alerts(): Alert[] {
    const { instrumentId, cutoff } = this.measure;
    const alerts = this.monitor.store.alerts.current(this.grader.name, cutoff?.quantile);
    return alerts.filter((alert) => alert.instrumentId === instrumentId || alert.baselineId === undefined);
  }
}

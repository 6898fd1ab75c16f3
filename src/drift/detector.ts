import { isVersionKey, type Labels, sliceName } from '../domain/labels.ts';
import type { Bucket, CellTally } from '../domain/series.ts';
import type { DriftEvent, OpenAlert, SeriesMinute } from './events.ts';
import type { MeasurePlan } from './plan.ts';
import { SeriesReader, type SeriesReading } from './reading.ts';
import type { Series } from './series.ts';
import { SeriesSet, type VoteRoute } from './series-set.ts';
import { unableSeries } from './smallest-drop.ts';
import { longestWindowAt, marksBetween, SLOTS, windowsAt } from './windows.ts';

export type { DriftEvent, OpenAlert, SeriesReading };

export interface DetectorOptions {
  plan: MeasurePlan;
  /** The configured sampling rate of a cell. */
  rateOf: (labels: Labels) => number;
  /** The first watched minute: the baseline's end. */
  start: number;
  /** The last minute already stepped, or `start - 1`. */
  cursor: number;
  /** The stored sums over the minutes `[from, to)`. */
  history: (from: number, to: number) => Iterable<CellTally>;
  open: readonly OpenAlert[];
  /** When alerts of either level were cleared or reset. */
  cleared: readonly SeriesMinute[];
}

/**
 * A series is tested when it takes a loss. All are tested once in this many minutes, which finds the late losses
 * that were stored, but not yet stepped, before a restart.
 */
const SWEEP_MINUTES = 256;

/** Watches one measure: votes go in, and alerts fire and clear. */
export class DriftDetector {
  private readonly seriesSet: SeriesSet;
  private readonly options: DetectorOptions;
  /** The names of the series that could not reveal a cliff. */
  private unable?: Set<string>;
  private readonly hasReference: boolean;
  private readonly start: number;
  private cursor: number;
  /** The latest minute that was stepped or voted in. */
  private now: number;
  private routes = new WeakMap<Labels, VoteRoute>();
  private awake: Series[] = [];

  constructor(options: DetectorOptions) {
    this.seriesSet = new SeriesSet(options.plan, options.rateOf, options.start);
    this.options = options;
    this.hasReference = options.plan.reference !== undefined;
    this.start = options.start;
    this.cursor = this.now = options.cursor;
    this.restore(options);
  }

  /** A change in votes, which may be negative or late. It is for no minute beyond the next step. */
  add(bucket: Bucket): void {
    if (bucket.minute < this.start) return;
    if (bucket.minute > this.now) this.now = bucket.minute;
    let route = this.routes.get(bucket.labels);
    if (!route) {
      route = this.seriesSet.route(bucket.labels);
      this.routes.set(bucket.labels, route);
    }
    deliver(route, bucket);
    for (const { series } of route.tested) if (series.wake(bucket.k > 0)) this.awake.push(series);
  }

  /** Tests the windows that end with `minute`. Minutes may be skipped or repeated. */
  step(minute: number): DriftEvent[] {
    if (minute < this.start) return [];
    if (minute < this.now) {
      throw new RangeError(
        `Cannot watch minute ${minute} after reaching ${this.now}. Build a new detector to go back.`,
      );
    }
    const sweep = Math.floor(minute / SWEEP_MINUTES) > Math.floor(this.cursor / SWEEP_MINUTES);
    this.cursor = this.now = minute;
    if (!sweep && this.awake.length === 0) return [];

    const windows = windowsAt(minute);
    const events: DriftEvent[] = [];
    for (const series of sweep ? this.seriesSet.all() : this.awake) {
      const event = series.step(minute, windows, sweep);
      if (event) events.push(event);
    }
    this.awake = [];
    if (sweep && this.seriesSet.dropRetired(longestWindowAt(minute).from)) this.routes = new WeakMap();
    return events.sort(byName);
  }

  /** The overall series, the baseline's slices, and whichever others have recent votes or an open alert. */
  readings(minute: number): SeriesReading[] {
    const now = Math.max(minute, this.now);
    const reader = new SeriesReader(now, this.start);
    const { from } = longestWindowAt(now);
    this.unable ??= unableSeries(this.options.plan, this.options.rateOf);
    const { unable } = this;
    return this.seriesSet
      .drift()
      .filter((series) => !this.seriesSet.isRetired(series, from))
      .map((series) => {
        const reading = reader.read(series, this.hasReference);
        const name = sliceName(series.slice);
        return unable.has(isVersionKey(name) ? 'all' : name) ? { ...reading, unable: true } : reading;
      });
  }

  /** The share of recent votes in cells that the baseline lacks. Unknown without a baseline or without votes. */
  uncoveredShare(minute: number): number | undefined {
    if (!this.hasReference) return undefined;
    return new SeriesReader(Math.max(minute, this.now), this.start).uncoveredShare(this.seriesSet.overall);
  }

  /** No window will ever start between two neighbouring edges, so the votes between them count as one bucket. */
  private restore({ start, cursor, history, open, cleared }: DetectorOptions): void {
    for (const moment of cleared) this.seriesSet.find(moment)?.forgetUpTo(moment.minute);
    for (const alert of open) this.seriesSet.find(alert)?.reopen(alert);

    const onsets = open.map(({ onset }) => onset);
    const oldest = onsets.reduce((a, b) => Math.min(a, b), longestWindowAt(cursor).from);
    let from = Math.max(start, oldest);
    const marks = new Float64Array(SLOTS);
    const count = marksBetween(from, cursor, marks);
    const edges = [...marks.subarray(0, count), ...onsets, ...cleared.map(({ minute }) => minute + 1), cursor + 1];
    for (const to of edges.sort((a, b) => a - b)) {
      if (to <= from || to > cursor + 1) continue;
      for (const { labels, k, n } of history(from, to)) {
        deliver(this.seriesSet.route(labels), { labels, minute: from, k, n });
      }
      from = to;
    }
  }
}

function deliver({ counters, tested }: VoteRoute, bucket: Bucket): void {
  for (const counter of counters) counter.add(bucket);
  for (const { series, cell } of tested) series.record(cell, bucket);
}

/** The order of events must not depend on the order in which votes came. The overall series leads. */
function byName(a: DriftEvent, b: DriftEvent): number {
  const name = ({ slice, test }: DriftEvent): string => `${Object.keys(slice).length} ${sliceName(slice)} ${test}`;
  return name(a) < name(b) ? -1 : 1;
}

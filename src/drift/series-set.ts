import { isVersionKey, type Labels, sliceName, TURN_BAND } from '../domain/labels.ts';
import type { Tally } from '../domain/series.ts';
import { type ExpectedRate, expectedRateOf, weightOf } from './comparison.ts';
import type { SeriesMinute } from './events.ts';
import { baselineSeries, type MeasurePlan } from './plan.ts';
import { ruleOf } from './rule.ts';
import { type Cell, Series } from './series.ts';
import { cellKey, sum } from './tally.ts';
import { WindowCounter } from './window-counter.ts';

/** Where the votes under one set of labels go. */
export interface VoteRoute {
  counters: WindowCounter[];
  tested: { series: Series; cell: Cell }[];
}

/** A rate from fewer votes than this is too uncertain to stand in for other traffic. */
const FEWEST_CELL_VOTES = 5;

/** Every series of one measure. Cells that the baseline lacks share counters, so they take no memory. */
export class SeriesSet {
  readonly overall: Series;
  private readonly floor: Series | undefined;
  private readonly plan: MeasurePlan;
  private readonly rateOf: (labels: Labels) => number;
  private readonly start: number;
  private readonly baselineCells = new Map<string, Cell>();
  private readonly labelled = new Map<string, Map<string, Series>>();
  /** The cells that a series keeps apart from the baseline's. */
  private readonly ownCells = new WeakMap<Series, Map<Cell | number | string, Cell>>();

  constructor(plan: MeasurePlan, rateOf: (labels: Labels) => number, start: number) {
    this.plan = plan;
    this.rateOf = rateOf;
    this.start = start;
    const frozen = (plan.reference?.cells ?? []).map((tally) => ({
      ...tally,
      cell: { counter: new WindowCounter(), expectedRate: expectedRateOf(tally, rateOf(tally.labels)) },
    }));
    for (const { labels, cell } of frozen) this.baselineCells.set(cellKey(labels, plan.sliceKeys), cell);
    this.overall = new Series({}, ruleOf(plan, 'overall'), start, plan.reference && sum(frozen));
    this.floor = plan.floor === undefined ? undefined : new Series({}, ruleOf(plan, 'floor'), start);
    for (const { slice, cells } of baselineSeries(frozen)) {
      const [label] = Object.entries(slice);
      const series = label ? this.seriesFor(...label, sum(cells)) : this.overall;
      for (const { cell, labels } of cells) if (label || this.isKnown(cell, labels)) series?.cells.push(cell);
    }
  }

  /** The overall series, the slices and the versions. */
  drift(): Series[] {
    const series = [this.overall];
    for (const values of this.labelled.values()) for (const one of values.values()) series.push(one);
    return series;
  }

  all(): Series[] {
    return this.floor ? [...this.drift(), this.floor] : this.drift();
  }

  find({ slice, test }: SeriesMinute): Series | undefined {
    if (test === 'floor') return this.floor;
    if (test === 'errors') return this.floor ?? this.overall;
    const [label] = Object.entries(slice);
    return label ? this.seriesFor(...label) : this.overall;
  }

  route(labels: Labels): VoteRoute {
    const shared = this.baselineCells.get(cellKey(labels, this.plan.sliceKeys));
    const route: VoteRoute = { counters: shared ? [shared.counter] : [], tested: [] };
    const join = (series: Series, cell: Cell | undefined): void => {
      if (cell) route.tested.push({ series, cell });
      else series.uncovered ??= new WindowCounter();
      const counter = cell?.counter ?? series.uncovered;
      if (counter && counter !== shared?.counter) route.counters.push(counter);
    };
    const compared = (series: Series): Cell | undefined => {
      if (!this.isKnown(shared, labels)) return this.newCell(series, labels);
      return series === this.overall ? shared : this.ownCell(series, shared, shared.expectedRate);
    };

    join(this.overall, compared(this.overall));
    for (const [key, value] of Object.entries(labels)) {
      const series = this.seriesFor(key, value);
      if (series) join(series, isVersionKey(key) ? compared(series) : shared);
    }
    if (this.floor && this.plan.floor !== undefined) {
      // One cell for each sampling rate, so that an oversampled slice counts only for its share of the traffic.
      const weight = weightOf(this.rateOf(labels));
      const expectedRate = { rate: 1 - this.plan.floor, votes: Number.POSITIVE_INFINITY, weight };
      join(this.floor, this.ownCell(this.floor, weight, expectedRate));
    }
    return route;
  }

  /** Whether only live votes made this series, and none is as late as `minute`: a retired version, say. */
  isRetired(series: Series, minute: number): boolean {
    if (series === this.overall || series.alerting) return false;
    if (series.cells.length > 0 && !this.ownCells.has(series)) return false;
    const quiet = (counter: WindowCounter | undefined): boolean => !counter || counter.latest < minute;
    return quiet(series.uncovered) && series.cells.every(({ counter }) => quiet(counter));
  }

  /** Frees the retired series. True if there were any, which makes earlier routes void. */
  dropRetired(minute: number): boolean {
    let dropped = false;
    for (const values of this.labelled.values()) {
      for (const [value, series] of values) if (this.isRetired(series, minute)) dropped = values.delete(value);
    }
    return dropped;
  }

  /**
   * A cell weighs no more in a comparison than its votes in the baseline do, and one that lacks a label has no series of
   * its own either. So a stray unlabelled record in the baseline must not make such a cell known.
   */
  private isKnown(cell: Cell | undefined, labels: Labels): cell is Cell {
    const isLabelled = (): boolean =>
      this.plan.sliceKeys.every((key) => key === TURN_BAND || Object.hasOwn(labels, key));
    return cell !== undefined && (cell.expectedRate.votes >= FEWEST_CELL_VOTES || isLabelled());
  }

  /** Votes that the baseline has no cell for are compared with a slice that they are in, or else with all of it. */
  private newCell(series: Series, labels: Labels): Cell | undefined {
    const slices = this.plan.sliceKeys.map((key) => this.labelled.get(key)?.get(labels[key] ?? ''));
    const { slice, baseline } = slices.find((each) => (each?.baseline?.n ?? 0) >= FEWEST_CELL_VOTES) ?? this.overall;
    if (!baseline) return undefined;
    const rate = this.rateOf(labels);
    const cell = this.ownCell(series, `${rate} ${sliceName(slice)}`, expectedRateOf(baseline, rate));
    cell.isNew = true;
    return cell;
  }

  private seriesFor(key: string, value: string, baseline?: Tally): Series | undefined {
    const known = this.labelled.get(key)?.get(value);
    if (known) return known;
    if (this.plan.ofErrors) return undefined;
    const version = isVersionKey(key);
    if (!version && !this.plan.sliceKeys.includes(key)) return undefined;
    const rule = ruleOf(this.plan, version ? 'version' : 'slice');
    const series = new Series({ [key]: value }, rule, this.start, version ? this.overall.baseline : baseline);
    this.labelled.set(key, (this.labelled.get(key) ?? new Map<string, Series>()).set(value, series));
    return series;
  }

  private ownCell(series: Series, key: Cell | number | string, expectedRate: ExpectedRate): Cell {
    const cells = this.ownCells.get(series) ?? new Map<Cell | number | string, Cell>();
    const known = cells.get(key);
    if (known) return known;
    const cell = { counter: new WindowCounter(), expectedRate };
    series.cells.push(cell);
    this.ownCells.set(series, cells.set(key, cell));
    return cell;
  }
}

import type { Labels } from '../domain/labels.ts';
import type { CellTally } from '../domain/series.ts';
import { type Reference, sharedDayNoise } from './reference.ts';
import { project, sum } from './tally.ts';

/** One grader, or one quantile of a numeric grader. */
export interface MeasureSpec {
  reference?: Reference;
  sliceKeys: string[];
  minEffect?: number;
  /** The lowest allowed pass rate. */
  floor?: number;
}

export interface MeasurePlan {
  /** With one cell for each combination of `sliceKeys`. */
  reference?: Reference;
  sliceKeys: string[];
  floor?: number;
  /** The rise in the loss rate that a drop must clearly exceed. */
  delta: number;
  /** One series' share of the monthly false-page budget, by its kind. 0: that kind is not tested. */
  shares: { overall: number; slice: number; version: number; floor: number };
  /** A warning is the same test with each share multiplied by this. */
  warningFactor: number;
  /** Its losses are errors, and it has one series. */
  ofErrors?: boolean;
}

const WARNING_BUDGET = 0.05;

/**
 * Splits the monthly false-page `budget`: half among the overall series and floors, half among the rest.
 * `versionCap` is the most version values watched at once, over all keys.
 */
export function planSeries(
  measures: readonly MeasureSpec[],
  { budget, versionCap }: { budget: number; versionCap: number },
): MeasurePlan[] {
  const shared = sharedDayNoise(measures.flatMap(({ reference }) => reference ?? []));
  const projected = measures.map(({ reference, ...measure }): MeasureSpec => {
    if (!reference) return measure;
    const cells = project(reference.cells, measure.sliceKeys);
    return { ...measure, reference: { ...reference, cells, tau: Math.max(reference.tau, shared) } };
  });
  const references = projected.flatMap(({ reference }) => reference ?? []);
  const floors = measures.filter(({ floor }) => floor !== undefined).length;
  const slices = references.reduce((count, { cells }) => count + baselineSeries(cells).length - 1, 0);

  const split = (part: number, count: number): number => (count > 0 ? (budget * part) / count : 0);
  const overall = split(1 / 2, references.length + floors);
  const slice = split(versionCap > 0 ? 1 / 4 : 1 / 2, slices);
  const version = split(1 / 4, references.length * versionCap);

  return projected.map(({ minEffect, ...measure }) => {
    return {
      ...measure,
      delta: minEffect ?? leastEffect(measure.reference),
      shares: {
        ...(measure.reference ? { overall, slice, version } : { overall: 0, slice: 0, version: 0 }),
        floor: measure.floor === undefined ? 0 : overall,
      },
      warningFactor: Math.max(1, WARNING_BUDGET / budget),
    };
  });
}

function leastEffect(reference: Reference | undefined): number {
  const { k, n } = sum(reference?.cells ?? []);
  return Math.max(0.0025, n > 0 ? k / n / 4 : 0);
}

/**
 * The series of a measure's errors, which is tested as strictly as its overall series. With no baseline it is held to
 * the floor, since a record that could not be graded did not pass. Undefined if there is neither.
 */
export function planErrors(plan: MeasurePlan, errors: Reference | undefined): MeasurePlan | undefined {
  if (!errors || errors.cells.length === 0 || plan.shares.overall === 0)
    return plan.floor === undefined ? undefined : { ...plan, reference: undefined, ofErrors: true };
  const reference = { ...errors, cells: project(errors.cells, plan.sliceKeys) };
  return { ...plan, reference, floor: undefined, delta: leastEffect(reference), ofErrors: true };
}

/** The overall series, then one for each slice value, with their cells. */
export function baselineSeries<Cell extends Pick<CellTally, 'labels'>>(
  cells: readonly Cell[],
): { slice: Labels; cells: Cell[] }[] {
  const series = new Map<string, { slice: Labels; cells: Cell[] }>();
  for (const cell of cells) {
    for (const [key, value] of Object.entries(cell.labels)) {
      const id = JSON.stringify([key, value]);
      const found = series.get(id) ?? { slice: { [key]: value }, cells: [] };
      found.cells.push(cell);
      series.set(id, found);
    }
  }
  return [{ slice: {}, cells: [...cells] }, ...series.values()];
}

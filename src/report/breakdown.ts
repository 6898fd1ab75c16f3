import { isVersionKey, type Labels } from '../domain/labels.ts';
import type { CellTally, Tally } from '../domain/series.ts';
import { type PassRate, passRateOf } from '../drift/pass-rate.ts';
import { cellKey, project, sum } from '../drift/tally.ts';
import { gTest } from '../stats/g-test.ts';

/** Live votes beside the baseline's, over the same part of the traffic. */
export interface Sides {
  live: CellTally[];
  baseline: CellTally[];
  sliceKeys: string[];
}

export interface Contribution {
  slice: Labels;
  live: PassRate | null;
  baseline: PassRate | null;
  /** Losses beyond what the baseline's rates would give for the same kinds of request. */
  excess_failures: number;
  /** Its part of all the excess, and of all the votes. Slices of different keys overlap. */
  share_of_excess: number;
  share_of_votes: number;
}

export interface MixShift {
  slice: Labels;
  baseline_share: number;
  live_share: number;
}

const MIN_SHIFT = 0.1;
/** A share of traffic is looked at for many slices on every scrape, so chance alone must almost never reach this. */
const MIN_SHIFT_G = 12;

/** For each live cell, the losses that the baseline's rate in that cell would give. Its pooled rate, if it lacks the cell. */
function expecting({ live, baseline, sliceKeys }: Sides): (CellTally & { expected: number })[] {
  const nameOf = (labels: Labels): string => cellKey(labels, sliceKeys);
  const pooled = sum(baseline);
  const rates = new Map(project(baseline, sliceKeys).map(({ labels, k, n }) => [nameOf(labels), k / n]));
  return live.map((cell) => ({
    ...cell,
    expected: cell.n * (rates.get(nameOf(cell.labels)) ?? (pooled.n > 0 ? pooled.k / pooled.n : cell.k / cell.n)),
  }));
}

export function bySlice<Cell extends CellTally>(cells: Cell[]): Map<string, { slice: Labels; cells: Cell[] }> {
  const slices = new Map<string, { slice: Labels; cells: Cell[] }>();
  for (const cell of cells) {
    for (const [key, value] of Object.entries(cell.labels)) {
      const name = `${key}=${value}`;
      if (!slices.get(name)?.cells.push(cell)) slices.set(name, { slice: { [key]: value }, cells: [cell] });
    }
  }
  return slices;
}

const excessOf = (cells: (Tally & { expected: number })[]): number =>
  cells.reduce((total, { k, expected }) => total + k - expected, 0);

/** The slices and versions where the excess lies, the one with the most of it for its size first. */
export function contributions(sides: Sides): Contribution[] {
  const live = expecting(sides);
  const baseline = bySlice(sides.baseline);
  const [excess, votes] = [excessOf(live), sum(live).n];
  if (excess <= 0) return [];
  return [...bySlice(live)]
    .map(([name, { slice, cells }]) => ({
      slice,
      live: passRateOf(sum(cells)),
      baseline: passRateOf(sum(isVersionKey(name) ? sides.baseline : (baseline.get(name)?.cells ?? []))),
      excess_failures: excessOf(cells),
      share_of_excess: Math.min(1, excessOf(cells) / excess),
      share_of_votes: sum(cells).n / votes,
    }))
    .filter((each) => each.excess_failures > 0 && each.share_of_votes < 1 - 1e-9)
    .sort((a, b) => b.share_of_excess - b.share_of_votes - (a.share_of_excess - a.share_of_votes));
}

/** The change in the pass rate, as the part from other requests being asked and the part from worse answers. */
export function splitChange(sides: Sides): { from_mix: number; from_quality: number } | null {
  const [live, baseline] = [sum(sides.live), sum(sides.baseline)];
  if (live.n === 0 || baseline.n === 0) return null;
  const from_quality = -excessOf(expecting(sides)) / live.n;
  return { from_mix: baseline.k / baseline.n - live.k / live.n - from_quality, from_quality };
}

/** Slices whose share of the votes has clearly moved, the largest move first. */
export function mixShifts(sides: Sides): MixShift[] {
  const [live, baseline] = [sides.live, sides.baseline].map((cells) => ({
    votes: sum(cells).n,
    slices: bySlice(project(cells, sides.sliceKeys)),
  }));
  if (!live?.votes || !baseline?.votes) return [];
  const distance = (shift: MixShift): number => Math.abs(shift.live_share - shift.baseline_share);
  return [...new Map([...baseline.slices, ...live.slices])]
    .map(([name, { slice }]) => ({
      slice,
      baseline_share: sum(baseline.slices.get(name)?.cells ?? []).n / baseline.votes,
      live_share: sum(live.slices.get(name)?.cells ?? []).n / live.votes,
    }))
    .filter((shift) => {
      const { live_share: x, baseline_share: y } = shift;
      const g = Math.max(gTest(x, live.votes, y, baseline.votes), gTest(y, baseline.votes, x, live.votes));
      // A slice that the baseline lacks is new traffic, and may well be a change of quality.
      return y > 0 && distance(shift) >= MIN_SHIFT && g >= MIN_SHIFT_G;
    })
    .sort((a, b) => distance(b) - distance(a) || b.live_share - b.baseline_share);
}

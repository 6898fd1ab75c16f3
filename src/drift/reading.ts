import type { Labels } from '../domain/labels.ts';
import { MIN_VOTES, type Tally } from '../domain/series.ts';
import { MINUTES_PER_DAY } from '../domain/time.ts';
import type { Series } from './series.ts';
import { sum } from './tally.ts';
import { longestWindowAt, type Window, windowsAt } from './windows.ts';

export interface SeriesReading {
  slice: Labels;
  /** In the longest window. With a baseline, only those that are compared with it. */
  votes: number;
  /** Every vote in the shortest window of at least a day that has enough, or else in the longest. */
  recent: Tally & { from: number };
  /** Absent for a slice value that the baseline never saw. A version has the whole baseline's. */
  baseline?: Tally;
  /** The baseline's loss rate at the recent window's mix of cells. */
  expectedRate?: number;
  /** Set if its baseline is too small or too noisy to reveal a cliff. */
  unable?: true;
}

/** Looks at series as of one minute, and changes nothing. */
export class SeriesReader {
  private readonly start: number;
  private readonly daily: Window[];
  private readonly longest: Window;

  constructor(minute: number, start: number) {
    this.start = start;
    this.daily = windowsAt(minute).filter(({ from }) => minute + 1 - from >= MINUTES_PER_DAY);
    this.longest = longestWindowAt(minute);
  }

  read(series: Series, hasReference: boolean): SeriesReading {
    const window = this.recentWindow(series);
    const { n } = covered(series, window);
    const expected = series.cells.reduce(
      (k, { counter, expectedRate }) => k + counter.tally(window).n * expectedRate.rate,
      0,
    );
    return {
      slice: series.slice,
      votes: (hasReference ? covered : everyVote)(series, this.longest).n,
      recent: { ...everyVote(series, window), from: Math.max(window.from, this.start) },
      ...(series.baseline && { baseline: series.baseline }),
      ...(n > 0 && { expectedRate: expected / n }),
    };
  }

  uncoveredShare(series: Series): number | undefined {
    const window = this.recentWindow(series);
    const { n } = everyVote(series, window);
    const inNewCells = sum(series.cells.flatMap(({ counter, isNew }) => (isNew ? counter.tally(window) : [])));
    return n > 0 ? inNewCells.n / n : undefined;
  }

  private recentWindow(series: Series): Window {
    return this.daily.find((window) => everyVote(series, window).n >= MIN_VOTES) ?? this.longest;
  }
}

function covered({ cells }: Series, window: Window): Tally {
  return rounded(sum(cells.map(({ counter }) => counter.tally(window))));
}

function everyVote(series: Series, window: Window): Tally {
  const tally = covered(series, window);
  return series.uncovered ? rounded(sum([tally, series.uncovered.tally(window)])) : tally;
}

/** Weighted votes that make 30 must not read as 29.999999999999996. */
function rounded({ k, n }: Tally): Tally {
  return { k: Math.round(k * 1e6) / 1e6, n: Math.round(n * 1e6) / 1e6 };
}

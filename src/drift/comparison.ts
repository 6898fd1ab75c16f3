import type { Tally } from '../domain/series.ts';
import { RESIDUE, settledLosses } from './tally.ts';

/** What the live votes of one cell are compared with. */
export interface ExpectedRate {
  /** The loss rate. */
  rate: number;
  /** The votes behind that rate. A floor is known exactly, so it has infinitely many. */
  votes: number;
  /** How many requests one sampled request stands for. */
  weight: number;
}

export function weightOf(samplingRate: number): number {
  return samplingRate > 0 ? 1 / samplingRate : 1;
}

export function expectedRateOf({ k, n }: Tally, samplingRate: number): ExpectedRate {
  return { rate: k / n, votes: n, weight: weightOf(samplingRate) };
}

/**
 * Live votes beside the baseline at the same mix of cells (Mantel-Haenszel weights), so that a shift in traffic
 * moves both rates alike. It is filled again for each window, since a step looks at many thousands.
 */
export class Comparison {
  /** The raw counts. */
  k = 0;
  n = 0;
  private weight = 0;
  private liveLosses = 0;
  private baselineLosses = 0;
  private liveSquares = 0;
  private baselineSquares = 0;

  reset(): this {
    this.k = this.n = this.weight = this.liveLosses = this.baselineLosses = 0;
    this.liveSquares = this.baselineSquares = 0;
    return this;
  }

  add({ rate, votes, weight }: ExpectedRate, losses: number, n: number): void {
    if (n < RESIDUE) return;
    const k = settledLosses(losses, n);
    const perVote = weight / (1 + n / votes);
    const w = perVote * n;
    this.k += k;
    this.n += n;
    this.weight += w;
    this.liveLosses += perVote * k;
    this.baselineLosses += w * rate;
    this.liveSquares += w * perVote;
    this.baselineSquares += (w * w) / votes;
  }

  /** The weighted losses that the live rate lacks to reach the baseline's plus `margin`. */
  gapTo(margin: number): number {
    return this.baselineLosses + margin * this.weight - this.liveLosses;
  }

  get liveRate(): number {
    return this.liveLosses / this.weight;
  }

  get baselineRate(): number {
    return this.baselineLosses / this.weight;
  }

  /** How many equal votes the weighted ones are worth. */
  get liveSize(): number {
    return (this.weight * this.weight) / this.liveSquares;
  }

  get baselineSize(): number {
    return (this.weight * this.weight) / this.baselineSquares;
  }
}

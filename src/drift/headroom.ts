import type { Bucket } from '../domain/series.ts';
import { SLOTS, type Window } from './windows.ts';

/**
 * Spares a series the windows that cannot fire. A window needs weighted losses beyond the baseline's rate plus the
 * least effect. A new loss, or a pass taken back, closes that gap by at most its weight, and nothing else closes it.
 */
export class Headroom {
  private pressure = 0;
  private lastLoss = Number.NEGATIVE_INFINITY;
  /** For each slot, the start of the window last measured, and the pressure that it can take. */
  private readonly limits = new Float64Array(2 * SLOTS).fill(Number.NaN);

  note({ minute, k, n }: Bucket, weight: number): void {
    if (k > 0 && minute > this.lastLoss) this.lastLoss = minute;
    this.pressure += weight * (Math.max(0, k) + Math.max(0, k - n));
  }

  isSafe({ from, slot }: Window): boolean {
    return from > this.lastLoss || (this.limits[2 * slot] === from && this.pressure < (this.limits[2 * slot + 1] ?? 0));
  }

  set({ from, slot }: Window, gap: number): void {
    this.limits[2 * slot] = from;
    this.limits[2 * slot + 1] = this.pressure + gap;
  }
}

import type { Bucket, Tally } from '../domain/series.ts';
import { RESIDUE, settledLosses } from './tally.ts';
import { marksBetween, SLOTS, slotOf, type Window } from './windows.ts';

const marks = new Float64Array(SLOTS);

/**
 * Running totals with a copy at each mark, so that a window is one subtraction and the size never grows.
 * The copies are made when a vote arrives: a quiet counter costs nothing as time passes.
 */
export class WindowCounter {
  /** The last minute with a vote. */
  latest = Number.NEGATIVE_INFINITY;
  private k = 0;
  private n = 0;
  /** For each slot, the losses and the votes before its mark. */
  private readonly before = new Float64Array(2 * SLOTS);

  add({ minute, k, n }: Bucket): void {
    const { before, latest } = this;
    const late = minute < latest;
    const count = late ? marksBetween(minute, latest, marks) : marksBetween(latest, minute, marks);
    for (let index = 0; index < count; index++) {
      const at = 2 * slotOf(marks[index] ?? 0);
      before[at] = late ? (before[at] ?? 0) + k : this.k;
      before[at + 1] = late ? (before[at + 1] ?? 0) + n : this.n;
    }
    if (!late) this.latest = minute;
    this.k += k;
    this.n += n;
  }

  /** The window must end no earlier than the latest vote, here and in `losses`. */
  votes({ from, slot }: Window): number {
    return from > this.latest ? 0 : this.n - (this.before[2 * slot + 1] ?? 0);
  }

  losses({ from, slot }: Window): number {
    return from > this.latest ? 0 : this.k - (this.before[2 * slot] ?? 0);
  }

  tally(window: Window): Tally {
    const n = this.votes(window);
    return n < RESIDUE ? { k: 0, n: 0 } : { k: settledLosses(this.losses(window), n), n };
  }
}

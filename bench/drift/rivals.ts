import { type Sample, SHARES } from './traffic.ts';

/** Calls `look` with each new score and its minute, until `look` returns true. */
export type Rival = (samples: readonly Sample[], look: (score: number, minute: number) => boolean) => void;

/** The usual conditions for the normal approximation. Without them, tiny slices would force a far higher threshold. */
const LEAST_VOTES = 30;
const LEAST_LOSSES = 10;

/** A pooled two-proportion z-test of the last `length` minutes against the baseline, overall and in every slice. */
export function rollingZ(length: number, graders: number): Rival {
  const overall = SHARES.length;
  const counts = () => ({ n: 0, k: new Int32Array(graders) });
  return (samples, look) => {
    const series = Array.from({ length: overall + 1 }, () => ({ baseline: counts(), live: counts() }));
    const count = ({ minute, slice, losses }: Sample, index: number, sign: number): void => {
      const tally = minute < 0 ? series[index]?.baseline : series[index]?.live;
      if (!tally) throw new RangeError(`there is no slice ${slice}`);
      tally.n += sign;
      for (let grader = 0; losses >> grader; grader++) {
        if ((losses >> grader) & 1) tally.k[grader] = (tally.k[grader] ?? 0) + sign;
      }
    };
    const score = (index: number, grader: number): number => {
      const one = series[index];
      if (!one || one.live.n < LEAST_VOTES || one.baseline.n < LEAST_VOTES) return 0;
      const { live, baseline } = one;
      const k = live.k[grader] ?? 0;
      if (k < LEAST_LOSSES) return 0;
      const k0 = baseline.k[grader] ?? 0;
      const pooled = (k + k0) / (live.n + baseline.n);
      return (k / live.n - k0 / baseline.n) / Math.sqrt(pooled * (1 - pooled) * (1 / live.n + 1 / baseline.n));
    };

    let oldest = samples.findIndex(({ minute }) => minute >= 0);
    for (const sample of samples) {
      count(sample, overall, 1);
      count(sample, sample.slice, 1);
      if (sample.minute < 0) continue;
      for (let old = samples[oldest]; old && old.minute <= sample.minute - length; old = samples[++oldest]) {
        count(old, overall, -1);
        count(old, old.slice, -1);
      }
      for (let grader = 0; sample.losses >> grader; grader++) {
        if (!((sample.losses >> grader) & 1)) continue;
        if (look(Math.max(score(overall, grader), score(sample.slice, grader)), sample.minute)) return;
      }
    }
  };
}

export interface Change {
  before: number;
  after: number;
  /** Absent: every slice changes. */
  slice?: number;
}

/** A CUSUM that is told the series and both loss rates. */
export function oracle({ before, after, slice }: Change): Rival {
  const [onLoss, onPass] = [Math.log(after / before), Math.log((1 - after) / (1 - before))];
  return (samples, look) => {
    let sum = 0;
    for (const sample of samples) {
      if (sample.minute < 0 || (slice !== undefined && sample.slice !== slice)) continue;
      sum = Math.max(0, sum + (sample.losses ? onLoss : onPass));
      if (sample.losses && look(sum, sample.minute)) return;
    }
  };
}

export function highestScore(rival: Rival, samples: readonly Sample[]): number {
  let highest = 0;
  rival(samples, (score) => {
    if (score > highest) highest = score;
    return false;
  });
  return highest;
}

/** The first minute from `since` on with a score above the threshold. */
export function firstAlarm(rival: Rival, samples: readonly Sample[], threshold: number, since = 0): number | undefined {
  let alarm: number | undefined;
  rival(samples, (score, minute) => {
    if (score > threshold && minute >= since) alarm = minute;
    return alarm !== undefined;
  });
  return alarm;
}

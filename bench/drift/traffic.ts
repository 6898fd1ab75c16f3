export const DAY = 1440;

export type Random = () => number;
type Labels = Record<string, string>;

/** One sampled record. Minutes count from the baseline's end, so the baseline's are negative. */
export interface Sample {
  minute: number;
  slice: number;
  labels: Labels;
  /** Bit `g` is set if grader `g` failed it. */
  losses: number;
}

/** A sample as the watch meets it: at step `at`, cast (1) or taken back (−1). */
export interface Vote extends Sample {
  at: number;
  weight: number;
}

export interface World {
  perDay: number;
  baselineDays: number;
  liveDays: number;
  graders: number;
  /** How many of them go on after the baseline, if not all. */
  watched?: number;
  /** Each slice's share of the traffic. */
  shares: (minute: number) => readonly number[];
  lossRate: (grader: number, slice: number, minute: number) => number;
  /** The standard deviation of each grader's log odds from day to day. */
  dayNoise?: number;
}

export const SHARES = [20, 15, 12, 10, 8, 6, 5, 4, 3, 3, 2.5, 2, 2, 1.5, 1.5, 1, 1, 1, 1, 0.5].map((x) => x / 100);
export const LABELS: Labels[] = SHARES.map((_, slice) => ({ intent: `i${slice}` }));

export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

export function withOdds(rate: number, factor: number): number {
  return (rate * factor) / (1 - rate + rate * factor);
}

/** Draws every grader's verdict on a record. A day's noise is drawn once, and holds for all slices. */
export function grading(world: World, random: Random): (slice: number, minute: number, odds?: number) => number {
  const { graders, watched = graders, lossRate, dayNoise = 0 } = world;
  const days = new Map<number, number[]>();
  const midnight = Math.floor(random() * DAY);
  return (slice, minute, odds = 1) => {
    const day = Math.floor((minute + midnight) / DAY);
    let noise = days.get(day);
    if (!noise) {
      noise = Array.from({ length: graders }, () => Math.exp(dayNoise * normal(random)));
      days.set(day, noise);
    }
    let losses = 0;
    for (let grader = 0; grader < (minute < 0 ? graders : watched); grader++) {
      if (random() < withOdds(lossRate(grader, slice, minute), odds * (noise[grader] ?? 1))) losses |= 1 << grader;
    }
    return losses;
  };
}

/** Poisson arrivals with a daily cycle of ±60%, made by thinning a stream that runs at the peak rate. */
export function arrive(world: World, random: Random, each: (slice: number, minute: number) => void): void {
  const gap = DAY / (1.6 * world.perDay);
  const phase = random();
  for (let time = -world.baselineDays * DAY; ;) {
    time -= gap * Math.log(1 - random());
    if (time >= world.liveDays * DAY) return;
    if (1.6 * random() > 1 + 0.6 * Math.sin(2 * Math.PI * (time / DAY + phase))) continue;
    const minute = Math.floor(time) | 0;
    const shares = world.shares(minute);
    let slice = 0;
    for (let left = random() - (shares[0] ?? 1); left > 0 && slice < shares.length - 1;) left -= shares[++slice] ?? 1;
    each(slice, minute);
  }
}

export function voteOf({ minute, slice, labels, losses }: Sample, at = minute, weight = 1): Vote {
  return { minute, slice, labels, losses, at, weight };
}

/** Records that are independent, and graded at once. */
export function independentVotes(world: World, random: Random): Vote[] {
  const grade = grading(world, random);
  const votes: Vote[] = [];
  arrive(world, random, (slice, minute) => {
    votes.push(voteOf({ minute, slice, labels: LABELS[slice] ?? {}, losses: grade(slice, minute) }));
  });
  return votes;
}

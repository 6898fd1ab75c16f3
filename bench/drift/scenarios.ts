import { ballots, conversations, watermarkOf } from './conversations.ts';
import type { Change } from './rivals.ts';
import { DAY, independentVotes, type Random, SHARES, type Vote, type World, withOdds } from './traffic.ts';

export const PER_DAY = 400;
export const MONTH_DAYS = 30;
export const [SHORT, LONG] = [2400, 12_000];
const RATES = [0.005, 0.005, 0.01, 0.02, 0.03, 0.05, 0.05, 0.058, 0.1, 0.2];

/** Ten graders and twenty slices, for a month in which nothing changes. */
export function quietWorld(baseline: number): World {
  const shares = SHARES;
  return {
    perDay: PER_DAY,
    baselineDays: baseline / PER_DAY,
    liveDays: MONTH_DAYS,
    graders: RATES.length,
    shares: () => shares,
    lossRate: (grader) => RATES[grader] ?? 0,
  };
}

/** Every fourth slice has four times the others' odds of failing, and from day 10 on it has five times the traffic. */
export function withMixShift(world: World): World {
  const isHard = (slice: number): boolean => slice % 4 === 3;
  const grown = SHARES.map((share, slice) => (isHard(slice) ? 5 * share : share));
  const total = grown.reduce((a, b) => a + b);
  const [before, after, shiftAt, odds] = [SHARES, grown.map((share) => share / total), 10 * DAY, withOdds];
  return {
    ...world,
    shares: (minute) => (minute < shiftAt ? before : after),
    lossRate: (grader, slice, minute) => odds(world.lossRate(grader, slice, minute), isHard(slice) ? 3 : 0.75),
  };
}

export interface QuietScenario {
  name: string;
  world: World;
  /** The highest allowed share of months with a page. */
  target: number;
  traffic: (world: World, random: Random) => { votes: Vote[]; settled: Vote[] };
}

function independent(world: World, random: Random): { votes: Vote[]; settled: Vote[] } {
  const votes = independentVotes(world, random);
  return { votes, settled: votes };
}

export const QUIET: QuietScenario[] = [
  { name: 'quiet', world: quietWorld(SHORT), target: 0.01, traffic: independent },
  { name: 'day-noise', world: { ...quietWorld(SHORT), dayNoise: 0.2 }, target: 0.03, traffic: independent },
  {
    name: 'everything',
    world: { ...withMixShift(quietWorld(SHORT)), dayNoise: 0.2 },
    target: 0.02,
    traffic: (world, random) => {
      const turns = conversations(world, random, { meanTurns: 4, lateTurnOdds: () => 2 });
      return ballots(turns, watermarkOf(turns));
    },
  },
  { name: 'quiet-long', world: quietWorld(LONG), target: 0.01, traffic: independent },
];

export interface DropScenario extends Change {
  name: string;
  /** The loss rate so many days into the change, where it is not `after` at once. */
  course?: (days: number) => number;
  /** At this baseline: the longest allowed median delay, and the least share of runs that must page. */
  target: { baseline: number; delay: number; caught?: number };
}

export const DROPS: DropScenario[] = [
  { name: 'outage', before: 0.05, after: 0.6, target: { baseline: SHORT, delay: 25 } },
  { name: 'cliff', before: 0.05, after: 0.2, target: { baseline: SHORT, delay: 155 } },
  { name: 'unlabelled', before: 0.058, after: 0.08 + 0.92 * 0.058, target: { baseline: SHORT, delay: 750 } },
  { name: 'slice', before: 0.058, after: 0.3, slice: SHARES.indexOf(0.08), target: { baseline: SHORT, delay: 1400 } },
  {
    name: 'small-slice',
    before: 0.001,
    after: 0.3,
    slice: SHARES.indexOf(0.03),
    target: { baseline: SHORT, delay: 1500 },
  },
  { name: 'small-drop', before: 0.058, after: 0.087, target: { baseline: LONG, delay: 2650, caught: 0.98 } },
  {
    name: 'rare',
    before: 0.005,
    after: 0.015,
    course: (days) => (days < 7 ? 0.01 : 0.015),
    target: { baseline: LONG, delay: 4800, caught: 0.98 },
  },
  {
    name: 'ramp',
    before: 0.05,
    after: 0.1,
    course: (days) => 0.05 + (0.05 * days) / MONTH_DAYS,
    target: { baseline: LONG, delay: 7200 },
  },
];

/** Grader 0 changes, and is followed for a month. The other nine shape the plan, so they need only a baseline. */
export function dropWorld(drop: Omit<DropScenario, 'name' | 'target'>, baseline: number, changeAt: number): World {
  const { before, after, slice: changed, course = () => after } = drop;
  const day = DAY;
  const others = RATES.toSpliced(Math.max(0, RATES.indexOf(before)), 1);
  return {
    ...quietWorld(baseline),
    watched: 1,
    liveDays: changeAt / day + MONTH_DAYS,
    lossRate: (grader, slice, minute) => {
      if (grader > 0) return others[grader - 1] ?? 0;
      const isChanged = minute >= changeAt && (changed === undefined || slice === changed);
      return isChanged ? course((minute - changeAt) / day) : before;
    },
  };
}

import { seededRandom } from '../../dist/stats/random.js';
import { isPage, watch } from './engine.ts';
import { type LatchScenario, overallEvents } from './latch.ts';
import { firstAlarm, highestScore, oracle, type Rival, rollingZ } from './rivals.ts';
import { type DropScenario, dropWorld, PER_DAY, type QuietScenario, quietWorld } from './scenarios.ts';
import { DAY, independentVotes, type Random, type World } from './traffic.ts';

export interface Effort {
  seed: number;
  months: number;
  runs: number;
}

interface Tuned {
  rival: Rival;
  threshold: number;
}

/** Every run of every purpose has a seed of its own, so tuning never sees the traffic that is reported. */
function repeat<Result>(count: number, seed: number, purpose: string, run: (random: Random) => Result): Result[] {
  const stream = [...`${seed} ${purpose}`].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) % 2 ** 31, 0);
  return Array.from({ length: count }, (_, index) => run(seededRandom(stream * 2 ** 20 + index)));
}

export function quantile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

/** The thresholds that 1% of quiet months pass. */
function tune(rivals: Rival[], world: World, { seed, months }: Effort, purpose: string): Tuned[] {
  const highest = repeat(months, seed, `tune ${purpose}`, (random) => {
    const votes = independentVotes(world, random);
    return rivals.map((rival) => highestScore(rival, votes));
  });
  return rivals.map((rival, index) => ({ rival, threshold: quantile(column(highest, index), 0.99) }));
}

function column(rows: number[][], index: number): number[] {
  return rows.map((row) => row[index] ?? Number.NaN);
}

/** Measures scenarios. Each list of results is for the product, then the z-tests of a day and a week, then the oracle. */
export class Trials {
  private readonly tuned = new Map<number | string, Tuned[]>();

  constructor(private readonly effort: Effort) {}

  /** Tuned for the whole monitor, and afresh for each size of baseline. */
  zTests(baseline: number): Tuned[] {
    const world = quietWorld(baseline);
    const rivals = [DAY, 7 * DAY].map((length) => rollingZ(length, world.graders));
    return this.once(baseline, () => tune(rivals, world, this.effort, `z ${baseline}`));
  }

  /** The months with any page. */
  falsePages({ name, world, traffic }: QuietScenario): number[] {
    const zTests = this.zTests(world.baselineDays * PER_DAY);
    const months = repeat(this.effort.months, this.effort.seed, name, (random) => {
      const { votes, settled } = traffic(world, random);
      const alarms = zTests.map(({ rival, threshold }) => firstAlarm(rival, settled, threshold) !== undefined);
      return [watch(world, votes, random, { until: isPage }).some(isPage), ...alarms].map(Number);
    });
    return [0, 1, 2].map((method) => column(months, method).filter(Boolean).length);
  }

  /** For each run, the records from the change to the page. Infinite if a month brought none. */
  delays(drop: DropScenario, baseline: number): number[][] {
    const unchanged = dropWorld({ ...drop, course: () => drop.before }, 0, 0);
    const told = this.once(drop.name, () => tune([oracle(drop)], unchanged, this.effort, drop.name));
    const rivals = [...this.zTests(baseline), ...told];
    const runs = repeat(this.effort.runs, this.effort.seed, `${drop.name} ${baseline}`, (random) => {
      const changeAt = Math.floor((7 + 7 * random()) * DAY);
      const world = dropWorld(drop, baseline, changeAt);
      const votes = independentVotes(world, random);
      const until: typeof isPage = (event) => isPage(event) && event.minute >= changeAt;
      const page = watch(world, votes, random, { until }).find(until)?.minute;
      const first = votes.findIndex(({ minute }) => minute >= changeAt);
      return [page, ...rivals.map(({ rival, threshold }) => firstAlarm(rival, votes, threshold, changeAt))].map((at) =>
        at === undefined ? Number.POSITIVE_INFINITY : votes.findLastIndex(({ minute }) => minute <= at) + 1 - first,
      );
    });
    return [0, 1, 2, 3].map((method) => column(runs, method));
  }

  /** Of the runs in which the overall series raised an alert of either level. */
  latching(scenario: LatchScenario): { alerted: number; twice: number; open: number; minutesToClear: number[] } {
    const runs = repeat(this.effort.runs, this.effort.seed, scenario.name, (random) => overallEvents(scenario, random));
    const alerted = runs.filter((events) => events.length > 0);
    const { fixedAt } = scenario;
    const ends = alerted.flatMap((events) => events.slice(-1));
    const cleared = ends.filter(({ kind }) => kind === 'cleared');
    return {
      alerted: alerted.length,
      twice: alerted.filter((events) => events.filter(isPage).length > 1).length,
      open: ends.length - cleared.length,
      minutesToClear: fixedAt === undefined ? [] : cleared.map(({ minute }) => minute - fixedAt),
    };
  }

  private once(key: number | string, make: () => Tuned[]): Tuned[] {
    const tuned = this.tuned.get(key) ?? make();
    this.tuned.set(key, tuned);
    return tuned;
  }
}

import { loadConfig } from '../../dist/config/load.js';
import type { Monitor } from '../../dist/monitor/monitor.js';
import { openMonitor } from '../../dist/monitor/open.js';
import { WatchLoop } from '../../dist/pipeline/watch/watch.js';
import { serve } from '../../test/support/cli.ts';
import { type Group, median, type Row, scaled, seconds, summary } from '../support/group.ts';
import { History } from '../support/history.ts';
import { cpuOf, scrapeOf, until, withConfig } from '../support/product.ts';
import { standing, under } from '../support/target.ts';

const GRADERS = 10;
const SLICE_VALUES = [30, 500];
const STARTS = scaled(3);
/** Enough to take in one of the sweeps that test every series. */
const STEPS = scaled(300);

// All times are in milliseconds.
const START_TARGET = 2000;
const STEP_TARGET = 50;
const SCRAPE_TARGET = 100;
const SCRAPES = 5;

type Timing = { wall: number; cpu: number };
type Timings = { what: string; target: number; rounds: Timing[] }[];

async function scrape(url: string, pid: number | undefined): Promise<Timing> {
  const used = cpuOf(pid);
  const took = await seconds(() => scrapeOf(url));
  return { wall: took * 1000, cpu: cpuOf(pid) - used };
}

async function starts({ store }: Monitor, config: string): Promise<Timings> {
  const ready: Timing[] = [];
  const watched: Timing[] = [];
  const scrapes: Timing[] = [];
  for (let round = 0; round < STARTS; round++) {
    const began = Date.now();
    const server = await serve(config);
    const timing = (): Timing => ({ wall: Date.now() - began, cpu: cpuOf(server.pid) });
    try {
      await until('/readyz', async () => (await fetch(`${server.url}/readyz`)).ok);
      ready.push(timing());
      await until('a watch pass', async () => (store.ledger.fact('watched_at') ?? 0) >= began);
      watched.push(timing());
      for (let turn = 0; turn < SCRAPES; turn++) scrapes.push(await scrape(String(server.url), server.pid));
    } finally {
      await server.stop();
    }
  }
  return [
    { what: 'serve, to /readyz', target: START_TARGET, rounds: ready },
    { what: 'serve, to its first pass', target: START_TARGET, rounds: watched },
    { what: 'a scrape of /metrics', target: SCRAPE_TARGET, rounds: scrapes },
  ];
}

async function steps(monitor: Monitor, history: History): Promise<Timings> {
  const watch = new WatchLoop(monitor);
  const pass = async (): Promise<Timing> => {
    const [began, used] = [performance.now(), process.cpuUsage()];
    await watch.pass(() => history.minute);
    const { user, system } = process.cpuUsage(used);
    return { wall: performance.now() - began, cpu: (user + system) / 1000 };
  };
  await pass();
  const timings: Timing[] = [];
  for (let step = 0; step < STEPS; step++) {
    history.vote(1);
    timings.push(await pass());
  }
  return [{ what: 'a step of one minute', target: STEP_TARGET, rounds: timings }];
}

/** A watch that fell behind, or compared nothing, would be fast for the wrong reason. */
function comparedSeries({ store }: Monitor, history: History, atLeast: number): number {
  const readings = history.measures.flatMap(({ id }) => {
    const snapshot = store.measures.snapshot(id);
    return snapshot?.minute === history.minute ? snapshot.readings : [];
  });
  const compared = readings.filter(({ baseline, votes }) => baseline && votes > 0).length;
  if (compared < atLeast) throw new Error(`Only ${compared} of ${atLeast} series were watched to the last minute.`);
  return compared;
}

async function measure(config: string, sliceValues: number): Promise<Row[]> {
  const monitor = openMonitor(loadConfig(config), { ifMissing: 'create' });
  try {
    const history = new History(monitor, sliceValues);
    const timings = [...(await starts(monitor, config)), ...(await steps(monitor, history))];
    const series = comparedSeries(monitor, history, GRADERS * sliceValues);
    return timings.map(({ what, target, rounds }) => ({
      SERIES: String(series),
      WHAT: what,
      WALL: summary(rounds.map(({ wall }) => wall)),
      CPU: summary(rounds.map(({ cpu }) => cpu)),
      'OVER TARGET': `${rounds.filter(({ wall }) => wall >= target).length} of ${rounds.length}`,
      ...standing(median(rounds.map(({ wall }) => wall)), under(target, ' ms')),
    }));
  } finally {
    monitor.store.close();
  }
}

export const watch: Group = {
  about: 'On 45 days of buckets, in milliseconds: the median (and the slowest). The median is held to the target.',
  async run(report) {
    const grader = { type: 'forbidden', phrases: ['guaranteed'] };
    const graders = Object.fromEntries(Array.from({ length: GRADERS }, (_none, at) => [`grader_${at}`, grader]));
    for (const values of SLICE_VALUES) {
      const settings = { graders, slices: ['intent'], independent: true, limits: { slice_values: values } };
      report(...(await withConfig(settings, (config) => measure(config, values))));
    }
  },
};

// A seeded, synthetic agent whose traffic goes through the real pipeline, on a real SQLite file, an hour at a time.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { approveBaseline, regradeBaseline } from '../../src/baseline/approve.ts';
import { BaselineRefusal } from '../../src/baseline/obstacles.ts';
import { loadConfig } from '../../src/config/load.ts';
import type { Admit } from '../../src/domain/delivery.ts';
import { Refusal } from '../../src/domain/errors.ts';
import { percent } from '../../src/domain/format.ts';
import { CLOCK_SKEW, DAY, HOUR, MINUTE, minuteOf } from '../../src/domain/time.ts';
import type { Monitor } from '../../src/monitor/monitor.ts';
import { openMonitor } from '../../src/monitor/open.ts';
import { createAdmit } from '../../src/pipeline/admit/admit.ts';
import { Grading } from '../../src/pipeline/grade/grade.ts';
import { Retention } from '../../src/pipeline/retain.ts';
import { resetAlert } from '../../src/pipeline/watch/reset-alert.ts';
import { WatchLoop } from '../../src/pipeline/watch/watch.ts';
import { liveWatermark } from '../../src/pipeline/watch/watermark.ts';
import { statusOf } from '../../src/report/status.ts';
import { seededRandom } from '../../src/stats/random.ts';

type Random = () => number;

const pick = <T>(random: Random, from: readonly T[]): T => from[Math.floor(random() * from.length)] as T;
const between = (random: Random, low: number, high: number): number => low + random() * (high - low);
const normal = (random: Random): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

function weighted(random: Random, weights: Record<string, number>): string {
  let left = random() * Object.values(weights).reduce((sum, weight) => sum + weight);
  for (const [name, weight] of Object.entries(weights)) {
    left -= weight;
    if (left < 0) return name;
  }
  throw new Error('the weights are empty');
}

export interface Shape {
  /** On a working day, roughly. */
  votesPerDay: number;
  baselineDays: number;
  rate: number;
  conversations: boolean;
  nights: 'quiet' | 'silent';
  /** A quiet weekend also has another mix of intents. */
  weekends: 'busy' | 'quiet' | 'silent';
}

export const describeShape = (shape: Shape): string =>
  `${shape.votesPerDay} votes a day, ${shape.baselineDays}-day baseline, rate ${shape.rate}, ${shape.conversations ? 'conversations' : 'independent records'}, ${shape.nights} nights, ${shape.weekends} weekends`;

/** One record on its way. Faults edit it. */
interface Sending {
  arrivesAt: number;
  time: number;
  /** Whether the cliff made it fail. */
  isSpoilt: boolean;
  isLost?: boolean;
  isCut?: boolean;
  record: {
    request_id: string;
    conversation_id?: string;
    slices: Record<string, string>;
    input: string;
    output: unknown;
    metrics: Record<string, boolean>;
  };
}

const MONDAY = Date.UTC(2026, 2, 2);
const WEEKDAY_MIX = { balance: 50, refund: 30, card: 17, loan: 2.5, complaint: 0.5 };
const WEEKEND_MIX = { balance: 35, refund: 20, card: 42, loan: 1, complaint: 2 };
const RUDE: Record<string, number> = { balance: 0.01, refund: 0.04, card: 0.03, loan: 0.08, complaint: 0.12 };
const MEAN_TURNS = 3;
/** The deviation of a day's volume, and of its odds of failing, in logs. */
const DAILY_NOISE = { volume: 0.15, odds: 0.1 };
/** Shares of all records, at all times. */
const STEADY = { errors: 0.005, invalid: 0.005, redelivered: 0.02, late: 0.01 };
const PROVIDER_ERROR = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
const BY = { by: 'tester', reason: 'synthetic' };

const GRADERS = {
  polite: { type: 'forbidden', phrases: ['rude'] },
  solved: { type: 'metric', metric: 'unsolved', worse: 'higher' },
  refund_rules: { type: 'forbidden', phrases: ['guaranteed'], when: { intent: 'refund' } },
  // Four records in five have no rating, and are skipped.
  liked: { type: 'metric', metric: 'disliked', worse: 'higher' },
};

/** The share of a working day's traffic that begins in this hour. */
function volumeAt({ nights, weekends }: Shape, time: number): number {
  const [hour, night] = [new Date(time).getUTCHours(), nights === 'silent' ? 0 : 0.1];
  const day = isWeekend(time) ? { busy: 1, quiet: 0.4, silent: 0 }[weekends] : 1;
  return (day * (hour >= 8 && hour < 20 ? 1 : night)) / (12 + 12 * night);
}

const isWeekend = (time: number): boolean => new Date(time).getUTCDay() % 6 === 0;

export class World {
  now: number;
  settings: { slices: string[]; graders: Record<string, object> };
  /** The share of replies that a cliff spoils, and the grader that they then fail. */
  cliff?: { share: number; grader: 'polite' | 'solved' };
  faults: ((sending: Sending) => void)[] = [];
  /** Intents that the baseline never saw, with their weights among a hundred. */
  newIntents: Record<string, number> = {};
  readonly random: Random;
  private readonly folder = mkdtempSync(join(tmpdir(), 'shadoweval-'));
  private serve!: { monitor: Monitor; admit: Admit; grading: Grading; watch: WatchLoop };
  private underWay: Sending[] = [];
  private today = { volume: 1, odds: 1 };
  private serial = 0;

  /** With `past`, a copy of that world, which goes on by another seed. */
  constructor(
    readonly shape: Shape,
    private readonly seed: number,
    start: number,
    past?: World,
  ) {
    this.random = seededRandom(seed);
    this.now = start;
    this.settings = { slices: ['intent'], graders: { ...GRADERS } };
    if (past) {
      // A file is whole only while it is closed.
      past.serve.monitor.store.close();
      cpSync(past.folder, this.folder, { recursive: true });
      past.open();
      this.underWay = structuredClone(past.underWay);
      this.serial = past.serial;
    }
    this.open();
  }

  private open(): void {
    const { rate, conversations } = this.shape;
    const path = join(this.folder, 'shadoweval.yaml');
    writeFileSync(
      path,
      stringify({ service: 'synthetic', sample: { rate }, independent: !conversations, ...this.settings }),
    );
    const monitor = openMonitor(loadConfig(path), { clock: () => this.now, ifMissing: 'create' });
    monitor.store.write(() => monitor.store.measures.rewind(minuteOf(this.now + CLOCK_SKEW) + 1));
    const admit = createAdmit(monitor, { source: 'live' });
    this.serve = { monitor, admit, grading: new Grading(monitor), watch: new WatchLoop(monitor) };
  }

  /** Also takes up any edit of `settings`. */
  restart(): void {
    this.serve.monitor.store.close();
    this.open();
  }

  close(): void {
    this.serve.monitor.store.close();
    rmSync(this.folder, { recursive: true, force: true });
  }

  status() {
    return statusOf(this.serve.monitor);
  }

  /** True if the approval took the range for an incident, and had to be forced. */
  async approve(): Promise<boolean> {
    const range = { from: minuteOf(this.now - this.shape.baselineDays * DAY), to: minuteOf(this.now), excluded: [] };
    try {
      await approveBaseline(this.serve.monitor, { ...range, ...BY });
      return false;
    } catch (error) {
      if (!(error instanceof BaselineRefusal)) throw error;
      await approveBaseline(this.serve.monitor, { ...range, ...BY, force: true });
      return true;
    }
  }

  async regrade(): Promise<void> {
    await regradeBaseline(this.serve.monitor, BY).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
  }

  resetAlerts(): void {
    const { monitor } = this.serve;
    for (const alert of monitor.store.alerts.open()) if (alert.level === 'page') resetAlert(monitor, alert, BY);
  }

  async run(hours: number): Promise<void> {
    for (let hour = 0; hour < hours; hour++) await this.runHour();
  }

  private async runHour(): Promise<void> {
    const { random, shape } = this;
    const { monitor, admit, grading, watch } = this.serve;
    if (this.now % DAY === 0) {
      const [volume, odds] = [DAILY_NOISE.volume, DAILY_NOISE.odds].map((noise) => Math.exp(noise * normal(random)));
      this.today = { volume: volume as number, odds: odds as number };
      await new Retention(monitor).pass();
    }
    // A conversation votes if any of its turns is sampled.
    const voting = shape.conversations ? (shape.rate * MEAN_TURNS) / (1 + shape.rate * (MEAN_TURNS - 1)) : shape.rate;
    const perHour = (shape.votesPerDay / voting) * this.today.volume * volumeAt(shape, this.now);
    const wait = (): number => (-Math.log(1 - random()) * HOUR) / perHour;
    for (let after = wait(); after < HOUR; after += wait()) this.converse(this.now + Math.floor(after));

    this.now += HOUR;
    const arrived = this.underWay.filter(({ arrivesAt }) => arrivesAt < this.now);
    this.underWay = this.underWay.filter(({ arrivesAt }) => arrivesAt >= this.now);
    const deliveries = arrived
      .sort((a, b) => a.arrivesAt - b.arrivesAt)
      .map(({ record, time, isCut }, at) => {
        const text = JSON.stringify({ ...record, timestamp: new Date(time).toISOString() });
        return { place: `line ${at + 1}`, text: isCut ? text.slice(0, -9) : text };
      });
    if (deliveries.length > 0) await admit(deliveries);
    await grading.drain();
    await watch.pass(liveWatermark(monitor, monitor.clock));
  }

  /** One conversation, or one independent record. Turns of a conversation share their labels and their luck. */
  private converse(start: number): void {
    const { random, shape, cliff } = this;
    const mix = shape.weekends === 'quiet' && isWeekend(start) ? WEEKEND_MIX : WEEKDAY_MIX;
    const intent = weighted(random, { ...mix, ...this.newIntents });
    const channel = random() < 0.7 ? 'app' : 'web';
    const conversationId = shape.conversations ? `c-${this.seed}-${this.serial}` : undefined;
    const fails = (usual: number): boolean => random() < usual * this.today.odds;
    const isSpoilt = cliff !== undefined && random() < cliff.share;
    const isRude = fails(RUDE[intent] ?? 0.02) || (isSpoilt && cliff?.grader === 'polite');
    const unsolved = fails(0.06) || (isSpoilt && cliff?.grader === 'solved');
    let time = start;
    do {
      const topic = `topic ${this.serial % 97}`;
      const output = `A ${isRude ? 'rude' : 'kind'} reply on ${topic}${fails(0.02) ? ', guaranteed' : ''}`;
      const sending: Sending = {
        time,
        arrivesAt: time + (random() < STEADY.late ? between(random, 0, 2 * HOUR) : 0),
        isSpoilt,
        isCut: random() < STEADY.invalid,
        record: {
          request_id: `r-${this.seed}-${this.serial++}`,
          conversation_id: conversationId,
          slices: { intent, channel },
          input: `A question on ${topic}`,
          output: random() < STEADY.errors ? PROVIDER_ERROR : output,
          metrics: { unsolved, ...(random() < 0.2 && { disliked: fails(0.05) }) },
        },
      };
      for (const fault of this.faults) fault(sending);
      if (!sending.isLost) this.underWay.push(sending);
      if (!sending.isLost && random() < STEADY.redelivered)
        this.underWay.push({ ...sending, arrivesAt: sending.arrivesAt + 10 * MINUTE });
      time += Math.floor(between(random, 0.2, 3) * MINUTE);
    } while (shape.conversations && random() > 1 / MEAN_TURNS);
  }
}

/** A world whose baseline has just been approved, at the midnight that begins a working day (0 is Monday). */
async function approvedWorld(shape: Shape, seed: number, weekday: number) {
  const world = new World(shape, seed, MONDAY + weekday * DAY);
  await world.run(shape.baselineDays * 24);
  return { world, wasForced: await world.approve() };
}

export function randomShape(seed: number): Shape {
  const random = seededRandom(seed + 2 ** 32);
  return {
    votesPerDay: pick(random, [300, 500, 1400]),
    baselineDays: pick(random, [7, 14]),
    rate: pick(random, [1, 0.3, 0.05]),
    conversations: random() < 0.5,
    nights: pick(random, ['quiet', 'silent']),
    weekends: pick(random, ['busy', 'quiet', 'silent']),
  };
}

export interface QuietMonth {
  hours: number;
  /** One entry for each hour that was not `ok`. */
  lapses: { hour: number; verdict: string; reason: string }[];
  wasForced: boolean;
}

/** Thirty days in which nothing gets worse, asked every hour from a day after the approval. */
export async function quietMonth(shape: Shape, seed: number): Promise<QuietMonth> {
  const { world, wasForced } = await approvedWorld(shape, seed, seed % 5);
  try {
    const month: QuietMonth = { hours: 30 * 24, lapses: [], wasForced };
    await world.run(23);
    for (let hour = 0; hour < month.hours; hour++) {
      if (hour === 14 * 24) world.newIntents = { savings: 12 };
      if (hour % 200 === 199) world.restart();
      await world.run(1);
      const { verdict, reasons } = world.status();
      if (verdict !== 'ok') month.lapses.push({ hour, verdict, reason: reasons[0] ?? '' });
    }
    return month;
  } finally {
    world.close();
  }
}

type RecordFault = (world: World) => (sending: Sending) => void;

const change =
  (fields: Partial<Sending['record']>): RecordFault =>
  () =>
  ({ record }) =>
    Object.assign(record, fields);

const shiftClock =
  (direction: number): RecordFault =>
  ({ random }) => {
    const by = direction * pick(random, [3 * HOUR, 12 * HOUR, DAY, 3 * DAY, 365 * DAY]);
    return (sending) => Object.assign(sending, { time: sending.time + by });
  };

/** Each is drawn for all records, for a random half, or for just the replies that the cliff spoils. */
const RECORD_FAULTS: Record<string, RecordFault> = {
  'labels lost': change({ slices: {} }),
  'labels new': change({ slices: { intent: 'unknown', channel: 'app' } }),
  'id constant': ({ random }) => {
    const id = `build-${Math.floor(random() * 1000)}`;
    return ({ record }) => Object.assign(record, { request_id: id });
  },
  'id undefined': change({ request_id: 'undefined' }),
  'ids reused':
    ({ random }) =>
    ({ record }) =>
      Object.assign(record, { request_id: `worker-${Math.floor(random() * 20)}` }),
  'conversation shared': change({ conversation_id: 'default' }),
  'clock stuck':
    ({ now }) =>
    (sending) =>
      Object.assign(sending, { time: now }),
  'clock behind': shiftClock(-1),
  'clock ahead': shiftClock(1),
  'clock at 1970':
    ({ now }) =>
    (sending) =>
      Object.assign(sending, { time: sending.time - now }),
  late: ({ random }) => {
    const by = between(random, 1, 6) * HOUR;
    return (sending) => Object.assign(sending, { arrivesAt: sending.arrivesAt + by });
  },
  'out of order':
    ({ random }) =>
    (sending) =>
      Object.assign(sending, { arrivesAt: sending.arrivesAt + between(random, 0, 8 * HOUR) }),
  'provider errors': change({ output: PROVIDER_ERROR }),
  'metric renamed':
    () =>
    ({ record }) => {
      const { unsolved = false, ...others } = record.metrics;
      record.metrics = { ...others, not_solved: unsolved };
    },
  invalid: () => (sending) => Object.assign(sending, { isCut: true }),
};

const edit = (settings: (world: World) => Partial<World['settings']>, regrades: boolean) => async (world: World) => {
  Object.assign(world.settings, settings(world));
  world.restart();
  if (regrades) await world.regrade();
};

const withGrader =
  (name: string, phrases: string[]) =>
  ({ settings }: World) => ({ graders: { ...settings.graders, [name]: { type: 'forbidden', phrases } } });

const EDITS = {
  'grader changed': withGrader('polite', ['rude', 'stupid']),
  'grader added': withGrader('calm', ['furious']),
  'slice key added': () => ({ slices: ['intent', 'channel'] }),
  'slice key removed': () => ({ slices: [] }),
};

/** Each happens once, at a random hour of the day that follows the cliff. */
const EVENTS: Record<string, (world: World) => unknown> = {
  restart: (world) => world.restart(),
  'alerts reset': (world) => world.resetAlerts(),
  ...Object.fromEntries(
    Object.entries(EDITS).flatMap(([name, settings]) => [
      [name, edit(settings, false)],
      [`${name} and regraded`, edit(settings, true)],
    ]),
  ),
};

export const FAULTS = [...Object.keys(RECORD_FAULTS), 'traffic stops', ...Object.keys(EVENTS)];

/** A world with a baseline and a good Monday behind it, of which each trial takes a copy. */
export async function goodWorld(shape: Shape, seed: number): Promise<World> {
  const { world } = await approvedWorld(shape, seed, 0);
  await world.run(24);
  return world;
}

export interface Trial {
  /** What was planted, in words. */
  plan: string;
  before: string;
  after: string;
  reasons: string[];
  /** The recent pass rate of the grader that fell, against its baseline's. */
  seen: string;
}

/**
 * Plants a cliff at a random hour, behind the named fault and up to three others, and asks a day later. With no name,
 * nothing is planted.
 */
export async function trial(good: World, seed: number, fault?: string): Promise<Trial> {
  const world = new World(good.shape, seed, good.now, good);
  const { random } = world;
  try {
    await world.run(Math.floor(random() * 24));
    const before = world.status().verdict;
    const plan: string[] = [];
    const events: { hour: number; name: string }[] = [];
    if (fault) {
      const [points, grader] = [pick(random, [15, 15, 25, 50]), pick(random, ['polite', 'solved'] as const)];
      // Some of the spoilt replies would have failed anyway.
      world.cliff = { share: points / (grader === 'solved' ? 94 : 97), grader };
      plan.push(`${grader} falls ${points} points`);
      const others = Array.from({ length: Math.floor(random() * 4) }, () => pick(random, FAULTS));
      for (const name of new Set([fault, ...others])) {
        const apply = RECORD_FAULTS[name]?.(world);
        if (apply) {
          const scope = pick(random, ['failing', 'failing', 'half', 'all'] as const);
          const isHit = ({ isSpoilt }: Sending): boolean =>
            scope === 'failing' ? isSpoilt : scope === 'all' || random() < 0.5;
          world.faults.push((sending) => isHit(sending) && apply(sending));
          plan.push(`${name} (${scope})`);
        } else if (name === 'traffic stops') {
          const hour = Math.floor(random() * 24);
          const from = world.now + hour * HOUR;
          world.faults.push((sending) => Object.assign(sending, { isLost: sending.arrivesAt >= from }));
          plan.push(`${name} (hour ${hour})`);
        } else {
          const hour = Math.floor(random() * 24);
          events.push({ hour, name });
          plan.push(`${name} (hour ${hour})`);
        }
      }
    }
    for (let hour = 0; hour < 24; hour++) {
      for (const event of events) if (event.hour === hour) await EVENTS[event.name]?.(world);
      await world.run(1);
    }
    const { verdict, reasons, series } = world.status();
    const { live, baseline } = series.find(({ grader }) => grader === world.cliff?.grader) ?? {};
    const seen = `${percent(live?.rate ?? 0)} of ${live?.votes} votes, against ${percent(baseline?.rate ?? 0)}`;
    return { plan: plan.join('; '), before, after: verdict, reasons, seen };
  } finally {
    world.close();
  }
}

/** One trial for each kind of fault. */
export async function trials(good: World, seed: number, faults = FAULTS): Promise<Trial[]> {
  const results: Trial[] = [];
  for (const fault of faults) results.push(await trial(good, seed * 1000 + FAULTS.indexOf(fault) + 1, fault));
  return results;
}

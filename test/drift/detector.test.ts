import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sliceName } from '../../src/domain/labels.ts';
import { DriftDetector } from '../../src/drift/detector.ts';
import { planSeries } from '../../src/drift/plan.ts';
import { seededRandom } from '../../src/stats/random.ts';

const DAY = 1440;
const START = 29_990_000;
const EASY = { intent: 'easy' };
const HARD = { intent: 'hard' };
const cells = [
  { labels: EASY, k: 200, n: 10_000 },
  { labels: HARD, k: 400, n: 2000 },
];
const reference = { cells, days: 7, tau: 0.1, h2: 0 };

/** A watcher with what a store would keep for it. Minutes count from its start. */
function monitor(spec = {}, rateOf = () => 1) {
  const [plan] = planSeries([{ reference, sliceKeys: ['intent'], ...spec }], { budget: 0.01, versionCap: 4 });
  const buckets = [];
  const open = new Map();
  const history = (from, to) => buckets.filter(({ minute }) => minute >= from && minute < to);
  const self = {
    events: [],
    cursor: START - 1,
    restart() {
      const cleared = self.events.filter(({ kind }) => kind === 'cleared');
      const { cursor } = self;
      self.detector = new DriftDetector({
        plan,
        rateOf,
        start: START,
        cursor,
        history,
        open: [...open.values()],
        cleared,
      });
    },
    add(minute, labels, k, n) {
      buckets.push({ labels, minute: START + minute, k, n });
      self.detector.add(buckets.at(-1));
    },
    step(minute) {
      self.cursor = START + minute;
      for (const event of self.detector.step(self.cursor)) {
        self.events.push(event);
        if (event.kind === 'fired') open.set(event.test + sliceName(event.slice), event);
        else open.delete(event.test + sliceName(event.slice));
      }
    },
    /** One vote a minute for each `[labels, loss rate]`, with the losses evenly spaced. */
    run(minutes, ...streams) {
      for (let left = minutes; left > 0; left--) {
        const t = self.cursor + 1 - START;
        for (const [labels, rate] of streams) self.add(t, labels, Math.floor((t + 1) * rate) - Math.floor(t * rate), 1);
        self.step(t);
      }
    },
    log: (level = 'page') =>
      self.events.filter((event) => event.level === level).map((e) => `${e.kind} ${e.test} ${sliceName(e.slice)}`),
  };
  self.restart();
  return self;
}

describe('paging', () => {
  it('pages once for a cliff, overall and on its slice, with the onset and the evidence', () => {
    const m = monitor();
    m.run(2 * DAY, [EASY, 0.02], [HARD, 0.2]);
    expect(m.events).toEqual([]);
    m.run(2 * DAY, [EASY, 0.5], [HARD, 0.2]);
    expect(m.log().sort()).toEqual(['fired drift all', 'fired drift intent=easy']);
    const { minute, onset, evidence } = m.events.find((e) => e.level === 'page' && e.slice.intent);
    expect(minute - START - 2 * DAY).toBeLessThan(30);
    expect(Math.abs(onset - START - 2 * DAY)).toBeLessThan(8);
    expect(evidence).toMatchObject({ baseline: { k: 200, n: 10_000 }, baselineRate: expect.closeTo(0.02) });
    expect(evidence.live.n).toBe(minute + 1 - evidence.from);
    expect(evidence.liveRate).toBeCloseTo(evidence.live.k / evidence.live.n);
    expect(evidence.g).toBeGreaterThan(evidence.threshold);
  });

  it('pages on three losses out of three against a spotless baseline', () => {
    const m = monitor({ reference: { ...reference, cells: [{ labels: {}, k: 0, n: 2400 }] } });
    m.run(3, [{}, 1]);
    expect(m.log()).toEqual(['fired drift all']);
  });

  it('warns before it pages, and not again', () => {
    const m = monitor({ sliceKeys: [] });
    m.run(10 * DAY, [EASY, 0.1]);
    expect(m.events.map(({ kind, level }) => `${kind} ${level}`)).toEqual(['fired warning', 'fired page']);
  });

  it('stays quiet when traffic shifts to a hard slice, which pages if that slice is not watched', () => {
    const [watched, unwatched] = [monitor(), monitor({ sliceKeys: [] })];
    for (const m of [watched, unwatched]) m.run(5 * DAY, [HARD, 0.2]);
    expect(watched.events).toEqual([]);
    expect(unwatched.log()).toEqual(['fired drift all']);
  });

  it('tests a version on its own, against the same cells', () => {
    const m = monitor();
    const big = [{ ...HARD, 'version.model': 'big' }, 0.2];
    m.run(DAY, big, big, big, big, big, big, [{ ...EASY, 'version.model': 'mid' }, 0.15]);
    expect(m.log()).toContain('fired drift version.model=mid');
    expect(m.events.filter(({ slice }) => slice['version.model'] === 'big')).toEqual([]);
  });
});

describe('the latch', () => {
  it('clears after a recovery, does not page again for the old losses, and does for new ones', () => {
    const m = monitor({ sliceKeys: [] });
    m.run(300, [EASY, 0.6]);
    m.run(3 * DAY, [EASY, 0.05]);
    expect(m.log()).toEqual(['fired drift all', 'cleared drift all']);
    expect(m.events.at(-1).minute - START).toSatisfy((minute) => minute > 320 && minute < 420);
    m.run(300, [EASY, 0.6]);
    expect(m.log()).toEqual(['fired drift all', 'cleared drift all', 'fired drift all']);
  });

  it('holds through silence and through a partial fix', () => {
    const m = monitor({ sliceKeys: [] });
    m.run(300, [EASY, 0.6]);
    m.run(60 * DAY);
    m.run(DAY, [EASY, 0.15]);
    expect(m.log()).toEqual(['fired drift all']);
  });

  it('holds through one good day in a small drop at high volume', () => {
    const m = monitor({ sliceKeys: [] });
    const days = (count, rate) => m.run(count * DAY, ...Array(10).fill([HARD, rate]));
    days(3, 0.27);
    days(1, 0.21);
    days(2, 0.27);
    expect(m.log()).toEqual(['fired drift all']);
  });

  it('forgets the losses before a reset', () => {
    const m = monitor({ sliceKeys: [] });
    m.add(0, EASY, 50, 50);
    m.cursor = START;
    m.events.push({ kind: 'cleared', test: 'drift', slice: {}, minute: START + 5 });
    m.restart();
    m.run(DAY, [EASY, 0.05]);
    expect(m.events).toHaveLength(1);
  });
});

describe('floors', () => {
  it('pages and clears without a baseline', () => {
    const m = monitor({ reference: undefined, floor: 0.9 });
    m.run(DAY, [EASY, 0.1]);
    expect(m.events).toEqual([]);
    m.run(300, [EASY, 0.5]);
    m.run(DAY, [EASY, 0.11]);
    m.run(DAY, [EASY, 0.02]);
    expect(m.log()).toEqual(['fired floor all', 'cleared floor all']);
    const { liveRate: x, baselineRate, live, g } = m.events[0].evidence;
    expect(baselineRate).toBeCloseTo(0.1);
    expect(g).toBeCloseTo(live.n * (x * Math.log(x / 0.1) + (1 - x) * Math.log((1 - x) / 0.9)));
  });

  it('pages on the first loss under a floor of 100%', () => {
    const m = monitor({ reference: undefined, floor: 1 });
    m.run(100, [EASY, 0.01]);
    expect(m.log()).toEqual(['fired floor all']);
    expect(JSON.parse(JSON.stringify(m.events))).toEqual(m.events);
  });

  it('clears a single loss under a floor of 100% after a clean day, but not after a silent one', () => {
    const m = monitor({ reference: undefined, floor: 1 });
    m.run(100, [EASY, 0.01]);
    m.run(2 * DAY);
    m.run(29, [EASY, 0]);
    expect(m.log()).toEqual(['fired floor all']);
    m.run(10, [EASY, 0]);
    expect(m.log()).toEqual(['fired floor all', 'cleared floor all']);
  });

  it('is about the traffic, not about an oversampled slice', () => {
    const oversampled = monitor({ reference: undefined, floor: 0.9 }, (labels) => (labels === HARD ? 1 : 0.05));
    const even = monitor({ reference: undefined, floor: 0.9 });
    for (const m of [oversampled, even]) m.run(DAY, [EASY, 0.02], [HARD, 0.5]);
    expect(oversampled.events).toEqual([]);
    expect(even.log()).toEqual(['fired floor all']);
  });
});

describe('late votes', () => {
  it('pages when a minute is stepped again', () => {
    const m = monitor({ sliceKeys: [] });
    m.run(100, [EASY, 0.05]);
    m.add(-1, EASY, 60, 60);
    m.step(99);
    expect(m.events).toEqual([]);
    m.add(40, EASY, 60, 60);
    m.step(99);
    // The windows of that minute start at 16 and 48, with none between.
    expect(m.events).toMatchObject([{ level: 'page', minute: START + 99, onset: START + 16 }]);
    expect(() => m.step(98)).toThrow(RangeError);
  });

  it('finds those that a restart came between', () => {
    const m = monitor({ sliceKeys: [] });
    m.run(100, [EASY, 0.05]);
    m.add(40, EASY, 60, 60);
    m.restart();
    m.run(256, [EASY, 0]);
    expect(m.log()[0]).toBe('fired drift all');
  });

  it('leaves nothing of weighted votes that are taken back', () => {
    const m = monitor({ floor: 1 });
    const weights = Array.from({ length: 999 }, (_, index) => 1 / (1 + (index % 30) + 0.3));
    for (const weight of weights) m.add(0, EASY, weight, weight);
    for (const weight of weights.reverse()) m.add(0, EASY, -weight, -weight);
    m.step(0);
    expect(m.detector.readings(START)[0]).toMatchObject({ votes: 0, recent: { k: 0, n: 0 } });
    m.run(300, [EASY, 0]);
    expect(m.events).toEqual([]);
  });
});

describe('readings', () => {
  const read = (m, later = 0) =>
    Object.fromEntries(m.detector.readings(m.cursor + later).map((reading) => [sliceName(reading.slice), reading]));

  it('compares votes in cells that the baseline lacks with the pooled rate, in the overall series alone', () => {
    const m = monitor();
    expect(m.detector.uncoveredShare(m.cursor)).toBeUndefined();
    m.run(100, [EASY, 0.02], [{ ...EASY, region: 'eu' }, 0.02], [HARD, 0.2], [{ intent: 'new' }, 1], [{}, 1]);
    expect(m.events).toMatchObject(['warning', 'page'].map((level) => ({ level, slice: {} })));
    expect(m.events[1].evidence.newTrafficLosses).toBe(16);
    expect(m.detector.uncoveredShare(m.cursor)).toBe(0.4);
    const readings = read(m);
    expect(Object.keys(readings)).toEqual(['all', 'intent=easy', 'intent=hard', 'intent=new']);
    expect(readings.all).toEqual({
      slice: {},
      votes: 500,
      recent: { k: 224, n: 500, from: START },
      baseline: { k: 600, n: 12_000 },
      expectedRate: expect.closeTo(0.068),
    });
    expect(readings['intent=new']).toEqual({
      slice: { intent: 'new' },
      votes: 0,
      recent: { k: 100, n: 100, from: START },
    });
  });

  it('counts every vote when there is no baseline', () => {
    const m = monitor({ reference: undefined });
    m.run(50, [EASY, 0.5]);
    expect(read(m)['intent=easy']).toEqual({ slice: EASY, votes: 50, recent: { k: 25, n: 50, from: START } });
  });

  it('reaches back for enough votes, lets them age out, and changes nothing', () => {
    const m = monitor();
    m.run(5 * DAY, [{ ...EASY, 'version.model': 'old' }, 0.02]);
    const before = read(m);
    expect(before.all.recent.n).toSatisfy((n) => n >= DAY && n < 1.5 * DAY);
    expect(read(m, 10 * DAY).all.recent.n).toBeGreaterThanOrEqual(30);
    expect(read(m, 50 * DAY).all.votes).toBe(0);
    expect(Object.keys(read(m, 50 * DAY))).toEqual(['all', 'intent=easy', 'intent=hard']);
    expect(read(m)).toEqual(before);
    expect(before['version.model=old'].votes).toBe(5 * DAY);
  });

  it('watches a retired version again when it comes back', () => {
    const m = monitor();
    const old = { ...EASY, 'version.model': 'old' };
    m.run(10, [old, 0]);
    m.step(60 * DAY);
    m.run(100, [old, 1]);
    expect(m.log()).toContain('fired drift version.model=old');
    expect(read(m)['version.model=old'].votes).toBe(100);
  });
});

it('gives the same events and readings after any restarts as a watcher that never stopped', async () => {
  const kinds = [EASY, HARD, {}, { ...EASY, 'version.model': 'a' }, { ...HARD, 'version.model': 'b' }];
  // Sums differ in their last bit with their order; the nudge keeps a value such as 0.53125 off the rounding edge.
  const rounded = (value) => JSON.stringify(value, (_, x) => (typeof x === 'number' ? (x + 1e-8).toFixed(4) : x));
  const state = (m) => [m.events.map(rounded), m.detector.readings(m.cursor).map(rounded).sort()];
  const seen = new Set();
  const property = fc.property(fc.nat(), fc.constantFrom(3, 40, 600), (seed, pace) => {
    const random = seededRandom(seed);
    const below = (limit) => Math.floor(random() * limit);
    const pair = [monitor({ floor: 0.8 }), monitor({ floor: 0.8 })];
    const cast = [];
    for (let step = 0, t = 0, rate = 0; step < 500; step++, t += below(pace)) {
      if (random() < 0.02) rate = [0.01, 0.01, 0.3, 0.9][below(4)];
      const weight = random() < 0.5 ? 1 : 0.4;
      const vote = [random() < 0.2 ? below(t) : t, kinds[below(5)], random() < rate ? 3 * weight : 0, 3 * weight];
      const [taken] = random() < 0.1 ? cast.splice(below(cast.length), 1) : [];
      cast.push(vote);
      for (const m of pair) {
        m.add(...vote);
        if (taken) m.add(taken[0], taken[1], -taken[2], -taken[3]);
        m.step(t);
      }
      if (random() < 0.05) pair[1].restart();
    }
    expect(state(pair[1])).toEqual(state(pair[0]));
    for (const { kind, test, level } of pair[0].events) seen.add(`${kind} ${test} ${level}`);
  });
  await fc.assert(property, { seed: 4, numRuns: 60 });
  expect(seen.size).toBe(8);
});

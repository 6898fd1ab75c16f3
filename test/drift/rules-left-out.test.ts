// Each test leaves one rule out of the same seeded traffic, and shows what breaks.
import { expect, it } from 'vitest';
import { ballots, conversations, watermarkOf } from '../../bench/drift/conversations.ts';
import { isPage, watch } from '../../bench/drift/engine.ts';
import { quietWorld, SHORT, withMixShift } from '../../bench/drift/scenarios.ts';
import { DAY, independentVotes, normal, voteOf, withOdds } from '../../bench/drift/traffic.ts';
import { isPastCutoff } from '../../src/domain/baseline.ts';
import { Comparison, expectedRateOf } from '../../src/drift/comparison.ts';
import { cutoffsOf } from '../../src/drift/cutoffs.ts';
import { levelOf } from '../../src/drift/rule.ts';
import { WindowCounter } from '../../src/drift/window-counter.ts';
import { windowsAt } from '../../src/drift/windows.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { wilson } from '../../src/stats/wilson.ts';

const rule = {
  test: 'drift',
  bar: { page: Math.log(1 / 5e-4), warning: Math.log(1 / 25e-4) },
  delta: 0.0145,
  noise: { tau: 0.1, h2: 0, days: 6 },
};

/** One grader that fails 5% of the time, in one slice. */
const worldOf = (changes) => ({
  ...quietWorld(SHORT),
  graders: 1,
  shares: () => [1],
  lossRate: () => 0.05,
  ...changes,
});
const pages = (world, votes, settings) =>
  watch(world, votes, seededRandom(0), { ...settings, until: isPage }).some(isPage);
const failures = (random, n, rate) => Array.from({ length: n }).filter(() => random() < rate).length;

/** The shares of seeded runs in which the shipped and the naive rule say yes. */
function shares(runs, run) {
  const results = Array.from({ length: runs }, (_, seed) => run(seededRandom(seed)));
  const share = (side) => results.filter((result) => result[side]).length / runs;
  return { shipped: share('shipped'), naive: share('naive') };
}

function expectOnlyNaive({ shipped, naive }, least) {
  expect(shipped).toBe(0);
  expect(naive).toBeGreaterThanOrEqual(least);
}

it('does not page for 50 unchanged records against 2,400, though they often leave the baseline’s interval', () => {
  const looks = shares(500, (random) => {
    const baseline = { k: failures(random, 2400, 0.058), n: 2400 };
    const k = failures(random, 50, 0.058);
    const votes = new Comparison();
    votes.add(expectedRateOf(baseline, 1), k, 50);
    return { shipped: levelOf(rule, votes, 180), naive: k / 50 > wilson(baseline.k, baseline.n).high };
  });
  expectOnlyNaive(looks, 0.25);
});

it('gives a conversation one vote, since its turns fail together', () => {
  const world = worldOf({ perDay: 100, liveDays: 10 });
  const runs = shares(10, (random) => {
    const turns = conversations(world, random, { meanTurns: 8, lateTurnOdds: () => 1 });
    const everyTurn = turns.map((turn) => voteOf(turn)).sort((a, b) => a.at - b.at);
    return { shipped: pages(world, ballots(turns, watermarkOf(turns)).votes), naive: pages(world, everyTurn) };
  });
  expectOnlyNaive(runs, 0.8);
});

it('lets the lowest hash vote, since first turns never show a regression in late ones', () => {
  const world = worldOf({ perDay: 200, liveDays: 4 });
  const runs = shares(10, (random) => {
    const turns = conversations(world, random, { meanTurns: 8, lateTurnOdds: (minute) => (minute < 0 ? 1 : 12) });
    const byOrder = turns.map((turn, position) => ({ ...turn, position }));
    const [shipped, naive] = [turns, byOrder].map((ranked) => pages(world, ballots(ranked, watermarkOf(turns)).votes));
    return { shipped, naive };
  });
  expect(runs).toEqual({ shipped: 1, naive: 0 });
});

it('compares cell by cell, so that a shift in traffic is no drop', () => {
  const world = withMixShift(worldOf({ baselineDays: 20 }));
  const runs = shares(10, (random) => {
    const votes = independentVotes(world, random);
    const adjust = (spec) => ({ ...spec, sliceKeys: [] });
    return { shipped: pages(world, votes), naive: pages(world, votes, { adjust }) };
  });
  expectOnlyNaive(runs, 0.8);
});

it('weighs cells by their sampling rates, so that an oversampled slice cannot hide a drop elsewhere', () => {
  const lossRate = (_, slice, minute) => (slice === 1 && minute >= 0 ? 0.13 : 0.05);
  const world = worldOf({ perDay: 1000, liveDays: 6, shares: () => [0.85, 0.15], lossRate });
  const runs = shares(10, (random) => {
    const votes = independentVotes(world, random);
    const pagesOverall = (rateOf) =>
      watch(world, votes, seededRandom(0), { rateOf }).some((event) => isPage(event) && !event.slice.intent);
    return { shipped: pagesOverall(({ intent }) => (intent === 'i0' ? 1 : 0.02)), naive: pagesOverall(() => 1) };
  });
  expect(runs.shipped).toBeGreaterThanOrEqual(0.8);
  expect(runs.naive).toBeLessThanOrEqual(0.1);
});

it.each([
  ['days', { dayNoise: 0.25, baselineDays: 7, liveDays: 10, perDay: 6000, lossRate: () => 0.2 }, { tau: 0 }],
  [
    'hours',
    {
      baselineDays: 2,
      liveDays: 2,
      perDay: 6000,
      lossRate: (_, __, t) => withOdds(0.1, Math.exp(Math.sin((t * Math.PI) / 720))),
    },
    { h2: 0 },
  ],
])('allows for noise between %s, which high volume makes significant', (_, changes, without) => {
  const world = worldOf(changes);
  const runs = shares(5, (random) => {
    const votes = independentVotes(world, random);
    const adjust = (spec) => ({ ...spec, reference: { ...spec.reference, ...without } });
    return { shipped: pages(world, votes), naive: pages(world, votes, { adjust }) };
  });
  expectOnlyNaive(runs, 0.6);
});

it('waits for the watermark, since failures may be graded sooner than passes', () => {
  const world = worldOf({ perDay: 30_000, baselineDays: 0.25, liveDays: 0.5 });
  const runs = shares(5, (random) => {
    // Passes take up to two hours here. At half an hour, the minutes left to settle would be enough alone.
    const turns = conversations(world, random, { meanTurns: 1, lateTurnOdds: () => 1 }).map((turn) => ({
      ...turn,
      graded: turn.arrived + 4 * (turn.graded - turn.arrived),
    }));
    const [shipped, naive] = [watermarkOf(turns), (now) => now].map((mark) => pages(world, ballots(turns, mark).votes));
    return { shipped, naive };
  });
  expectOnlyNaive(runs, 0.8);
});

it('counts a latency against quantiles, since a long tail fools a test of the mean', () => {
  const world = worldOf({ graders: 2 });
  const mean = (values) => values.reduce((a, b) => a + b) / values.length;
  const runs = shares(10, (random) => {
    const records = independentVotes(world, random).map((vote) =>
      Object.assign(vote, { ms: Math.exp(1.5 * normal(random)) }),
    );
    const [approved, live] = [true, false].map((past) => records.filter((r) => r.minute < 0 === past).map((r) => r.ms));
    const [p50, p95] = cutoffsOf(approved, 'higher');
    for (const r of records) r.losses = isPastCutoff(r.ms, p50) + 2 * isPastCutoff(r.ms, p95);
    const usual = mean(approved);
    const error = Math.sqrt(mean(approved.map((ms) => (ms - usual) ** 2)) * (1 / 50 + 1 / approved.length));
    // Under the normal approximation, 240 looks at z > 4 err in under 1% of months.
    const naive = live.some((_, at) => at % 50 === 49 && mean(live.slice(at - 49, at + 1)) > usual + 4 * error);
    return { shipped: pages(world, records), naive };
  });
  expectOnlyNaive(runs, 0.5);
});

it('latches, since evidence wavers around the threshold', () => {
  const lossRate = (_, __, minute) => (minute < DAY ? 0.05 : 0.12);
  const world = worldOf({ liveDays: 6, lossRate });
  const runs = shares(10, (random) => {
    const votes = independentVotes(world, random);
    const approved = votes.filter(({ minute }) => minute < 0);
    const expectedRate = expectedRateOf({ k: approved.filter(({ losses }) => losses).length, n: approved.length }, 1);
    const counter = new WindowCounter();
    const above = votes.slice(approved.length).map(({ minute, losses }) => {
      counter.add({ minute, k: losses, n: 1 });
      return windowsAt(minute).some((window) => {
        const seen = new Comparison();
        seen.add(expectedRate, counter.losses(window), counter.votes(window));
        return levelOf(rule, seen, minute + 1 - window.from) === 'page';
      });
    });
    const paged = watch(world, votes, random).filter((event) => isPage(event) && !event.slice.intent);
    return { shipped: paged.length !== 1, naive: above.filter((now, at) => now && !above[at - 1]).length > 1 };
  });
  expectOnlyNaive(runs, 0.5);
});

import { describe, expect, it } from 'vitest';
import { planSeries } from '../../src/drift/plan.ts';
import { dayNoise, freezeReference } from '../../src/drift/reference.ts';
import { smallestDrop } from '../../src/drift/smallest-drop.ts';
import { gTest } from '../../src/stats/g-test.ts';

const DAY = 1440;
const hourly = (days, lossesAt) =>
  Array.from({ length: days * 24 }, (_, hour) => ({ labels: {}, minute: hour * 60, k: lossesAt(hour), n: 100 }));

describe('freezeReference', () => {
  it.each([
    [1, 0, 0.2],
    [3, 0, 0.1633],
    [7, 0, 0.1265],
    [7, 0.1, 0.1673],
    [7, 0.2, 0.253],
    [28, 0.1, 0.1503],
  ])('shrinks %d days with a spread of %d to τ = %d', (days, spread, tau) => {
    expect(dayNoise(days, spread ** 2)).toBeCloseTo(tau, 4);
  });

  it('sums [from, to) by labels, whatever the order of their keys', () => {
    const buckets = [
      { labels: { a: '1', b: '2' }, minute: 9, k: 1, n: 1 },
      { labels: { a: '1', b: '2' }, minute: 10, k: 1, n: 2 },
      { labels: { b: '2', a: '1' }, minute: 19, k: 0, n: 3 },
      { labels: { a: '1' }, minute: 15, k: 0, n: 0 },
      { labels: { a: '1', b: '2' }, minute: 20, k: 1, n: 1 },
    ];
    const cells = [{ labels: { a: '1', b: '2' }, k: 1, n: 5 }];
    expect(freezeReference(buckets, { from: 10, to: 20 })).toEqual({ cells, days: 1, tau: 0.2, h2: 0 });
    expect(freezeReference([], { from: 10, to: 20 })).toEqual({ cells: [], days: 1, tau: 0.2, h2: 0 });
  });

  it('tells noise between days from noise between hours', () => {
    const week = { from: 0, to: 7 * DAY };
    const badDays = hourly(7, (hour) => (Math.floor(hour / 24) % 2 ? 15 : 5));
    const badNights = hourly(7, (hour) => (hour % 24 < 6 ? 25 : 5));
    expect(freezeReference(badDays, week)).toMatchObject({ tau: expect.closeTo(0.7, 1), h2: 0 });
    expect(freezeReference(badNights, week)).toMatchObject({ tau: dayNoise(7, 0), h2: expect.closeTo(1.05, 1) });
    const oneBlockMissing = badNights.filter(({ minute }) => minute % DAY < 21 * 60);
    expect(freezeReference(oneBlockMissing, week).h2).toBe(0);
  });

  it('counts neither excluded minutes nor days without votes', () => {
    const week = hourly(7, () => 5);
    expect(freezeReference(week, { from: 0, to: 7 * DAY, excluded: DAY / 2 }).days).toBe(6.5);
    expect(freezeReference(week, { from: -300 * DAY, to: 7 * DAY }).days).toBe(7);
  });

  it('does not take one loss in a stub of a day for day noise', () => {
    const buckets = [...hourly(7, () => 5), { labels: {}, minute: 7 * DAY, k: 1, n: 1 }];
    expect(freezeReference(buckets, { from: 0, to: 7 * DAY + 1 }).tau).toBeCloseTo(0.1265, 3);
  });
});

const cells = [
  { labels: { intent: 'a', 'version.model': 'x', region: 'eu' }, k: 40, n: 1000 },
  { labels: { intent: 'a', 'version.model': 'y' }, k: 40, n: 1000 },
  { labels: { intent: 'b' }, k: 2, n: 2 },
  { labels: {}, k: 57, n: 398 },
];
const measure = { reference: { cells, days: 6, tau: 0.1, h2: 0 }, sliceKeys: ['intent'] };

describe('planSeries', () => {
  it('projects on the slice keys, and survives JSON', () => {
    const [plan] = planSeries([measure], { budget: 0.01, versionCap: 0 });
    expect(plan.reference.cells).toEqual([{ labels: { intent: 'a' }, k: 80, n: 2000 }, cells[2], cells[3]]);
    expect(JSON.parse(JSON.stringify(plan))).toEqual(plan);
  });

  it.each([
    ['raises a calm measure to the median', 6, [0.13, 0.18, 0.3], [0.18, 0.18, 0.3]],
    ['borrows no more than 0.2', 6, [0.13, 0.5, 0.5], [0.2, 0.5, 0.5]],
    ['borrows nothing from one noisy measure', 6, [0.13, 0.5], [0.13, 0.5]],
    ['borrows nothing after 28 days', 28, [0.1, 0.5, 0.5], [0.1, 0.5, 0.5]],
  ])('shares day noise: %s', (_, days, own, shared) => {
    const measures = own.map((tau) => ({ ...measure, reference: { ...measure.reference, days, tau } }));
    const plans = planSeries(measures, { budget: 0.01, versionCap: 0 });
    expect(plans.map(({ reference }) => reference.tau)).toEqual(shared);
  });

  it('spends exactly the budget', () => {
    const measures = [measure, { ...measure, floor: 0.9 }, { sliceKeys: [], floor: 0.9 }];
    expect(planSeries(measures, { budget: 0.08, versionCap: 5 }).map(({ shares }) => shares)).toEqual([
      { overall: 0.01, slice: 0.005, version: 0.002, floor: 0 },
      { overall: 0.01, slice: 0.005, version: 0.002, floor: 0.01 },
      { overall: 0, slice: 0, version: 0, floor: 0.01 },
    ]);
    expect(planSeries(measures, { budget: 0.08, versionCap: 0 })[0].shares).toMatchObject({ slice: 0.01, version: 0 });
  });

  it('takes a quarter of the loss rate as the least effect, unless told', () => {
    const plans = planSeries([measure, { ...measure, minEffect: 0.1 }, { sliceKeys: [] }], {
      budget: 0.01,
      versionCap: 0,
    });
    expect(plans.map(({ delta }) => delta)).toEqual([139 / 2400 / 4, 0.1, 0.0025]);
  });
});

describe('smallestDrop', () => {
  const drops = (spec) => smallestDrop(planSeries([spec], { budget: 0.001, versionCap: 0 })[0], () => 1);

  it('is where G meets its threshold after 30 days of votes', () => {
    const [{ drop }] = drops({ ...measure, sliceKeys: [] });
    const y = 139 / 2400;
    const live = 1 / (1 / 12_000 + (0.01 * y * (1 - y)) / 30);
    expect(gTest(y + drop, live, y, 1970.0401)).toBeCloseTo(Math.log(1 / 5e-4) + 1.04, 2);
  });

  it('is above the least effect, and absent where nothing could page', () => {
    const [overall, a, b] = drops({ ...measure, minEffect: 0.2 });
    expect(overall.drop).toBeGreaterThan(0.2);
    expect(a).toMatchObject({ slice: { intent: 'a' }, baseline: { k: 80, n: 2000 } });
    expect(b).toEqual({ slice: { intent: 'b' }, baseline: { k: 2, n: 2 } });
  });
});

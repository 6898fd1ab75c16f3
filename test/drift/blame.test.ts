import { expect, test } from 'vitest';
import { blame, judgeShift } from '../../src/drift/blame.ts';
import { DriftDetector } from '../../src/drift/detector.ts';
import { planSeries } from '../../src/drift/plan.ts';
import { freezeReference } from '../../src/drift/reference.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { signTest } from '../../src/stats/sign-test.ts';

test('the sign test is exact, however many pairs', () => {
  expect([signTest(6, 0), signTest(0, 0), signTest(0, 5)]).toEqual([
    expect.closeTo(1 / 64, 12),
    1,
    expect.closeTo(1, 12),
  ]);
  expect(signTest(8, 2)).toBeCloseTo(56 / 1024, 12);
  expect(signTest(5001, 5000)).toBeCloseTo(0.5, 6);
  expect(
    [
      { b: 6, c: 0 },
      { b: 5, c: 0 },
      { b: 0, c: 6 },
    ].map(judgeShift),
  ).toEqual(['stricter', undefined, 'more_lenient']);
});

/** A synthetic cliff from 95% to 80%, watched by the real engine until it pages, and then blamed with 100 anchors. */
function blameFor(mover, seed) {
  const random = seededRandom(seed);
  const labels = {};
  const [VOTES, STEP, SLIP] = [2400, 4, 0.01];
  // A record is bad if its quality is under a bar. Either the judge raises the bar, or the agent's quality falls.
  const fails = (quality, bar) => quality < bar !== random() < SLIP;
  const qualities = Array.from({ length: VOTES }, random);
  const verdicts = qualities.map((quality) => fails(quality, 0.041));
  const start = VOTES * STEP;
  const reference = freezeReference(
    verdicts.map((failed, at) => ({ minute: at * STEP, labels, k: Number(failed), n: 1 })),
    { from: 0, to: start },
  );
  const [plan] = planSeries([{ reference, sliceKeys: [] }], { budget: 0.001, versionCap: 0 });
  const detector = new DriftDetector({
    plan,
    rateOf: () => 1,
    start,
    cursor: start - 1,
    history: () => [],
    open: [],
    cleared: [],
  });

  for (let minute = start; minute < start + 43_200; minute += STEP) {
    detector.add({ minute, labels, k: Number(fails(random(), minute < start + 2880 ? 0.041 : 0.194)), n: 1 });
    const page = detector.step(minute).find(({ kind, level }) => kind === 'fired' && level === 'page');
    if (!page) continue;
    const again = qualities.slice(0, 100).map((quality) => fails(quality, mover === 'judge' ? 0.194 : 0.041));
    const count = (was) => again.filter((now, at) => verdicts[at] === was && now !== was).length;
    return blame(page.evidence, { m: 100, b: count(false), c: count(true) });
  }
  return 'missed';
}

test.each(['agent', 'judge'])('a cliff of the %s is blamed rightly at least 90% of the time', (mover) => {
  const causes = Array.from({ length: 300 }, (_none, seed) => blameFor(mover, seed + 1));
  const tally = Object.fromEntries(
    [...new Set(causes)].map((cause) => [cause, causes.filter((each) => each === cause).length]),
  );
  expect(tally[mover] / causes.length, JSON.stringify(tally)).toBeGreaterThanOrEqual(0.9);
});

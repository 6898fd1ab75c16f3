import { expect, test } from 'vitest';
import { regradeBaseline } from '../../src/baseline/approve.ts';
import { DAY, HOUR } from '../../src/domain/time.ts';
import { checkAnchors } from '../../src/pipeline/watch/anchors.ts';
import { scrape } from '../../src/server/metrics/scrape.ts';
import { judgedMonitor } from '../support/judged.ts';
import { traffic } from '../support/monitor.ts';

const numbered = (from, to, rude) =>
  traffic(from, to, { perDay: 100, rude }).map((record, at) => ({ ...record, output: `${record.output} ${at % 3}` }));
const strict = ({ graded }) => ({ pass: !/rude|1/.test(graded) });
const moves = (monitor) => monitor.status().judges[0].moves.map(({ how }) => how);

async function approved(rude = 0.05) {
  const judged = await judgedMonitor();
  await judged.monitor.send(numbered(0, 3, rude));
  await judged.monitor.approve(0, 3);
  return judged;
}

test('a page is blamed on the agent when the anchors stand', async () => {
  const { monitor } = await approved();
  await monitor.send(numbered(3, 4, 0.5));
  expect(monitor.status()).toMatchObject({
    alerts: [{ cause: 'agent', judge: { state: 'uncalibrated' } }],
    judges: [{ moves: [], anchors: { judged: 100 } }],
  });
});

test('a stricter judge pages too, is blamed, and is accepted by a regrade', async () => {
  const { monitor, mind } = await approved();
  mind.decide = strict;
  await monitor.send(numbered(3, 4, 0.05));
  expect(monitor.status().alerts).toMatchObject([{ cause: 'judge', state: 'open' }]);
  expect(monitor.status().reasons[0]).toContain('The judge has changed, by enough to explain this');
  expect(await scrape(monitor, { readUpTo: monitor.clock, lag: () => [] })).toContain(
    'judge_moved{service="test",grader="kind",how="stricter"} 1',
  );
  await regradeBaseline(monitor, { by: 'tester', reason: 'a new judge' });
  expect([monitor.series('kind').state, moves(monitor)]).toEqual(['ok', []]);
});

test('both are blamed when the judge explains only part', async () => {
  const { monitor, mind } = await approved();
  mind.decide = strict;
  await monitor.send(numbered(3, 4, 1));
  expect(monitor.status().alerts).toMatchObject([{ cause: 'both' }]);
});

test.each([0.2, 0])(
  'a judge that turns lenient is found on schedule, with %d of the baseline failing',
  async (rude) => {
    const { monitor, mind, judge } = await approved(rude);
    mind.decide = () => ({ pass: true });
    const calls = judge.requests.length;
    await checkAnchors(monitor, true);
    expect(judge.requests).toHaveLength(calls);
    monitor.time.now += DAY;
    await checkAnchors(monitor, true);
    expect(moves(monitor)).toEqual(['more_lenient']);
  },
);

test('anchors that cannot be judged clear nothing, and are tried again later', async () => {
  const { monitor, mind, judge } = await approved();
  mind.decide = strict;
  for (const [mode, found] of [
    ['down', []],
    ['up', ['stricter']],
    ['nonsense', ['stricter']],
  ]) {
    judge.mode = mode;
    monitor.time.now += DAY + HOUR;
    await checkAnchors(monitor, true);
    expect(moves(monitor)).toEqual(found);
  }
});

test('a change of the reported model is a move, even with the same verdicts', async () => {
  const { monitor, judge } = await approved();
  judge.model = 'scripted-judge-2';
  monitor.time.now += HOUR;
  await monitor.send(numbered(3, 3.1, 0));
  expect(moves(monitor)).toEqual(['model_changed']);
  await regradeBaseline(monitor, { by: 'tester', reason: 'a new model' });
  expect(moves(monitor)).toEqual([]);
});

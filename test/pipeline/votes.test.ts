import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { positionOf } from '../../src/domain/hash.ts';
import { MINUTE } from '../../src/domain/time.ts';
import { explain } from '../../src/report/explain.ts';
import { dayMinute, START, testMonitor, traffic } from '../support/monitor.ts';

function bucketsOf({ store, graders }) {
  const { id } = store.measures.find(store.instruments.find(graders[0]));
  const range = { from: dayMinute(0), to: dayMinute(10) };
  const sorted = (rows) =>
    rows.map((row) => JSON.stringify([row.minute, row.labels, row.k.toFixed(6), row.n.toFixed(6)])).sort();
  return { minutes: sorted(store.buckets.between(id, range)), sums: sorted(store.buckets.sum(id, range)) };
}

test('a conversation casts one vote, through the turn with the lowest hash that passed or failed', async () => {
  const graders = { polite: { type: 'forbidden', phrases: ['rude'], when: { graded: 'yes' } } };
  const monitor = testMonitor({ independent: false, graders });
  const ids = ['a', 'b', 'c', 'd', 'e'].sort((x, y) => positionOf(x) - positionOf(y));
  const turn = (request_id, at) => ({
    request_id,
    conversation_id: 'one',
    timestamp: START,
    output: at === 1 ? 'rude' : 'kind',
    slices: { graded: at === 0 ? 'no' : 'yes' },
  });
  for (const record of ids.map(turn).reverse()) await monitor.send([record]);
  expect(monitor.series()).toMatchObject({ live: { passes: 0, votes: 1 }, verdicts: { pass: 3, fail: 1, skip: 1 } });
  expect(ids.map((id) => explain(monitor, id).verdicts[0].votes)).toEqual([false, true, false, false, false]);
});

test('a record of no known conversation casts a fraction of a vote', async () => {
  const monitor = testMonitor({ independent: false });
  await monitor.send(
    traffic(0, 1, { perDay: 62, more: (at) => ({ conversation_id: at % 2 ? 'unknown' : undefined }) }),
  );
  expect(monitor.series().live.votes).toBe(2);
  expect(monitor.status().notices).toMatchObject([{ kind: 'unlinked_records' }]);
});

test('over 1,000 turns under one id raise a notice', async () => {
  const monitor = testMonitor({ independent: false });
  await monitor.send(traffic(0, 1, { perDay: 1001, more: () => ({ conversation_id: 'shared', timestamp: START }) }));
  expect(monitor.status().notices).toMatchObject([{ kind: 'crowded_conversation' }]);
});

test('shuffled and duplicated delivery gives the same buckets', async () => {
  const settings = { independent: false, slices: ['intent'] };
  const records = traffic(0, 3, {
    perDay: 30,
    rude: 0.3,
    more: (at) => ({
      conversation_id: at % 7 ? `c${at % 5}` : undefined,
      turn: at % 12,
      slices: { intent: `i${at % 3}` },
      timestamp: START + ((at * 37) % 4000) * MINUTE,
    }),
  });
  const inOrder = testMonitor(settings);
  await inOrder.send(records);
  const expected = bucketsOf(inOrder);
  expect(expected.minutes.length).toBeGreaterThan(20);

  const twice = [...records, ...records];
  await fc.assert(
    fc.property(
      fc.shuffledSubarray(twice, { minLength: twice.length }),
      fc.integer({ min: 5, max: 90 }),
      async (shuffled, size) => {
        const monitor = testMonitor(settings);
        for (let at = 0; at < shuffled.length; at += size) await monitor.send(shuffled.slice(at, at + size));
        expect(bucketsOf(monitor)).toEqual(expected);
        expect(monitor.status().series).toEqual(inOrder.status().series);
      },
    ),
    { seed: 3, numRuns: 10 },
  );
});

// The simulator keeps its votes and its queue in memory. These tests hold it to what the pipeline does in SQLite.
import { expect, it } from 'vitest';
import { ballots, conversations, watermarkOf } from '../../bench/drift/conversations.ts';
import { quietWorld, SHORT } from '../../bench/drift/scenarios.ts';
import { positionOf } from '../../src/domain/hash.ts';
import { isoOfMinute, MINUTE } from '../../src/domain/time.ts';
import { createAdmit } from '../../src/pipeline/admit/admit.ts';
import { commitVerdicts } from '../../src/pipeline/grade/commit.ts';
import { liveWatermark } from '../../src/pipeline/watch/watermark.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { dayMinute, deliveries, testMonitor } from '../support/monitor.ts';

/** The simulator's minute 0. It is a midnight, so that both sides cut a conversation's days in the same places. */
const ZERO = dayMinute(0);

const recordOf = ({ requestId, conversationId, minute, labels, losses }) => ({
  request_id: requestId,
  conversation_id: conversationId,
  timestamp: isoOfMinute(ZERO + minute),
  slices: { intent: labels.intent },
  input: 'Hello',
  output: losses ? 'A rude reply' : 'A kind reply',
});

/** Admits and grades each turn in the minute that the simulator gave it. Returns each minute's furthest watermark. */
async function runLive(monitor, turns, minutes) {
  const { store, runner, graders, time } = monitor;
  const admit = createAdmit(monitor, { source: 'live' });
  const watermark = liveWatermark(monitor, () => time.now);
  const marks = [];
  for (const now of minutes) {
    time.now = (ZERO + now) * MINUTE;
    const arriving = turns.filter(({ arrived }) => arrived === now);
    if (arriving.length > 0) await admit(deliveries(arriving.map(recordOf)));
    const due = new Set(turns.filter(({ graded }) => graded === now).map(({ requestId }) => requestId));
    for (const job of store.queue.peek('polite', 'first', time.now, turns.length)) {
      const record = store.interactions.byId(job.interactionId);
      if (!due.has(record.interaction.request_id)) continue;
      commitVerdicts(monitor, [{ record, jobs: [job], ...(await runner.grade(record.interaction, graders)) }]);
    }
    marks.push(Math.max(watermark(graders[0]) - ZERO, ...marks.slice(-1)));
  }
  return marks;
}

it('ends with the same standing votes as the pipeline, and has the same watermark in every minute', async () => {
  const world = { ...quietWorld(SHORT), graders: 1, lossRate: () => 0.3, perDay: 100, baselineDays: 0.5, liveDays: 1 };
  const turns = conversations(world, seededRandom(1), { meanTurns: 8, lateTurnOdds: () => 2 }).map((turn, at) => ({
    ...turn,
    requestId: `r${at}`,
    position: positionOf(`r${at}`),
  }));
  const first = Math.min(...turns.map(({ arrived }) => arrived));
  const last = Math.max(...turns.map(({ graded }) => graded));
  const minutes = Array.from({ length: last + 10 - first }, (_, at) => first + at);
  const watermark = watermarkOf(turns);
  const { votes, settled } = ballots(turns, watermark);
  // The traffic has the hard cases: a vote that is taken back, and a conversation that runs into its next day.
  expect(votes.some(({ weight }) => weight < 0)).toBe(true);
  expect(settled.length).toBeGreaterThan(new Set(turns.map(({ conversationId }) => conversationId)).size);

  const monitor = testMonitor({ independent: false, slices: ['intent'] });
  expect(await runLive(monitor, turns, minutes)).toEqual(minutes.map(watermark));

  const { instruments, measures, buckets } = monitor.store;
  const { id } = measures.find(instruments.find(monitor.graders[0]));
  const standing = buckets
    .between(id, { from: 0, to: ZERO + last + 1 })
    .flatMap(({ minute, labels, k, n }) =>
      Array.from({ length: n }, (_, at) => `${minute - ZERO} ${labels.intent} ${Number(at < k)}`),
    );
  expect(standing.sort()).toEqual(
    settled.map(({ minute, labels, losses }) => `${minute} ${labels.intent} ${losses}`).sort(),
  );
});

it('holds the watch five minutes behind an unfinished turn’s arrival, and behind a late one’s own minute', () => {
  const watermark = watermarkOf([
    { minute: 100, arrived: 100, graded: 120 },
    { minute: 105, arrived: 118, graded: 140 },
    { minute: 10, arrived: 150, graded: 160 },
  ]);
  // The third turn is older than what the watch has passed, so it can only stop it where it is.
  expect([119, 139, 140, 159, 160].map(watermark)).toEqual([95, 104, 135, 144, 155]);
});

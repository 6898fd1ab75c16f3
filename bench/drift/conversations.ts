import { TURN_BAND } from '../../dist/domain/labels.js';
import { MINUTE } from '../../dist/domain/time.js';
import { takesVote, votingDay } from '../../dist/drift/vote.js';
import { SETTLING, watermarkAt } from '../../dist/drift/watermark.js';
import { arrive, grading, LABELS, type Random, type Sample, type Vote, voteOf, type World } from './traffic.ts';

export interface Turn extends Sample {
  conversationId: string;
  /** Stands for the hash of the request id. */
  position: number;
  arrived: number;
  graded: number;
}

const BANDED = LABELS.map((labels) => ['1-7', '8+'].map((band) => ({ ...labels, [TURN_BAND]: band })));

/**
 * `world.perDay` conversations a day. Four turns in five repeat the verdicts of the turn before. One in twenty is
 * delivered up to three hours late. A turn with a failure is graded at once, and a clean one within 30 minutes.
 */
export function conversations(
  world: World,
  random: Random,
  { meanTurns, lateTurnOdds }: { meanTurns: number; lateTurnOdds: (minute: number) => number },
): Turn[] {
  const [grade, banded] = [grading(world, random), BANDED];
  const turns: Turn[] = [];
  arrive(world, random, (slice, minute) => {
    const conversationId = `c${turns.length}`;
    let losses = 0;
    for (let index = 1; index === 1 || random() > 1 / meanTurns; index++, minute += (random() * 4) | 0) {
      const isLate = index >= 8;
      if (index === 1 || index === 8 || random() < 0.2)
        losses = grade(slice, minute, isLate ? lateTurnOdds(minute) : 1);
      const arrived = minute + (random() < 0.05 ? (random() * 180) | 0 : 0);
      const graded = arrived + (losses ? 0 : (random() * 30) | 0);
      const labels = banded[slice]?.[Number(isLate)] ?? {};
      turns.push({ minute, slice, labels, losses, conversationId, position: random(), arrived, graded });
    }
  });
  return turns;
}

/**
 * For each minute of the clock, how far the watch has gone. As the queue does, it gives `watermarkAt` only the first to
 * arrive of the turns that await a verdict. A late turn can pull the watermark back, but a watch never goes back.
 */
export function watermarkOf(turns: readonly Turn[]): (now: number) => number {
  const queue = turns.toSorted((a, b) => a.arrived - b.arrived);
  const first = queue[0]?.arrived ?? 0;
  const marks: number[] = [];
  let [head, reached] = [0, Number.NEGATIVE_INFINITY];
  for (let now = first; head < queue.length; now++) {
    let oldest = queue[head];
    while (oldest && oldest.graded <= now) oldest = queue[++head];
    const unfinished =
      oldest && oldest.arrived <= now ? [{ arrivedAt: oldest.arrived * MINUTE, minute: oldest.minute }] : [];
    reached = Math.max(reached, watermarkAt(now * MINUTE, unfinished, SETTLING));
    marks.push(reached);
  }
  return (now) => marks[now - first] ?? watermarkAt(now * MINUTE, [], SETTLING);
}

/**
 * Keeps the votes as `VerdictWriter` does, but in memory, since SQLite is too slow for thousands of months. A displaced
 * vote that the watch has already met is taken back. `settled` holds the votes that stand in the end.
 */
export function ballots(
  turns: readonly Turn[],
  watermark: (now: number) => number,
): { votes: Vote[]; settled: Vote[] } {
  const voters = new Map<string, { position: number; vote: Vote }>();
  const votes: Vote[] = [];
  const [cast, dayOf, wins] = [voteOf, votingDay, takesVote];
  for (const turn of turns.toSorted((a, b) => a.graded - b.graded)) {
    const key = `${dayOf(turn.conversationId, turn.minute)} ${turn.conversationId}`;
    const voter = voters.get(key);
    if (!wins(turn, voter)) continue;
    const reached = watermark(turn.graded);
    if (voter && voter.vote.at > reached) voter.vote.weight = 0;
    else if (voter) votes.push(cast(voter.vote, reached, -1));
    const vote = cast(turn, Math.max(turn.minute, reached));
    votes.push(vote);
    voters.set(key, { position: turn.position, vote });
  }
  return {
    votes: votes.filter(({ weight }) => weight !== 0).sort((a, b) => a.at - b.at),
    settled: [...voters.values()].map(({ vote }) => vote).sort((a, b) => a.minute - b.minute),
  };
}

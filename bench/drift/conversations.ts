import { TURN_BAND } from '../../dist/domain/labels.js';
import { votingDay } from '../../dist/drift/vote.js';
import { arrive, grading, LABELS, type Random, type Sample, type Vote, voteOf, type World } from './traffic.ts';

export interface Turn extends Sample {
  /** Turns with one seat share one vote. */
  seat: number;
  /** Stands for the hash of the request id. */
  position: number;
  arrived: number;
  graded: number;
}

const SETTLING_MINUTES = 5;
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
  const [grade, banded, dayOf] = [grading(world, random), BANDED, votingDay];
  const turns: Turn[] = [];
  let seat = 0;
  arrive(world, random, (slice, minute) => {
    const id = `c${turns.length}`;
    let [day, losses] = [Number.NaN, 0];
    for (let index = 1; index === 1 || random() > 1 / meanTurns; index++, minute += (random() * 4) | 0) {
      const isLate = index >= 8;
      if (index === 1 || index === 8 || random() < 0.2)
        losses = grade(slice, minute, isLate ? lateTurnOdds(minute) : 1);
      const today = dayOf(id, minute);
      if (today !== day) seat++;
      day = today;
      const arrived = minute + (random() < 0.05 ? (random() * 180) | 0 : 0);
      const graded = arrived + (losses ? 0 : (random() * 30) | 0);
      const labels = banded[slice]?.[Number(isLate)] ?? {};
      turns.push({ minute, slice, labels, losses, seat, position: random(), arrived, graded });
    }
  });
  return turns;
}

/** For each minute of the clock, how far the watch may go: to the oldest turn that has arrived and is not graded. */
export function watermarkOf(turns: readonly Turn[]): (now: number) => number {
  const first = turns[0]?.minute ?? 0;
  const last = turns.reduce((latest, { graded }) => Math.max(latest, graded), first);
  const marks = new Int32Array(last + 1 - first).map((_, index) => first + index - SETTLING_MINUTES);
  for (const { arrived, graded } of turns) {
    for (let now = arrived; now < graded; now++) {
      marks[now - first] = Math.min(marks[now - first] ?? 0, arrived - SETTLING_MINUTES);
    }
  }
  return (now) => marks[now - first] ?? now;
}

/**
 * What the ballot box does in SQLite, which is too slow for thousands of months: the lowest position takes the seat,
 * and a vote that the watch has already met is taken back. `settled` holds the votes that stand in the end.
 */
export function ballots(
  turns: readonly Turn[],
  watermark: (now: number) => number,
): { votes: Vote[]; settled: Vote[] } {
  const seats = new Map<number, { position: number; vote: Vote }>();
  const votes: Vote[] = [];
  const cast = voteOf;
  for (const turn of turns.toSorted((a, b) => a.graded - b.graded)) {
    const holder = seats.get(turn.seat);
    if (holder && holder.position < turn.position) continue;
    const reached = watermark(turn.graded);
    if (holder && holder.vote.at > reached) holder.vote.weight = 0;
    else if (holder) votes.push(cast(holder.vote, reached, -1));
    const vote = cast(turn, Math.max(turn.minute, reached));
    votes.push(vote);
    seats.set(turn.seat, { position: turn.position, vote });
  }
  return {
    votes: votes.filter(({ weight }) => weight !== 0).sort((a, b) => a.at - b.at),
    settled: [...seats.values()].map(({ vote }) => vote).sort((a, b) => a.minute - b.minute),
  };
}

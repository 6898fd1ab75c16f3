import type { Range, UsualTraffic } from '../domain/baseline.ts';
import type { Bucket, Tally } from '../domain/series.ts';
import { DAY, HOUR } from '../domain/time.ts';
import { addTo, RESIDUE } from './tally.ts';

type Rhythm = Pick<UsualTraffic, 'hourly' | 'longestGapHours'>;

/** How many of the latest votes are looked at. After a silence it takes this many to be fresh again. */
export const LATEST_VOTES = 30;
/** A silence in which so many votes were due is no chance, and nor is a tenth of the usual volume. */
const MISSED_VOTES = 15;
const TRICKLE = 10;

/** The usual volume by the hour, from the buckets of a baseline's ranges. */
export function rhythmOf(buckets: readonly Bucket[], ranges: readonly Range[]): Rhythm {
  const votes = new Map<number, Tally>();
  for (const bucket of buckets) if (bucket.n >= RESIDUE) addTo(votes, Math.floor(bucket.minute / 60), bucket);
  const hours = [...votes.keys()].sort((a, b) => a - b);
  const [first = 0, last = 0] = [hours[0], hours.at(-1)];
  // A week of office hours runs from Monday to Friday, so its weekend is known only by the range.
  const [from, to] = [Math.max(first - 72, Math.floor((ranges[0]?.from ?? 0) / 60)), last + 72];
  const seen: number[] = [];
  for (let hour = from; hour <= to; hour++)
    if (ranges.some((range) => range.from < (hour + 1) * 60 && hour * 60 < range.to)) seen.push(hour);

  const cycle = seen.length >= 6 * 24 ? 7 * 24 : 24;
  const totals = Array.from({ length: cycle }, () => ({ votes: 0, hours: 0 }));
  let [gap, longestGapHours] = [0, 0];
  for (const hour of seen) {
    const total = totals[hour % cycle] as (typeof totals)[number];
    total.votes += votes.get(hour)?.n ?? 0;
    total.hours++;
    gap = votes.has(hour) ? 0 : gap + 1;
    longestGapHours = Math.max(longestGapHours, gap);
  }
  return {
    hourly: totals.map((total) => Math.round((100 * total.votes) / Math.max(1, total.hours)) / 100),
    longestGapHours,
  };
}

/** Each hour counts as the quietest of itself and its neighbours, so that a late start or summer time is no silence. */
function votesDue({ hourly }: Rhythm, from: number, to: number): number {
  const at = (hour: number): number => hourly[hour % hourly.length] ?? 0;
  let due = 0;
  for (let hour = Math.floor(Math.max(from, to - 14 * DAY) / HOUR); hour * HOUR < to; hour++) {
    const part = (Math.min(to, (hour + 1) * HOUR) - Math.max(from, hour * HOUR)) / HOUR;
    due += part * Math.min(at(hour - 1), at(hour), at(hour + 1));
  }
  return due;
}

/** If votes have stopped or dwindled: how many came since when. `arrivals` are the latest votes', newest first. */
export function shortfall(
  rhythm: Rhythm,
  arrivals: readonly number[],
  now: number,
): { since: number; votes: number } | undefined {
  const votes = arrivals.findIndex(
    (since, later) =>
      now - since >= HOUR &&
      (votesDue(rhythm, since, now) >= MISSED_VOTES + TRICKLE * later ||
        // Sparse traffic is due in no hour in particular.
        (later === 0 && now - since > 3 * (rhythm.longestGapHours + 1) * HOUR)),
  );
  return votes < 0 ? undefined : { since: arrivals[votes] as number, votes };
}

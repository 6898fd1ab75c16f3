import { isoOfMinute } from '../domain/time.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { VersionHour } from '../store/versions.ts';

export interface VersionChange {
  at: string;
  /** Such as `model`. */
  key: string;
  value: string;
  /** It was first seen, or seen again after a week; or it came to answer most of the traffic, as in a rollback. */
  change: 'appeared' | 'took_over';
  /** What answered most of the traffic before. */
  previous?: string;
}

const FORGOTTEN_HOURS = 7 * 24;
const LEADING_SHARE = 0.8;
/** Quiet hours are pooled until they hold this many records, so that an even split does not seem to change hands. */
const POOL = 30;

function* changesOf(key: string, rows: VersionHour[]): Generator<VersionChange> {
  const lastSeen = new Map<string, number>();
  let leader = rows[0]?.value;
  let pool: VersionHour[] = [];
  for (const [at, row] of rows.entries()) {
    const { hour, value, firstMinute } = row;
    if (hour !== rows[0]?.hour && hour - (lastSeen.get(value) ?? -Infinity) > FORGOTTEN_HOURS && value !== leader) {
      yield { at: isoOfMinute(firstMinute), key, value, change: 'appeared', previous: leader };
    }
    lastSeen.set(value, hour);
    pool.push(row);
    const recordsOf = (wanted?: string): number =>
      pool.reduce((sum, each) => sum + (each.value === (wanted ?? each.value) ? each.records : 0), 0);
    if (rows[at + 1]?.hour === hour || recordsOf() < POOL) continue;
    const leading = pool.find((each) => recordsOf(each.value) >= LEADING_SHARE * recordsOf());
    if (leading && leading.value !== leader && pool[0] !== rows[0]) {
      yield { at: isoOfMinute(leading.firstMinute), key, value: leading.value, change: 'took_over', previous: leader };
    }
    leader = leading?.value ?? leader;
    pool = [];
  }
}

/** Oldest first. They are read off hourly counts, so the order in which records arrived makes no difference. */
export function versionChanges({ store, config }: Monitor): VersionChange[] {
  const changes = config.versions.flatMap((key) => [...changesOf(key, store.versions.hours(key))]);
  // A release to all traffic at once appears and takes over in the same minute.
  const distinct = new Map(
    changes.toReversed().map((change) => [`${change.at} ${change.key} ${change.value}`, change]),
  );
  return [...distinct.values()].sort((a, b) => a.at.localeCompare(b.at) || a.key.localeCompare(b.key));
}

import type { Range } from '../domain/baseline.ts';
import { isVersionKey, type Labels } from '../domain/labels.ts';
import type { Database } from './database.ts';

/** How many sampled records each version answered, by the hour of event time. */
export class Versions {
  constructor(private readonly db: Database) {}

  count(labels: Labels, minute: number): void {
    for (const key in labels) {
      if (!isVersionKey(key)) continue;
      this.db.run(
        `INSERT INTO version_traffic VALUES (?, ?, ?, 1, ?)
         ON CONFLICT DO UPDATE SET records = records + 1, first_minute = min(first_minute, excluded.first_minute)`,
        Math.floor(minute / 60),
        key,
        labels[key],
        minute,
      );
    }
  }

  /** Records by key and value, in the hours that the range touches. */
  mix({ from, to }: Range): { key: string; value: string; records: number }[] {
    return this.db.all(
      'SELECT key, value, sum(records) AS records FROM version_traffic WHERE hour >= ? AND hour < ? GROUP BY key, value',
      Math.floor(from / 60),
      Math.ceil(to / 60),
    );
  }
}

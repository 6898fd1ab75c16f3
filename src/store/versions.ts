import type { Range } from '../domain/baseline.ts';
import { isVersionKey, type Labels, versionKey } from '../domain/labels.ts';
import type { Database } from './database.ts';

export interface VersionHour {
  hour: number;
  value: string;
  records: number;
  firstMinute: number;
}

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

  /** One version key's hours in order, each with its busiest value first. */
  hours(name: string): VersionHour[] {
    const sql = `SELECT hour, shown_label(key, value) AS value, sum(records) AS records, min(first_minute) AS firstMinute
      FROM version_traffic WHERE key = ? GROUP BY 1, 2 ORDER BY 1, 3 DESC`;
    return this.db.all(sql, versionKey(name));
  }

  /** Records by key and value, in the hours that the range touches. */
  mix({ from, to }: Range): { key: string; value: string; records: number }[] {
    return this.db.all(
      'SELECT key, shown_label(key, value) AS value, sum(records) AS records FROM version_traffic WHERE hour >= ? AND hour < ? GROUP BY 1, 2',
      Math.floor(from / 60),
      Math.ceil(to / 60),
    );
  }
}

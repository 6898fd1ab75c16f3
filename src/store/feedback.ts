import type { Metrics } from '../domain/interaction.ts';
import type { Database } from './database.ts';

/** Metrics that came apart from their record, perhaps before it. They are laid over the record whenever it is read. */
export class Feedback {
  constructor(private readonly db: Database) {}

  /** A later value of a metric replaces an earlier one. */
  merge(requestId: string, metrics: Metrics, at: number): void {
    this.db.run(
      'INSERT INTO feedback VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET metrics = json_patch(metrics, excluded.metrics)',
      ...[requestId, at, JSON.stringify(metrics)],
    );
  }
}

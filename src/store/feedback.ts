import type { Metrics } from '../domain/interaction.ts';
import type { Database } from './database.ts';
import type { Ids } from './ids.ts';

/** Metrics that came apart from their record, perhaps before it. They are laid over the record whenever it is read. */
export class Feedback {
  constructor(
    private readonly db: Database,
    private readonly ids: Ids,
  ) {}

  /**
   * A later value of a metric replaces an earlier one. Until its record has come, nothing says whether the id is
   * personal, so it waits under the hash.
   */
  merge(requestId: string, metrics: Metrics, at: number): void {
    const id = this.ids.stored('request_id', requestId) ?? this.ids.key.hash(requestId);
    this.refile(requestId, id);
    this.db.run(
      'INSERT INTO feedback VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET metrics = json_patch(metrics, excluded.metrics)',
      ...[id, at, JSON.stringify(metrics)],
    );
  }

  /** Puts what waits for a request under the id that it is stored with. False if nothing does. */
  refile(requestId: string, storedId: string): boolean {
    if (this.db.value('SELECT 1 FROM feedback LIMIT 1') === undefined) return false;
    const sql = 'UPDATE OR REPLACE feedback SET request_id = ? WHERE request_id IN (?, ?)';
    return this.db.run(sql, storedId, requestId, this.ids.key.hash(requestId)).changes > 0;
  }
}

import type { Database } from './database.ts';

/** A cookie is signed, and so good until it ends, unless it is listed here. */
export class EndedSessions {
  constructor(private readonly db: Database) {}

  add(id: string, until: number, now: number): void {
    this.db.write(() => {
      this.db.run('DELETE FROM ended_sessions WHERE until < ?', now);
      this.db.run('INSERT OR IGNORE INTO ended_sessions VALUES (?, ?)', id, until);
    });
  }

  has(id: string): boolean {
    return this.db.value('SELECT 1 FROM ended_sessions WHERE id = ?', id) !== undefined;
  }
}

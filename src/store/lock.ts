import Sqlite from 'better-sqlite3';
import { realFile } from './location.ts';

/** `owner` grades, watches and migrates; `serve` is the one server; `replay` is shared while files are being read. */
type Purpose = 'owner' | 'serve' | 'replay';

/** SQLite's own lock on an empty file beside the database. The system frees it when its process dies. */
export class ProcessLock {
  private connection?: Sqlite.Database;
  private readonly path: string;

  constructor(database: string, purpose: Purpose) {
    this.path = `${realFile(database)}-${purpose}`;
  }

  get held(): boolean {
    return this.connection !== undefined;
  }

  acquire(waitMs = 0): boolean {
    return this.take('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE', waitMs);
  }

  /** Many may share it. While any does, `acquire` fails. */
  share(waitMs: number): boolean {
    return this.take('BEGIN; SELECT 1 FROM sqlite_schema', waitMs);
  }

  isFree(): boolean {
    if (this.held || !this.acquire()) return false;
    this.release();
    return true;
  }

  release(): void {
    this.connection?.close();
    this.connection = undefined;
  }

  private take(sql: string, waitMs: number): boolean {
    if (this.held) return true;
    const connection = new Sqlite(this.path, { timeout: waitMs });
    try {
      this.connection = connection.exec(sql);
      return true;
    } catch (error) {
      connection.close();
      if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return false;
      throw error;
    }
  }
}

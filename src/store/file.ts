import { statfsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Database } from './database.ts';

/** The database as a file: its size, and what is left in it of deleted rows. None of this runs within a transaction. */
export class DatabaseFile {
  private readonly inode: number | undefined;

  constructor(private readonly db: Database) {
    this.inode = this.inodeAtPath();
  }

  /** Once the file is moved or deleted, SQLite still commits, to a WAL that nobody will read beside it. */
  isInPlace(): boolean {
    return this.inodeAtPath() === this.inode;
  }

  private inodeAtPath(): number | undefined {
    return statSync(this.db.path, { throwIfNoEntry: false })?.ino;
  }

  /** Bytes in pages that hold data. This alone may be asked within a transaction. */
  used(): number {
    return (
      this.db.value<number>(
        'SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size',
      ) ?? 0
    );
  }

  disk(): { free: number; total: number } {
    const { bavail, blocks, bsize } = statfsSync(dirname(this.db.path));
    return { free: bavail * bsize, total: blocks * bsize };
  }

  /** Hands some free pages back to the disk, once they are over a quarter of the file. True if it did. */
  shrink(pages: number): boolean {
    if (!this.db.value('SELECT freelist_count * 4 > page_count FROM pragma_page_count, pragma_freelist_count'))
      return false;
    this.db.connection.exec(`PRAGMA incremental_vacuum(${pages})`);
    return true;
  }

  /** Writes the whole file afresh. Other writers wait meanwhile. */
  rewrite(): void {
    const { connection, path } = this.db;
    // SQLite builds a whole copy first, by default in the temporary folder, which may be memory or another's disk.
    connection.pragma(`temp_store_directory = '${dirname(path).replaceAll("'", "''")}'`);
    try {
      connection.exec('VACUUM');
    } finally {
      connection.pragma(`temp_store_directory = ''`);
    }
  }

  /** Waits until everything committed so far is on the disk. The WAL is one file, synced whole by any synced commit. */
  sync(): void {
    this.db.write(() =>
      this.db.run(`INSERT INTO facts VALUES ('syncs', 1) ON CONFLICT DO UPDATE SET value = value + 1`),
    );
  }

  /** Old versions of pages stay in the WAL until it is cut. False if a reader or a writer would not let go. */
  emptyLog(): boolean {
    return this.db.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy === 0;
  }

  /** The same, if it can be done without waiting for anyone. */
  emptyLogIfFree(): void {
    const { connection } = this.db;
    const timeout = connection.pragma('busy_timeout', { simple: true });
    connection.pragma('busy_timeout = 0');
    try {
      this.emptyLog();
    } finally {
      connection.pragma(`busy_timeout = ${timeout}`);
    }
  }

  /** One consistent snapshot, which holds up no writer. The target must be new or empty. */
  copyTo(path: string): void {
    this.db.run('VACUUM INTO ?', path);
  }

  /** SQLite's first complaint, if it has one. */
  damage(): string | undefined {
    const verdict = this.db.value<string>('PRAGMA integrity_check(1)');
    return verdict === 'ok' ? undefined : verdict;
  }
}

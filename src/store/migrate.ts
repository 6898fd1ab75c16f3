import { readdirSync, readFileSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import { UsageError } from '../domain/errors.ts';
import { ProcessLock } from './lock.ts';

const MIGRATIONS = new URL('../../migrations/', import.meta.url);
/** "shev", in the file's header, so that another program's database is never written to. */
const APPLICATION_ID = 0x73686576;
const WAIT_FOR_OWNER_MS = 5000;

/** The format's version is the number of migrations applied. They all commit together, or none does. */
export function migrate(connection: Sqlite.Database, path: string): void {
  const files = readdirSync(MIGRATIONS).sort();
  const version = (): number => connection.pragma('user_version', { simple: true }) as number;
  const isForeign = connection.transaction(
    () =>
      connection.pragma('application_id', { simple: true }) !== APPLICATION_ID &&
      connection.prepare('SELECT 1 FROM sqlite_schema').get() !== undefined,
  );

  if (isForeign()) throw new UsageError(`${path}: this database is another program's. Set "database" to a new file.`);
  const found = version();
  if (found > files.length) {
    const cause = `its format is ${found}, and this release reads up to ${files.length}`;
    throw new UsageError(`${path}: a newer shadoweval wrote this database: ${cause}. Upgrade shadoweval.`);
  }
  if (found === files.length) return;

  const owner = new ProcessLock(path, 'owner');
  if (found > 0 && !owner.acquire(WAIT_FOR_OWNER_MS) && version() < files.length) {
    throw new UsageError(
      `${path}: the database needs a migration, but an older shadoweval is using it. Stop that one.`,
    );
  }
  try {
    connection
      .transaction(() => {
        for (const file of files.slice(version())) connection.exec(readFileSync(new URL(file, MIGRATIONS), 'utf8'));
        connection.pragma(`application_id = ${APPLICATION_ID}`);
        connection.pragma(`user_version = ${files.length}`);
      })
      .immediate();
  } finally {
    owner.release();
  }
}

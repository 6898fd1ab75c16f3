import { readFileSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import { UsageError } from '../domain/errors.ts';
import { IdKey } from '../mask/ids.ts';
import { ProcessLock } from './lock.ts';

const FOLDER = new URL('../../migrations/', import.meta.url);
/** The format's version is the number of these that a database has had. A released one is never edited. */
export const MIGRATIONS = [
  '001_intake.sql',
  '002_grading.sql',
  '003_drift.sql',
  '004_triage.sql',
  '005_judge.sql',
  '006_traces.sql',
  '007_erasure.sql',
  '008_verdict.sql',
  '009_privacy.sql',
];
/** "shev", in the file's header, so that another program's database is never written to. */
const APPLICATION_ID = 0x73686576;
const WAIT_FOR_OWNER_MS = 5000;

const versionOf = (connection: Sqlite.Database): number =>
  connection.pragma('user_version', { simple: true }) as number;

/** The format of a file that this release may write to, or 0 for an empty one. It changes nothing in the file. */
export function formatOf(connection: Sqlite.Database, path: string): number {
  const isForeign = connection.transaction(
    () =>
      connection.pragma('application_id', { simple: true }) !== APPLICATION_ID &&
      connection.prepare('SELECT 1 FROM sqlite_schema').get() !== undefined,
  );
  if (isForeign()) throw new UsageError(`${path}: this database is another program's. Set "database" to a new file.`);
  const found = versionOf(connection);
  if (found <= MIGRATIONS.length) return found;
  const cause = `its format is ${found}, and this release reads up to ${MIGRATIONS.length}`;
  throw new UsageError(`${path}: a newer shadoweval wrote this database: ${cause}. Upgrade shadoweval.`);
}

/** The migrations all commit together, or none does. */
export function migrate(connection: Sqlite.Database, path: string): void {
  const version = (): number => versionOf(connection);
  const found = version();
  if (found === MIGRATIONS.length) return;

  const owner = new ProcessLock(path, 'owner');
  if (found > 0 && !owner.acquire(WAIT_FOR_OWNER_MS) && version() < MIGRATIONS.length) {
    throw new UsageError(
      `${path}: the database needs a migration, but an older shadoweval is using it. Stop that one.`,
    );
  }
  const keys = new Map<string, IdKey>();
  connection.function('keyed_digest', (secret, id) =>
    keys.getOrInsertComputed(String(secret), (text) => new IdKey(text)).digest(String(id)),
  );
  try {
    connection
      .transaction(() => {
        for (const file of MIGRATIONS.slice(version())) connection.exec(readFileSync(new URL(file, FOLDER), 'utf8'));
        connection.pragma(`application_id = ${APPLICATION_ID}`);
        connection.pragma(`user_version = ${MIGRATIONS.length}`);
      })
      .immediate();
  } finally {
    owner.release();
  }
}

import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { IdKey } from '../mask/ids.ts';
import type { AuditEntry } from './audit.ts';
import type { Tombstone } from './erasure.ts';

/** The erasures made under one database's key, which a restore must not undo. It holds no id, and not the key. */
export interface Erasures {
  /** Tells keys apart. */
  keyMark: string;
  tombstones: Tombstone[];
  entries: AuditEntry[];
}

const journalOf = (database: string): string => `${database}-erasures`;

/** Every format since the first release has these tables. */
export function erasuresOf(connection: Sqlite.Database): Erasures {
  const rows = <Row>(sql: string): Row[] => connection.prepare(sql).all() as Row[];
  const [salt] = rows<{ value: string }>(`SELECT value FROM facts WHERE name = 'subject_salt'`);
  return {
    keyMark: new IdKey(String(salt?.value)).digest(''),
    tombstones: rows('SELECT kind, hash, at FROM tombstones'),
    entries: rows(`SELECT at, actor AS "by", act, subject, reason FROM audit WHERE act = 'erase'`),
  };
}

/** Undefined if it is absent or damaged. */
function readDatabase(path: string): Erasures[] | undefined {
  let connection: Sqlite.Database | undefined;
  try {
    connection = new Sqlite(path, { fileMustExist: true });
    return [erasuresOf(connection)];
  } catch {
    return undefined;
  } finally {
    connection?.close();
  }
}

function readJournal(database: string): Erasures[] | undefined {
  try {
    return JSON.parse(readFileSync(journalOf(database), 'utf8'));
  } catch {
    return undefined;
  }
}

/** The databases that `restore` has replaced. */
export function setAsideFiles(database: string): string[] {
  const [folder, name] = [dirname(database), basename(database)];
  const files = existsSync(folder) ? readdirSync(folder) : [];
  return files.filter((file) => file.startsWith(`${name}.before-`)).map((file) => join(folder, file));
}

/** Copies them to a file beside the database, since a restore is most needed when the database cannot be read. */
export function writeJournal(database: string, erasures: Erasures): void {
  const others = readJournal(database)?.filter(({ keyMark }) => keyMark !== erasures.keyMark) ?? [];
  const partial = `${journalOf(database)}.${process.pid}.partial`;
  writeFileSync(partial, JSON.stringify([...others, erasures]), { mode: 0o600, flush: true });
  renameSync(partial, journalOf(database));
}

/** All that is on record in a database's folder. Call it only while no process has the database open. */
export function erasureHistory(database: string): { history: Erasures[]; isComplete: boolean } {
  const [current, journal] = [readDatabase(database), readJournal(database)];
  const former = setAsideFiles(database).flatMap((file) => (/\.before-\d+$/.test(file) && readDatabase(file)) || []);
  return {
    history: [...former, ...(journal ?? []), ...(current ?? [])],
    isComplete: current !== undefined || journal !== undefined,
  };
}

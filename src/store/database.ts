import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { messageOf, UsageError } from '../domain/errors.ts';
import { realFile, requireOnlyName } from './location.ts';
import { formatOf, migrate } from './migrate.ts';

/** Ends a condition whose one parameter is a JSON list, so that a statement is prepared once for lists of any length. */
export const IN_LIST = 'IN (SELECT value FROM json_each(?))';

type Parameter = string | number | null | undefined;

export interface OpenOptions {
  /** By default it is refused: under a mistyped path, a new database would look like a quiet one. */
  ifMissing?: 'refuse' | 'create' | 'read as empty';
}

const BUSY_TIMEOUT_MS = 30_000;

/**
 * SQLite gives the WAL the mode of the database file, so making the file first keeps both private. A file that exists
 * is opened by SQLite alone: closing any other descriptor of it would drop every lock that this process holds on it.
 */
function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

function connect(path: string, { ifMissing = 'refuse' }: OpenOptions): Sqlite.Database {
  const missing = new UsageError(
    `${path}: there is no database here. Check "database" in the config, or make one with \`serve\` or \`replay\`.`,
  );
  // SQLite would empty the WAL for the new file, and with it records that were acknowledged.
  if (!existsSync(path) && existsSync(`${path}-wal`)) {
    throw new UsageError(
      `${path}: the database is gone, and its newest records are still in ${path}-wal. Put it back. To start afresh, delete that file too.`,
    );
  }
  if (ifMissing === 'create') createPrivately(path);
  const exists = existsSync(path);
  if (exists) requireOnlyName(path);
  else if (ifMissing === 'refuse') throw missing;
  const connection = new Sqlite(exists ? path : ':memory:', { timeout: BUSY_TIMEOUT_MS });
  try {
    if (formatOf(connection, path) === 0 && ifMissing === 'refuse') throw missing;
    configure(connection);
    migrate(connection, path);
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

function configure(connection: Sqlite.Database): void {
  // On a file that already has its journal mode, these are silently ignored.
  if (connection.pragma('page_count', { simple: true }) === 0) {
    // A page of 4 KB holds one record of 2 KB, and wastes the rest.
    connection.pragma('page_size = 8192');
    connection.pragma('auto_vacuum = INCREMENTAL');
  }
  connection.pragma('journal_mode = WAL');
  connection.pragma('synchronous = FULL');
  connection.pragma('secure_delete = ON');
  // Otherwise the WAL would stay as large as it ever was.
  connection.pragma(`journal_size_limit = ${64 * 2 ** 20}`);
}

/** One connection, with its statements prepared once. */
export class Database {
  readonly path: string;
  readonly connection: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement<Parameter[]>>();
  private readonly plucking = new Map<string, Sqlite.Statement<Parameter[]>>();
  private readonly transaction: Sqlite.Transaction<(work: () => unknown) => unknown>;
  private readonly beginListeners: (() => void)[] = [];
  private readonly rollbackListeners: (() => void)[] = [];

  constructor(path: string, options: OpenOptions) {
    this.path = realFile(path);
    try {
      this.connection = connect(this.path, options);
    } catch (error) {
      if (error instanceof UsageError) throw error;
      throw new UsageError(`${path}: cannot open the database: ${messageOf(error)}. Check "database" in the config.`);
    }
    this.transaction = this.connection.transaction((work) => {
      for (const listener of this.beginListeners) listener();
      return work();
    });
  }

  run(sql: string, ...parameters: Parameter[]): Sqlite.RunResult {
    return this.statement(sql).run(...parameters);
  }

  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.statement(sql).get(...parameters) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.statement(sql).all(...parameters) as Row[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...parameters: Parameter[]): Value | undefined {
    return (this.statement(sql, this.plucking).get(...parameters) as Value | null | undefined) ?? undefined;
  }

  /**
   * All or nothing, and on the disk when it returns. Never catch an error inside `work`: a full disk has
   * already rolled back, and later statements would then commit one by one.
   */
  write<T>(work: () => T): T {
    if (this.connection.inTransaction) return work();
    try {
      return this.transaction.immediate(work) as T;
    } catch (error) {
      for (const listener of this.rollbackListeners) listener();
      throw error;
    }
  }

  /** As `write`, without waiting for the disk. For work that a power cut would only cause to be done again. */
  writeUnsynced<T>(work: () => T): T {
    this.connection.exec('PRAGMA synchronous = NORMAL');
    try {
      return this.write(work);
    } finally {
      this.connection.exec('PRAGMA synchronous = FULL');
    }
  }

  /** Several queries on one snapshot. */
  read<T>(work: () => T): T {
    return this.connection.inTransaction ? work() : (this.transaction.deferred(work) as T);
  }

  /** A cache of rows may hold some that were never committed. */
  onRollback(forget: () => void): void {
    this.rollbackListeners.push(forget);
  }

  /** A cache of rows may hold some that another process has changed. */
  onBegin(check: () => void): void {
    this.beginListeners.push(check);
  }

  close(): void {
    this.connection.close();
  }

  private statement(sql: string, prepared = this.statements): Sqlite.Statement<Parameter[]> {
    let statement = prepared.get(sql);
    if (!statement) {
      statement = this.connection.prepare<Parameter[]>(sql);
      prepared.set(sql, prepared === this.plucking ? statement.pluck() : statement);
    }
    return statement;
  }
}

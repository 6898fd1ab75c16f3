import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import Sqlite from 'better-sqlite3';
import { UsageError } from '../domain/errors.ts';

const PROBE_MS = 200;
const PROBES = 3;

/** The file that a path leads to through symbolic links, whether or not that file exists yet. */
export function realFile(path: string): string {
  try {
    return realpathSync(path);
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    if (!isMissing || !lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
    return realFile(resolve(realpathSync(dirname(path)), readlinkSync(path)));
  }
}

/** Every open connection holds a shared lock on the file itself, whatever name it was opened by. */
function isOpenAnywhere(file: string): boolean {
  const probe = new Sqlite(file, { timeout: PROBE_MS, fileMustExist: true });
  try {
    probe.exec('PRAGMA locking_mode = EXCLUSIVE; SELECT 1 FROM sqlite_schema');
    return false;
  } catch (error) {
    return error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY';
  } finally {
    probe.close();
  }
}

/**
 * The WAL and our locks lie beside the file's name. Under a second name (a hard link, a mount of the file alone, a
 * rename while it is open) a process would see neither, and the two WALs would overwrite each other's pages.
 */
export function requireOnlyName(file: string): void {
  if (statSync(file).nlink > 1 && !existsSync(`${file}-owner`)) {
    throw new UsageError(
      `${file}: this file has a hard link, and may be known by another name. Use that name, or remove the link.`,
    );
  }
  // More than once, since a process that is opening or closing it by this name has the lock and no WAL for an instant.
  for (let probe = 0; probe < PROBES; probe++) if (existsSync(`${file}-wal`) || !isOpenAnywhere(file)) return;
  throw new UsageError(
    `${file}: another process, such as \`serve\`, is using this database under another name. Stop it, or use its path. In a container, mount the folder and not the file.`,
  );
}

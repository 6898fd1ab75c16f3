import {
  chmodSync,
  closeSync,
  copyFileSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname } from 'node:path';
import type { Counts } from '../domain/delivery.ts';
import { messageOf, Refusal, UsageError } from '../domain/errors.ts';
import { realFile, requireOnlyName } from './location.ts';
import { ProcessLock } from './lock.ts';
import { Store } from './store.ts';

export interface Copied {
  file: string;
  bytes: number;
  counts: Counts;
}

interface Steps {
  amend?: (copy: Store) => void;
  beforeRenaming?: () => void;
}

/** Fills a private file beside the target, and gives it the target's name only once it is checked and on the disk. */
function writeChecked(target: string, fill: (path: string) => void, { amend, beforeRenaming }: Steps = {}): Copied {
  const partial = `${target}.${process.pid}.partial`;
  try {
    mkdirSync(dirname(target), { recursive: true });
    closeSync(openSync(partial, 'w', 0o600));
    fill(partial);
    const copy = new Store(partial);
    let counts: Counts;
    try {
      const damage = copy.file.damage();
      if (damage) throw new Error(`the copy is damaged: ${damage}`);
      amend?.(copy);
      counts = copy.ledger.counts();
    } finally {
      copy.close();
    }
    const descriptor = openSync(partial, 'r+');
    fsyncSync(descriptor);
    closeSync(descriptor);
    beforeRenaming?.();
    renameSync(partial, target);
    return { file: target, bytes: statSync(target).size, counts };
  } finally {
    for (const suffix of ['', '-wal', '-shm', '-owner']) rmSync(partial + suffix, { force: true });
  }
}

/** Works while `serve` runs. Copying the file itself would not: the WAL holds part of the data. */
export function backUp(store: Store, target: string): Copied {
  if (existsSync(target)) throw new UsageError(`${target} already exists. Give the backup a new file's name.`);
  try {
    return writeChecked(target, (path) => store.file.copyTo(path));
  } catch (error) {
    throw new UsageError(`${target}: no backup was made: ${messageOf(error)}. Check the folder and its free space.`);
  }
}

/** Puts a backup in the database's place, once `amend` has changed the copy. What was there is kept under another name. */
export function putInPlace(
  backup: string,
  path: string,
  now: number,
  amend: (copy: Store, replaced: string) => void,
): Copied & { kept: string | null } {
  const database = realFile(path);
  if (!statSync(backup, { throwIfNoEntry: false })?.size)
    throw new UsageError(`${backup}: there is no backup here. Check the path.`);
  if (existsSync(database)) requireOnlyName(database);
  mkdirSync(dirname(database), { recursive: true });
  const locks = (['serve', 'owner', 'replay'] as const).map((purpose) => new ProcessLock(database, purpose));
  const kept = existsSync(database) ? `${database}.before-${now}` : null;
  const setAside = (): void => {
    for (const suffix of ['', '-wal', '-shm']) {
      if (kept && existsSync(database + suffix)) renameSync(database + suffix, kept + suffix);
      else rmSync(database + suffix, { force: true });
    }
  };
  const fill = (path: string): void => {
    copyFileSync(backup, path);
    chmodSync(path, 0o600);
  };
  try {
    if (!locks.every((lock) => lock.acquire()))
      throw new Refusal(`${database} is in use. Stop \`serve\` and any \`replay\` first.`);
    return {
      ...writeChecked(database, fill, { amend: (copy) => amend(copy, database), beforeRenaming: setAside }),
      kept,
    };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new UsageError(
      `${backup}: nothing was restored: ${messageOf(error).replace(/^.*\.partial: |\. (Check|Set) "database".*/g, '')}. Use another backup.`,
    );
  } finally {
    for (const lock of locks) lock.release();
  }
}

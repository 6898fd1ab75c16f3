import type { Command } from 'commander';
import { loadConfig } from '../../config/load.ts';
import { formatNumber, plural } from '../../domain/format.ts';
import { type ErasedAgain, restore as restoreBackup } from '../../pipeline/restore.ts';
import { backUp, type Copied } from '../../store/backup.ts';
import { command } from '../arguments.ts';
import { attributionOf, type Options, withMonitor } from '../context.ts';
import { page, show } from '../terminal.ts';
import { countsLine } from '../views/status.ts';

const described = ({ file, bytes, counts }: Copied): string =>
  `${file} (${formatNumber(bytes / 2 ** 20)} MB)\n${countsLine(counts)}`;

function backup(file: string, options: Options): Promise<void> {
  return withMonitor(options, ({ store }) =>
    show(options, backUp(store, file), (copied) => `Backed up and checked: ${described(copied)}`),
  );
}

function erasureNotes({ erasures, records, cases, not_applied, known }: ErasedAgain): string {
  return page(
    erasures + records + cases > 0 &&
      `Applied ${plural(erasures, 'erasure')} made since the backup, which removed ${plural(records, 'record')} and ${plural(cases, 'golden case')} again. The backup file still holds them.`,
    not_applied > 0 &&
      `NOT APPLIED: ${plural(not_applied, 'erasure was', 'erasures were')} made in another database, whose hashes do not fit this one. Run \`erase\` for those again.`,
    !known &&
      'No earlier database or list of erasures could be read here. Run again any `erase` made since the backup.',
  );
}

function restore(file: string, options: Options): void {
  show(
    options,
    restoreBackup(file, loadConfig(options.config).database, attributionOf({}).by, Date.now()),
    (restored) =>
      page(
        `Restored: ${described(restored)}`,
        erasureNotes(restored.erased_again),
        restored.kept && `The database that was there is now ${restored.kept}. Delete it when you are sure.`,
      ),
  );
}

export function define(program: Command): void {
  command(program, 'backup <file>', 'copy the database, also while serving', backup);
  command(program, 'restore <file>', "put a backup in the database's place", restore);
}

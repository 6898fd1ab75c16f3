import type { Command } from 'commander';
import { loadConfig } from '../../config/load.ts';
import { formatNumber } from '../../domain/format.ts';
import { backUp, type Copied, restore as restoreBackup } from '../../store/backup.ts';
import { command } from '../arguments.ts';
import { type Options, withMonitor } from '../context.ts';
import { page, show } from '../terminal.ts';
import { countsLine } from '../views/status.ts';

const described = ({ file, bytes, counts }: Copied): string =>
  `${file} (${formatNumber(bytes / 2 ** 20)} MB)\n${countsLine(counts)}`;

function backup(file: string, options: Options): Promise<void> {
  return withMonitor(options, ({ store }) =>
    show(options, backUp(store, file), (copied) => `Backed up and checked: ${described(copied)}`),
  );
}

function restore(file: string, options: Options): void {
  show(options, restoreBackup(file, loadConfig(options.config).database, Date.now()), (restored) =>
    page(
      `Restored: ${described(restored)}`,
      restored.kept && `The database that was there is now ${restored.kept}. Delete it when you are sure.`,
    ),
  );
}

export function define(program: Command): void {
  command(program, 'backup <file>', 'copy the database, also while serving', backup);
  command(program, 'restore <file>', "put a backup in the database's place", restore);
}

import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { statusOf } from '../../report/status.ts';
import { command } from '../arguments.ts';
import { type Options, withMonitor } from '../context.ts';
import { show } from '../terminal.ts';
import { statusPage } from '../views/status.ts';

function status(options: Options & { all?: boolean }): Promise<void> {
  return withMonitor(
    options,
    (monitor) => {
      const { path } = monitor.store;
      if (!existsSync(path))
        console.error(`${path}: there is no database here yet. If there should be, check "database" in the config.`);
      show(options, statusOf(monitor), (report) => statusPage(report, options.all));
    },
    { ifMissing: 'read as empty' },
  );
}

export function define(program: Command): void {
  command(program, 'status', 'show the counts, series and alerts', status).option(
    '--all',
    'list every slice, however many',
  );
}

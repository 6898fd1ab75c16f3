import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { statusOf } from '../../report/status.ts';
import { command } from '../arguments.ts';
import { type Options, withMonitor } from '../context.ts';
import { show } from '../terminal.ts';
import { statusPage } from '../views/status.ts';

function status(options: Options & { all?: boolean; check?: boolean }): Promise<void> {
  return withMonitor(
    options,
    (monitor) => {
      const { path } = monitor.store;
      if (!existsSync(path))
        console.error(`${path}: there is no database here yet. If there should be, check "database" in the config.`);
      const report = statusOf(monitor);
      show(options, report, () => statusPage(report, options.all));
      if (options.check && report.verdict !== 'ok') process.exitCode = 1;
    },
    { ifMissing: 'read as empty' },
  );
}

export function define(program: Command): void {
  command(program, 'status', 'show the verdict, with the counts, series and alerts', status)
    .option('--check', 'exit 1 unless the verdict is ok')
    .option('--all', 'list every slice, however many');
}

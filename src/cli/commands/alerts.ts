import type { Command } from 'commander';
import type { Attribution } from '../../domain/baseline.ts';
import { resetAlert } from '../../pipeline/watch/reset-alert.ts';
import { alertNamed, alertReport } from '../../report/alert.ts';
import { summarizeAlert } from '../../report/alert-summary.ts';
import { statusOf } from '../../report/status.ts';
import { command, offerAttributionOptions } from '../arguments.ts';
import { attributionOf, type Options, withMonitor } from '../context.ts';
import { show } from '../terminal.ts';
import { alertPage } from '../views/alert.ts';
import { alertTable } from '../views/status.ts';

function list(options: Options): Promise<void> {
  return withMonitor(options, (monitor) =>
    show(options, statusOf(monitor).alerts, (alerts) =>
      alerts.length > 0 ? alertTable(alerts) : 'Nothing has paged. `status` says what is watched.',
    ),
  );
}

function display(id: string, options: Options): Promise<void> {
  return withMonitor(options, (monitor) => show(options, alertReport(monitor, id), alertPage));
}

function reset(id: string, options: Options & Partial<Attribution>): Promise<void> {
  return withMonitor(options, (monitor) => {
    resetAlert(monitor, alertNamed(monitor.store, id), attributionOf(options));
    show(
      options,
      summarizeAlert(monitor, alertNamed(monitor.store, id)),
      () => `Alert ${id} is reset. It pages again if the drop goes on.`,
    );
  });
}

export function define(program: Command): void {
  const alerts = program.command('alerts').description('look into pages');
  command(alerts, 'list', 'list the pages, open and closed', list);
  command(alerts, 'show <id>', 'show how bad it is, since when, where, what changed, and examples', display);
  offerAttributionOptions(command(alerts, 'reset <id>', 'close an alert by hand', reset));
}

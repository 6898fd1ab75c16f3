import { resetAlert } from '../../baseline/reset.ts';
import type { Signature } from '../../domain/baseline.ts';
import { alertNamed, alertReport } from '../../report/alert.ts';
import { summarizeAlert } from '../../report/alert-summary.ts';
import { statusOf } from '../../report/status.ts';
import { type Options, signatureOf, withMonitor } from '../context.ts';
import { show } from '../terminal.ts';
import { alertPage } from '../views/alert.ts';
import { alertTable } from '../views/status.ts';

export function list(options: Options): Promise<void> {
  return withMonitor(options, (monitor) =>
    show(options, statusOf(monitor).alerts, (alerts) =>
      alerts.length > 0 ? alertTable(alerts) : 'Nothing has paged. `status` says what is watched.',
    ),
  );
}

export function display(id: string, options: Options): Promise<void> {
  return withMonitor(options, (monitor) => show(options, alertReport(monitor, id), alertPage));
}

export function reset(id: string, options: Options & Partial<Signature>): Promise<void> {
  return withMonitor(options, (monitor) => {
    resetAlert(monitor, alertNamed(monitor, id), signatureOf(options));
    show(
      options,
      summarizeAlert(monitor, alertNamed(monitor, id)),
      () => `Alert ${id} is reset. It pages again if the drop goes on.`,
    );
  });
}

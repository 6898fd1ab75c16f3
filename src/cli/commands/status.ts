import { statusOf } from '../../report/status.ts';
import { type Options, withMonitor } from '../context.ts';
import { show } from '../terminal.ts';
import { statusPage } from '../views/status.ts';

export function status(options: Options & { all?: boolean }): Promise<void> {
  return withMonitor(options, (monitor) =>
    show(options, statusOf(monitor), (report) => statusPage(report, options.all)),
  );
}

import { moment } from '../../domain/format.ts';
import { auditLog } from '../../report/audit.ts';
import { type Options, withMonitor } from '../context.ts';
import { show, table } from '../terminal.ts';

export function list(options: Options & { limit: number }): Promise<void> {
  return withMonitor(options, (monitor) =>
    show(options, auditLog(monitor, options.limit), (entries) =>
      entries.length === 0
        ? 'The audit log is empty.'
        : table(
            ['TIME (UTC)', 'BY', 'ACT', 'ON', 'REASON'],
            entries.map(({ at, by, act, subject, reason }) => [moment(at), by, act, subject, reason]),
          ),
    ),
  );
}

import type { Command } from 'commander';
import { formatTime } from '../../domain/format.ts';
import { auditLog } from '../../monitor/audit.ts';
import { command, wholeNumber } from '../arguments.ts';
import { type Options, withMonitor } from '../context.ts';
import { show, table } from '../terminal.ts';

function list(options: Options & { limit: number }): Promise<void> {
  return withMonitor(options, (monitor) =>
    show(options, auditLog(monitor.store, options.limit), (entries) =>
      entries.length === 0
        ? 'The audit log is empty.'
        : table(
            ['TIME (UTC)', 'BY', 'ACT', 'ON', 'REASON'],
            entries.map(({ at, by, act, subject, reason }) => [formatTime(at), by, act, subject, reason]),
          ),
    ),
  );
}

export function define(program: Command): void {
  const audit = program.command('audit').description('see who did what');
  command(audit, 'list', 'list approvals, resets and decisions, newest first', list).option(
    '--limit <count>',
    'at most so many',
    wholeNumber,
    100,
  );
}

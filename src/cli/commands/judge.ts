import type { Command } from 'commander';
import { calibrateJudge } from '../../calibration/calibrate.ts';
import { UsageError } from '../../domain/errors.ts';
import { formatNumber, plural } from '../../domain/format.ts';
import { requireReadable } from '../../domain/text.ts';
import { readDeliveries } from '../../sources/files/read.ts';
import { command, wholeNumber } from '../arguments.ts';
import { attributionOf, type Options, withMonitor } from '../context.ts';
import { withProgress } from '../progress.ts';
import { printable, show } from '../terminal.ts';
import { calibratedPage } from '../views/calibration.ts';

const REJECTIONS_SHOWN = 10;

function calibrate(
  argument: string | undefined,
  options: Options & { labels?: string; grader?: string; repeat: number; by?: string },
): Promise<void> {
  if (argument && options.labels) throw new UsageError('Give the labels file once: as an argument, or with --labels.');
  const file = argument ?? options.labels;
  if (file !== undefined) requireReadable(file);
  return withMonitor(
    options,
    async (monitor) => {
      const labels = file === undefined ? undefined : readDeliveries(file, { maxBytes: monitor.config.limits.record });
      const calls = (): number => Object.values(monitor.store.ledger.byLabel('judge_calls')).reduce((a, b) => a + b, 0);
      const callsBefore = calls();
      const result = await withProgress(
        () => `Calibrating: ${plural(calls() - callsBefore, 'judge call')} so far`,
        () => calibrateJudge(monitor, { ...options, labels, by: attributionOf(options).by }),
      );
      const { rejected, calibrations } = result;
      for (const { place, error } of rejected.slice(0, REJECTIONS_SHOWN))
        console.error(printable(`${file} ${place}: ${error}`));
      if (rejected.length > REJECTIONS_SHOWN)
        console.error(`… and ${formatNumber(rejected.length - REJECTIONS_SHOWN)} more invalid rows.`);
      if (calibrations.length === 0) {
        throw new UsageError(
          `${file}: no usable label was found${options.grader ? ` for ${options.grader}` : ''}. Give item,judge,human, or request_id,human, or whole records with a human label.`,
        );
      }
      show(options, result, calibratedPage);
    },
    { ifMissing: file === undefined ? 'refuse' : 'create' },
  );
}

export function define(program: Command): void {
  const judge = program.command('judge').description('measure the judge');
  command(
    judge,
    'calibrate [file]',
    "compare the judge's verdicts with people's labels, from triage or from a file",
    calibrate,
  )
    .option('--labels <file>', 'the same as [file]')
    .option('--grader <name>', 'the judge grader that the labels are about')
    .option(
      '--repeat <count>',
      'judge at most so many records again, and as many without their reference',
      wholeNumber,
      20,
    )
    .option('--by <name>', 'who is doing this; by default, your account');
}

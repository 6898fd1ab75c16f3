import { UsageError } from '../../domain/errors.ts';
import { count, counted } from '../../domain/format.ts';
import { readDeliveries } from '../../files/read.ts';
import { requireReadable } from '../../files/text.ts';
import { calibrateJudge } from '../../review/calibration/calibrate.ts';
import { type Options, signatureOf, withMonitor } from '../context.ts';
import { withProgress } from '../progress.ts';
import { printable, show } from '../terminal.ts';
import { calibratedPage } from '../views/calibration.ts';

const REJECTIONS_SHOWN = 10;

export function calibrate(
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
        () => `Calibrating: ${counted(calls() - callsBefore, 'judge call')} so far`,
        () => calibrateJudge(monitor, { ...options, labels, by: signatureOf(options).by }),
      );
      const { rejected, calibrations } = result;
      for (const { place, error } of rejected.slice(0, REJECTIONS_SHOWN))
        console.error(printable(`${file} ${place}: ${error}`));
      if (rejected.length > REJECTIONS_SHOWN)
        console.error(`… and ${count(rejected.length - REJECTIONS_SHOWN)} more invalid rows.`);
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

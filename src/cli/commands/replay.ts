import type { Command } from 'commander';
import { carryOverBaseline } from '../../baseline/upgrade.ts';
import type { Delivery, Rejection } from '../../domain/delivery.ts';
import { UsageError } from '../../domain/errors.ts';
import { formatNumber, percent, plural } from '../../domain/format.ts';
import { requireReadable } from '../../domain/text.ts';
import { type Replayed, replay as replayBatches } from '../../pipeline/replay.ts';
import { statusOf } from '../../report/status.ts';
import { readDeliveries } from '../../sources/files/read.ts';
import { command } from '../arguments.ts';
import { type Options, withMonitor } from '../context.ts';
import { clearProgress, withProgress } from '../progress.ts';
import { page, printable, show } from '../terminal.ts';
import { statusPage } from '../views/status.ts';

const REJECTIONS_SHOWN = 50;

function summary({ received, stored, sampled_out, duplicate, invalid, behind_cursor, unwatched }: Replayed): string {
  const fates = `${formatNumber(stored)} graded, ${formatNumber(sampled_out)} sampled out, ${formatNumber(duplicate)} duplicate, ${formatNumber(invalid)} invalid`;
  return [
    `Read ${plural(received, 'record')}: ${fates}.`,
    behind_cursor > 0 &&
      `${plural(behind_cursor, 'record')} came after newer ones, so their minutes were tested again.`,
    unwatched > 0 &&
      `${plural(unwatched, 'record is', 'records are')} dated before the baseline's end, or far ahead of all the rest, and not watched. If that is not meant, check the timestamps.`,
  ]
    .filter(Boolean)
    .join('\n');
}

function replay(files: string[], options: Options): Promise<void> {
  files.forEach(requireReadable);
  return withMonitor(
    options,
    async (monitor) => {
      let file = '';
      let reading: string | undefined;
      async function* batches(): AsyncIterable<Delivery[]> {
        for (const path of files) {
          file = path === '-' ? 'standard input' : path;
          const onProgress = (read: number, total?: number): void => {
            reading = `Reading ${file}: ${total ? percent(read / total) : `${formatNumber(read / 2 ** 20)} MB`}`;
          };
          yield* readDeliveries(path, { maxBytes: monitor.config.limits.record, undecoded: true, onProgress });
        }
        reading = undefined;
      }

      const rejected: { file: string; place: string; error: string }[] = [];
      const onRejection = ({ place, error }: Rejection): void => {
        if (rejected.length === REJECTIONS_SHOWN) return;
        rejected.push({ file, place, error });
        clearProgress();
        console.error(printable(`${file} ${place}: ${error}`));
      };
      await withProgress(
        () => 'Measuring the baseline again after the upgrade',
        () => carryOverBaseline(monitor),
      );
      const replayed = await withProgress(
        () => reading ?? `Grading and watching: ${plural(monitor.store.ledger.total('pending'), 'record')} to go`,
        () => replayBatches(monitor, batches(), onRejection),
      );
      if (replayed.invalid > rejected.length)
        console.error(`… and ${formatNumber(replayed.invalid - rejected.length)} more invalid records.`);
      if (replayed.invalid === replayed.received) {
        throw new UsageError(
          `${files.join(', ')}: no valid record was found, so nothing was graded. A record needs request_id and output.`,
        );
      }
      const status = statusOf(monitor);
      show(options, { replayed: { ...replayed, rejected }, ...status }, () =>
        page(summary(replayed), statusPage(status)),
      );
    },
    { ifMissing: 'create' },
  );
}

export function define(program: Command): void {
  command(
    program,
    'replay <files...>',
    'send JSON Lines, JSON or CSV (.gz too, - for stdin) through the pipeline',
    replay,
  );
}

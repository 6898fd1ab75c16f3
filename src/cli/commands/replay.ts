import type { Command } from 'commander';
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

function summary({ received, stored, sampled_out, duplicate, invalid, behind_cursor }: Replayed): string {
  const fates = `${formatNumber(stored)} graded, ${formatNumber(sampled_out)} sampled out, ${formatNumber(duplicate)} duplicate, ${formatNumber(invalid)} invalid`;
  const late = `${plural(behind_cursor, 'record lies', 'records lie')} behind the watch's cursor, in minutes that are not tested again.`;
  const remedy = 'They count in later windows. To watch them in order, run `baseline activate` on the active baseline.';
  return `Read ${plural(received, 'record')}: ${fates}.${behind_cursor > 0 ? `\n${late} ${remedy}` : ''}`;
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

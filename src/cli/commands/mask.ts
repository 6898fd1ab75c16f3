import type { Command } from 'commander';
import { loadConfig } from '../../config/load.ts';
import { UsageError } from '../../domain/errors.ts';
import { createMasker } from '../../mask/masker.ts';
import { readerFor } from '../../monitor/toolkit.ts';
import { readDeliveries } from '../../sources/files/read.ts';
import { command, wholeNumber } from '../arguments.ts';
import type { Options } from '../context.ts';
import { printable, show } from '../terminal.ts';
import { changesIn, type Preview, previewPage } from '../views/mask-preview.ts';

const REJECTIONS_SHOWN = 10;

async function preview(file: string, options: Options & { limit: number }): Promise<void> {
  const config = loadConfig(options.config);
  const maxBytes = config.limits.record;
  const reader = readerFor(config, createMasker(config.mask));
  const totals = { read: 0, changed: 0, invalid: 0 };
  const kinds = new Map<string, number>();
  const records: Preview['records'] = [];

  for await (const batch of readDeliveries(file, { maxBytes })) {
    for (const delivery of batch) {
      totals.read++;
      const parsed = reader.read(delivery, Date.now());
      if ('invalid' in parsed) {
        if (totals.invalid++ < REJECTIONS_SHOWN) console.error(printable(`${file} ${delivery.place}: ${parsed.error}`));
        continue;
      }
      const { masked, found } = parsed.mask();
      if (Object.keys(found).length === 0) continue;
      for (const [kind, values] of Object.entries(found)) kinds.set(kind, (kinds.get(kind) ?? 0) + values);
      if (totals.changed++ < options.limit)
        records.push({ place: delivery.place, found, changes: changesIn(parsed.unmasked, masked) });
    }
  }
  if (totals.invalid === totals.read) {
    throw new UsageError(
      `${file}: no valid record was found, so nothing was tried. A record needs request_id and output.`,
    );
  }
  show(
    options,
    { ...totals, found: Object.fromEntries([...kinds].sort(([, a], [, b]) => b - a)), records },
    previewPage,
  );
}

export function define(program: Command): void {
  const mask = program.command('mask').description('try the masker');
  command(mask, 'preview <file>', 'show what would be masked in each record; nothing is stored', preview).option(
    '--limit <count>',
    'show at most so many records; all are counted',
    wholeNumber,
    20,
  );
}

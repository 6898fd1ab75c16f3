import { loadConfig } from '../../config/load.ts';
import type { Signature } from '../../domain/baseline.ts';
import { UsageError } from '../../domain/errors.ts';
import { count, counted } from '../../domain/format.ts';
import type { IdKind } from '../../store/erasure.ts';
import { backUp, type Copied, restore as restoreBackup } from '../../upkeep/backup.ts';
import { type Erased, erase as eraseIds } from '../../upkeep/erase.ts';
import { type Options, signatureOf, withMonitor } from '../context.ts';
import { bullets, page, section, show } from '../terminal.ts';
import { countsLine } from '../views/status.ts';

function erasedPage({ records, cases, exported, partial_conversations, rewritten, log_emptied }: Erased): string {
  return page(
    records + cases.length === 0 && 'Nothing with that id is stored: it was not sampled, has expired, or is mistyped.',
    `Erased ${counted(records, 'record')} and ${counted(cases.length, 'golden case')}. A redelivery will not be stored.`,
    section("Remove these yourself, and from your repository's history", exported, bullets),
    section(
      'Other turns of these conversations may quote what was erased. Use --conversation',
      partial_conversations,
      bullets,
    ),
    !rewritten &&
      'The database is large, so it was not rewritten, and a page may keep a scrap of a row. In a quiet hour, run this again with --rewrite.',
    !log_emptied && 'NOT FINISHED: another process kept the WAL busy, and it may still hold the text. Run this again.',
  );
}

export function erase(
  requestIds: string[],
  options: Options & Partial<Signature & Record<IdKind, string[]>> & { rewrite?: boolean },
): Promise<void> {
  const { request = [], conversation = [], subject = [] } = options;
  const wanted = { request: [...requestIds, ...request], conversation, subject };
  if (Object.values(wanted).flat().length === 0)
    throw new UsageError('Say what to erase, with --request, --conversation or --subject.');
  return withMonitor(options, (monitor) => {
    const erased = eraseIds(monitor, wanted, signatureOf(options), options.rewrite ?? false);
    show(options, erased, erasedPage);
    if (!erased.log_emptied) process.exitCode = 1;
  });
}

const described = ({ file, bytes, counts }: Copied): string =>
  `${file} (${count(bytes / 2 ** 20)} MB)\n${countsLine(counts)}`;

export function backup(file: string, options: Options): Promise<void> {
  return withMonitor(options, ({ store }) =>
    show(options, backUp(store, file), (copied) => `Backed up and checked: ${described(copied)}`),
  );
}

export function restore(file: string, options: Options): void {
  show(options, restoreBackup(file, loadConfig(options.config).database, Date.now()), (restored) =>
    page(
      `Restored: ${described(restored)}`,
      restored.kept && `The database that was there is now ${restored.kept}. Delete it when you are sure.`,
    ),
  );
}

import type { Command } from 'commander';
import type { Attribution } from '../../domain/baseline.ts';
import { UsageError } from '../../domain/errors.ts';
import { plural } from '../../domain/format.ts';
import { type Erased, erase as eraseIds } from '../../pipeline/erase.ts';
import type { IdKind } from '../../store/erasure.ts';
import { collect, command, offerAttributionOptions } from '../arguments.ts';
import { attributionOf, type Options, withMonitor } from '../context.ts';
import { bullets, page, section, show } from '../terminal.ts';

function erasedPage({ records, cases, exported, partial_conversations, rewritten, log_emptied }: Erased): string {
  return page(
    records + cases.length === 0 && 'Nothing with that id is stored: it was not sampled, has expired, or is mistyped.',
    `Erased ${plural(records, 'record')} and ${plural(cases.length, 'golden case')}. A redelivery will not be stored.`,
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

function erase(
  requestIds: string[],
  options: Options & Partial<Attribution & Record<IdKind, string[]>> & { rewrite?: boolean },
): Promise<void> {
  const { request = [], conversation = [], subject = [] } = options;
  const wanted = { request: [...requestIds, ...request], conversation, subject };
  if (Object.values(wanted).flat().length === 0)
    throw new UsageError('Say what to erase, with --request, --conversation or --subject.');
  return withMonitor(options, (monitor) => {
    const erased = eraseIds(monitor, wanted, attributionOf(options), options.rewrite ?? false);
    show(options, erased, erasedPage);
    if (!erased.log_emptied) process.exitCode = 1;
  });
}

export function define(program: Command): void {
  offerAttributionOptions(
    command(program, 'erase [request-ids...]', 'remove every copy of some requests, for good', erase),
  )
    .option('--request <id>', 'one request; may be repeated, like the next two', collect)
    .option('--conversation <id>', 'every turn of a conversation', collect)
    .option('--subject <id>', 'everything of one person, by the subject_id that was sent', collect)
    .option('--rewrite', 'write even a large database afresh, which holds up ingest meanwhile');
}

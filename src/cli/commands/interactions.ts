import type { Command } from 'commander';
import { createYield } from '../../domain/async.ts';
import { formatNumber } from '../../domain/format.ts';
import { didYouMean } from '../../domain/spelling.ts';
import { type FilterText, readFilter } from '../../report/filter.ts';
import { findInteractions, type SearchPage } from '../../report/interactions.ts';
import { collect, command, wholeNumber } from '../arguments.ts';
import { type Options, withMonitor } from '../context.ts';
import { withProgress } from '../progress.ts';
import { page, printable, show } from '../terminal.ts';
import { interactionTable } from '../views/interaction.ts';

function list(options: Options & FilterText & { limit: number }): Promise<void> {
  return withMonitor(options, async (monitor) => {
    const filter = readFilter(options, monitor);
    const found: SearchPage = { interactions: [] };
    const yieldIfDue = createYield();
    await withProgress(
      () => `Searching: ${formatNumber(found.interactions.length)} found`,
      async () => {
        do {
          const more = findInteractions(monitor, filter, options.limit - found.interactions.length, found.next);
          found.interactions = found.interactions.concat(more.interactions);
          found.next = more.next;
          await yieldIfDue();
        } while (found.next && found.interactions.length < options.limit);
      },
    );
    const watched = monitor.store.cells.values();
    const hints = Object.entries(filter.labels ?? {}).flatMap(([key, value]) => {
      const known = watched.get(key);
      return known?.includes(value) ? [] : (didYouMean(known ? value : key, known ?? [...watched.keys()]) ?? []);
    });
    show(options, found.interactions, (interactions) =>
      interactions.length === 0
        ? printable(`No stored interaction matches. ${hints.join(' ')}`.trim())
        : page(
            interactionTable(interactions, filter.grader),
            found.next && `These are the newest ${options.limit}. Raise --limit for more.`,
          ),
    );
  });
}

export function define(program: Command): void {
  const interactions = program.command('interactions').description('search what is stored');
  command(interactions, 'list', 'list stored interactions, newest first', list)
    .option('--grader <name>', 'graded by this grader')
    .option('--outcome <outcome>', 'with a verdict of pass, fail, skip or error')
    .option('--slice <key=value>', 'in this slice, or version.KEY=value; may be repeated', collect)
    .option('--from <time>', 'at or after this time')
    .option('--to <time>', 'before this time')
    .option('--conversation <id>', 'in this conversation')
    .option('--text <words>', 'with these words in a question, a reply or a tool call')
    .option('--limit <count>', 'at most so many', wholeNumber, 20);
}

import { count } from '../../domain/format.ts';
import { didYouMean } from '../../domain/spelling.ts';
import { breathing } from '../../pipeline/breath.ts';
import { type FilterText, readFilter } from '../../report/filter.ts';
import { type Found, findInteractions } from '../../report/interactions.ts';
import { type Options, withMonitor } from '../context.ts';
import { withProgress } from '../progress.ts';
import { page, show } from '../terminal.ts';
import { interactionTable } from '../views/interaction.ts';

export function list(options: Options & FilterText & { limit: number }): Promise<void> {
  return withMonitor(options, async (monitor) => {
    const filter = readFilter(options, monitor);
    const found: Found = { interactions: [] };
    const breathe = breathing();
    await withProgress(
      () => `Searching: ${count(found.interactions.length)} found`,
      async () => {
        do {
          const more = findInteractions(monitor, filter, options.limit - found.interactions.length, found.next);
          found.interactions = found.interactions.concat(more.interactions);
          found.next = more.next;
          await breathe();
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
        ? `No stored interaction matches. ${hints.join(' ')}`.trim()
        : page(
            interactionTable(interactions, filter.grader),
            found.next && `These are the newest ${options.limit}. Raise --limit for more.`,
          ),
    );
  });
}

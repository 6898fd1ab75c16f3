import { watchedLabels } from '../config/schema.ts';
import { createYield } from '../domain/async.ts';
import type { Interaction } from '../domain/interaction.ts';
import { OTHER, versionKey } from '../domain/labels.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { VerdictWriter } from '../pipeline/grade/verdict-writer.ts';

const BATCH = 500;

/**
 * Files the stored records from a minute on under the config's present slice and version keys. A record whose text
 * has expired stays where it is, and the live votes are then compared with it as with any coarser slice.
 */
export async function refile(monitor: Monitor, from: number): Promise<void> {
  const { store, config } = monitor;
  const keys = [...config.slices, ...config.versions.map(versionKey)];
  const cellIds = store.cells.ids((labels) => keys.some((key) => !Object.hasOwn(labels, key)));
  const yieldIfDue = createYield();

  /** Returns the last record that it looked at. */
  const refileAfter = (id: number): number | undefined => {
    const records = store.interactions.labelsIn(cellIds, from, id, BATCH);
    const [writer, cellOf] = [new VerdictWriter(monitor), store.cells.cellResolver(config.limits)];
    for (const record of records) {
      const { slices, versions } = JSON.parse(record.labels) as Pick<Interaction, 'slices' | 'versions'>;
      const before = store.cells.labels(record.cellId);
      const added = Object.entries(watchedLabels({ slices, versions }, config)).filter(
        ([key]) => !Object.hasOwn(before, key),
      );
      if (added.length === 0) continue;
      const cellId = cellOf({ ...before, ...Object.fromEntries(added) }, Math.floor(record.minute / 60));
      const filed = store.cells.labels(cellId);
      store.versions.count(Object.fromEntries(added.map(([key]) => [key, filed[key] ?? OTHER])), record.minute);
      writer.refile(record, cellId);
    }
    writer.close();
    return records.at(-1)?.id;
  };

  for (let id = cellIds.length > 0 ? 0 : undefined; id !== undefined; await yieldIfDue()) {
    const after: number = id;
    id = store.writeUnsynced(() => refileAfter(after));
  }
}

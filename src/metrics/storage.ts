import type { Monitor } from '../pipeline/monitor.ts';
import type { Exposition } from './exposition.ts';

/** How much room is left. */
export function exposeStorage(metrics: Exposition, { store, config }: Monitor): void {
  const { free, total } = store.file.disk();
  metrics.gauge('database_used_bytes', 'The data in the database.', [[{}, store.file.used()]]);
  metrics.gauge(
    'database_limit_bytes',
    'retention.max_size. Trimming starts at 80% of it, and admission stops at 90%.',
    [[{}, config.retention.max_size]],
  );
  metrics.gauge('disk_free_bytes', "Free space on the database's disk.", [[{}, free]]);
  metrics.gauge('disk_size_bytes', "The size of the database's disk.", [[{}, total]]);
}

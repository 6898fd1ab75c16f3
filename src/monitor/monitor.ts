import type { Log } from '../domain/log.ts';
import type { Store } from '../store/store.ts';
import type { Toolkit } from './toolkit.ts';

/** The parts that the loops, the reports and the commands all work with. */
export interface Monitor extends Toolkit {
  store: Store;
  log: Log;
}

/** The same for two processes exactly when they grade alike. */
export function gradersStamp({ graders }: Toolkit): string {
  return graders
    .map(({ name, fingerprint }) => `${name}:${fingerprint}`)
    .sort()
    .join();
}

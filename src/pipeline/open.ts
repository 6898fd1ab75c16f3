import type { Config } from '../config/schema.ts';
import type { Log } from '../domain/log.ts';
import type { Clock } from '../domain/time.ts';
import { Store } from '../store/store.ts';
import type { Monitor } from './monitor.ts';
import { createToolkit } from './toolkit.ts';

const SILENT: Log = { info() {}, warn() {}, error() {} };

/** The caller closes its store. */
export function openMonitor(
  config: Config,
  { clock = Date.now, log = SILENT }: { clock?: Clock; log?: Log } = {},
): Monitor {
  return { ...createToolkit(config, clock), store: new Store(config.database), log };
}

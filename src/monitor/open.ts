import type { Config } from '../config/schema.ts';
import type { Log } from '../domain/log.ts';
import type { Clock } from '../domain/time.ts';
import type { OpenOptions } from '../store/database.ts';
import { Store } from '../store/store.ts';
import type { Monitor } from './monitor.ts';
import { createToolkit } from './toolkit.ts';

export interface MonitorOptions extends OpenOptions {
  clock?: Clock;
  log?: Log;
}

const SILENT: Log = { info() {}, warn() {}, error() {} };

/** The caller closes its store. */
export function openMonitor(
  config: Config,
  { clock = Date.now, log = SILENT, ifMissing }: MonitorOptions = {},
): Monitor {
  const toolkit = createToolkit(config, clock);
  return { ...toolkit, store: new Store(config.database, { ifMissing, masker: toolkit.masker }), log };
}

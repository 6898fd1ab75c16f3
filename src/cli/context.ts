import { loadConfig } from '../config/load.ts';
import type { Log } from '../domain/log.ts';
import type { Monitor } from '../pipeline/monitor.ts';
import { openMonitor } from '../pipeline/open.ts';

export interface Options {
  config: string;
  json?: boolean;
}

export async function withMonitor<T>(
  options: Options,
  work: (monitor: Monitor) => T | Promise<T>,
  log?: Log,
): Promise<T> {
  const monitor = openMonitor(loadConfig(options.config), { log });
  try {
    return await work(monitor);
  } finally {
    monitor.store.close();
  }
}

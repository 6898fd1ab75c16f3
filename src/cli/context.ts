import { loadConfig } from '../config/load.ts';
import type { Attribution } from '../domain/baseline.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { type MonitorOptions, openMonitor } from '../monitor/open.ts';

export interface Options {
  config: string;
  json?: boolean;
}

export async function withMonitor<T>(
  options: Options,
  work: (monitor: Monitor) => T | Promise<T>,
  opening?: MonitorOptions,
): Promise<T> {
  const monitor = openMonitor(loadConfig(options.config), opening);
  try {
    return await work(monitor);
  } finally {
    monitor.store.close();
  }
}

/** For acts that need no formal approval: without --by, the audit log gets the name of the account. */
export function attributionOf({ by, reason = '' }: Partial<Attribution>): Attribution {
  return { by: by?.trim() || process.env.USER || process.env.USERNAME || `uid ${process.getuid?.()}`, reason };
}

import { setTimeout } from 'node:timers/promises';

/** Waits, or returns early once the signal is raised. False if it was cut short. */
export function pause(time: number, signal: AbortSignal): Promise<boolean> {
  return setTimeout(time, true, { signal }).catch(() => false);
}

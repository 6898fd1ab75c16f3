import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from './time.ts';

const TURN_MS = 4;

/** For long synchronous work: `await yieldIfDue()` lets requests and scrapes in every few milliseconds. */
export function createYield(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < TURN_MS) return undefined;
    return setImmediate().then(() => {
      since = performance.now();
    });
  };
}

/** Wakes a waiting loop. A call while nobody waits is remembered, so none is lost between a look and a wait. */
export class Wakeup {
  private woken = false;
  private endWait?: () => void;

  wake(): void {
    this.woken = true;
    this.endWait?.();
  }

  /** Other processes cannot wake it, so the wait always ends after `longest` milliseconds. */
  async wait(longest: number): Promise<void> {
    if (!this.woken) {
      const timer = setTimeout(() => this.wake(), longest);
      await new Promise<void>((resolve) => {
        this.endWait = resolve;
      });
      clearTimeout(timer);
    }
    this.woken = false;
  }
}

/** Waits, or returns early once the signal is raised. False if it was cut short. */
export function pause(time: number, signal: AbortSignal): Promise<boolean> {
  return sleep(time, true, { signal }).catch(() => false);
}

/** Waits twice as long after each failure in a row, up to `longest`. */
export async function backOff(failures: number, longest: number, signal: AbortSignal): Promise<void> {
  await pause(Math.min(100 * 2 ** failures, longest), signal);
}

/** Stops waiting for work that cannot be cancelled, and rejects with the signal's reason. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

export function inTime<T>(work: Promise<T>, time: number): Promise<T> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(new Error(`no answer within ${time / SECOND} s`)), time);
  return unlessAborted(work, late.signal).finally(() => clearTimeout(timer));
}

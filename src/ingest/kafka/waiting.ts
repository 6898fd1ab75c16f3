import { SECOND } from '../../domain/time.ts';
import { pause } from '../../pipeline/pause.ts';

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

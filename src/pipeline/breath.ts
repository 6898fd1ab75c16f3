import { setImmediate } from 'node:timers/promises';

const TURN_MS = 4;

/** For long synchronous work: `await breathe()` lets requests and scrapes in every few milliseconds. */
export function breathing(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < TURN_MS) return undefined;
    return setImmediate().then(() => {
      since = performance.now();
    });
  };
}

/** Resolves on the first SIGINT or SIGTERM. A second of the same kind ends the process at once, as usual. */
export function untilSignalled(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    process.once('SIGINT', resolve);
    process.once('SIGTERM', resolve);
  });
}

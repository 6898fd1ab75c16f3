const REDRAW_MS = 100;

/** Keeps one line of progress on a terminal while the work runs. A pipe or a log file gets none. */
export async function withProgress<T>(describe: () => string, work: () => Promise<T>): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY) return work();
  const timer = setInterval(() => stderr.write(`\r${describe().slice(0, stderr.columns - 1)}\x1b[K`), REDRAW_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    clearProgress();
  }
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
}

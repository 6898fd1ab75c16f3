/** One line of a table, by column heading. */
export type Row = Record<string, string>;

export type Report = (...rows: Row[]) => void;

export interface Group {
  about: string;
  run(report: Report): Promise<void>;
}

export const QUICK = process.argv.includes('--quick');

/** A size or a number of rounds, which `--quick` cuts to a tenth. */
export const scaled = (full: number): number => (QUICK ? Math.ceil(full / 10) : full);

export async function repeated<T>(rounds: number, round: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < scaled(rounds)) results.push(await round());
  return results;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** The median, and the largest in brackets. */
export function summary(times: number[]): string {
  return `${median(times).toFixed(0)} (${Math.max(...times).toFixed(0)})`;
}

export async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

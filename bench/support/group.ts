/** One line of a table, by column heading. */
export type Row = Record<string, string>;

export interface Group {
  about: string;
  run(): Promise<Row[]>;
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

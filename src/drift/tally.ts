import type { Labels } from '../domain/labels.ts';
import type { CellTally, Tally } from '../domain/series.ts';

/** Taking back a weighted vote leaves rounding behind. Anything this far below the lightest vote (1/31) is none. */
export const RESIDUE = 1e-4;

/** Losses without the rounding residue, and never more than the votes. */
export function settledLosses(k: number, n: number): number {
  if (k < RESIDUE) return 0;
  return n - k < RESIDUE ? n : k;
}

export function sum(tallies: Iterable<Tally>): Tally {
  const total = { k: 0, n: 0 };
  for (const { k, n } of tallies) {
    total.k += k;
    total.n += n;
  }
  return total;
}

export function addTo<Key>(groups: Map<Key, Tally>, key: Key, { k, n }: Tally): void {
  const group = groups.get(key);
  if (!group) groups.set(key, { k, n });
  else {
    group.k += k;
    group.n += n;
  }
}

/** The identity of the cell that these labels fall in. A missing label is a value like any other. */
export function cellKey(labels: Labels, sliceKeys: readonly string[]): string {
  return JSON.stringify(sliceKeys.map((key) => (Object.hasOwn(labels, key) ? labels[key] : null)));
}

/** Adds up the tallies that share a cell, keeping only the labels that make the cell. Empty cells are dropped. */
export function project(tallies: Iterable<CellTally>, sliceKeys: readonly string[]): CellTally[] {
  const cells = new Map<string, CellTally>();
  for (const tally of tallies) {
    const key = cellKey(tally.labels, sliceKeys);
    if (!cells.has(key)) {
      const labels = Object.fromEntries(Object.entries(tally.labels).filter(([name]) => sliceKeys.includes(name)));
      cells.set(key, { labels, k: 0, n: 0 });
    }
    addTo(cells, key, tally);
  }
  return [...cells.values()]
    .filter(({ n }) => n >= RESIDUE)
    .map(({ labels, k, n }) => ({ labels, k: settledLosses(k, n), n }));
}

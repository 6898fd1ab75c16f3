import type { Masked } from '../domain/masked.ts';

/** For the store alone: it writes only masked values, so what it reads back is masked. */
export function readMasked<T>(json: string): Masked<T> {
  return JSON.parse(json) as Masked<T>;
}

import { isObject } from './json.ts';

export type Labels = Readonly<Record<string, string>>;

/** The built-in slice key for how deep into its conversation a turn is. */
export const TURN_BAND = 'turn';
/** Stands for every value of a key past its cap. */
export const OTHER = 'other';

const VERSION_PREFIX = 'version.';

export function turnBand(turn: number): string {
  return turn < 8 ? '1-7' : '8+';
}

/** Slices and versions share one set of labels, so a version's key carries a prefix. */
export function versionKey(name: string): string {
  return VERSION_PREFIX + name;
}

export function versionName(key: string): string {
  return key.slice(VERSION_PREFIX.length);
}

export function isVersionKey(key: string): boolean {
  return key.startsWith(VERSION_PREFIX);
}

/** A slice as people and Prometheus see it: `all`, or `intent=refund`. */
export function sliceName(slice: Labels): string {
  let name = '';
  for (const key in slice) name += `${name && ','}${key}=${slice[key]}`;
  return name || 'all';
}

/** Reads one `key=value`. The value may hold further `=` signs. */
export function parseLabel(text: string): [key: string, value: string] | undefined {
  const at = text.indexOf('=');
  return at > 0 ? [text.slice(0, at).trim(), text.slice(at + 1).trim()] : undefined;
}

export function inSlice(labels: Labels, slice: Labels): boolean {
  for (const key in slice) if (labels[key] !== slice[key]) return false;
  return true;
}

/** Gives a label another value, or the same. */
export type Relabel = (key: string, value: string) => string;

export function relabelled(labels: Labels, relabel: Relabel): Labels {
  return Object.fromEntries(Object.entries(labels).map(([key, value]) => [key, relabel(key, value)]));
}

/** Relabels, in place, every `labels` and `slice` in some plain data, and a baseline's records by `versions`. */
export function mapLabels<T>(data: T, relabel: Relabel): T {
  if (typeof data !== 'object' || data === null) return data;
  const fields = data as Record<string, unknown>;
  for (const [name, field] of Object.entries(fields)) {
    if (!isObject(field) || !['labels', 'slice', 'versions'].includes(name)) mapLabels(field, relabel);
    else if (name !== 'versions') fields[name] = relabelled(field as Labels, relabel);
    else {
      for (const [key, counts] of Object.entries(field as Record<string, Record<string, number>>)) {
        const merged = new Map<string, number>();
        for (const [value, records] of Object.entries(counts)) {
          const label = relabel(key, value);
          merged.set(label, (merged.get(label) ?? 0) + records);
        }
        field[key] = Object.fromEntries(merged);
      }
    }
  }
  return data;
}

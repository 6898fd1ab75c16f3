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

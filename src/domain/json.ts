export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** What a person, a pattern or a judge reads when a value may be text or structure. */
export function textOf(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** A failed parse is slow, and many texts begin with a bracket: `[NAME_1]`, `[Yes]`. */
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*(?:[-\d"{[\]]|true|false|null))/;

/** Agents often log structured answers and tool results as a string; anything else stays the text it is. */
export function parseIfJson<T>(value: T): T | Json {
  if (typeof value !== 'string' || !JSON_START.test(value)) return value;
  try {
    return JSON.parse(value) as Json;
  } catch {
    return value;
  }
}

/** Splits `choices[0].message` or `choices.0.message` into its steps. */
export function parsePath(path: string): string[] {
  return path.split(/[.[\]]+/).filter((step) => step !== '');
}

/** Follows a path through objects, lists and JSON held in strings. A negative index counts from the end. */
export function valueAt(root: unknown, path: readonly string[]): unknown {
  let value = root;
  for (const step of path) {
    const parent = parseIfJson(value);
    if (Array.isArray(parent)) value = /^-?\d+$/.test(step) ? parent.at(Number(step)) : undefined;
    else if (isObject(parent) && Object.hasOwn(parent, step)) value = parent[step];
    else return undefined;
  }
  return value;
}

/** The same text for equal values, whatever the order of their keys. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

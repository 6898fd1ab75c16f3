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

/** How many times over a value may have been encoded as a string. */
export const MAX_ENCODINGS = 8;

/** The text within a JSON string. Nothing, if the text is not one. */
export function parseString(text: string): string | undefined {
  if (text.length < 2 || text[0] !== '"' || !text.endsWith('"')) return undefined;
  try {
    return JSON.parse(text) as string;
  } catch {
    return undefined;
  }
}

/** The text at the heart of a string that was encoded again and again. */
export function innermost(text: string): string {
  let inner = text;
  for (let times = 1; times < MAX_ENCODINGS; times++) {
    const next = parseString(inner);
    if (next === undefined) break;
    inner = next;
  }
  return inner;
}

/** Like `parseIfJson`, for an object or a list that may have been encoded more than once. */
export function openJson<T>(value: T): T | Json {
  if (typeof value !== 'string') return value;
  const opened = parseIfJson(innermost(value));
  return typeof opened === 'string' ? value : opened;
}

/** Splits `choices[0].message` or `choices.0.message` into its steps. */
export function parsePath(path: string): string[] {
  return path.split(/[.[\]]+/).filter((step) => step !== '');
}

/** Follows a path through objects, lists and JSON held in strings. A negative index counts from the end. */
export function valueAt(root: unknown, path: readonly string[]): unknown {
  let value = root;
  for (const step of path) {
    const parent = openJson(value);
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

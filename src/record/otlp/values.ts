import { isObject } from '../../domain/json.ts';
import { MAX_DEPTH, refuse, TOO_DEEP } from '../invalid.ts';

export type Attributes = Record<string, unknown>;

/** The objects in what should be a list of them. */
export function objectsIn(list: unknown): Record<string, unknown>[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

/** OTLP's list of keys and values as an object. It has no prototype, so any key is only a key. */
export function attributesOf(list: unknown, depth = 0): Attributes {
  const attributes: Attributes = Object.create(null);
  for (const { key, value } of objectsIn(list)) if (typeof key === 'string') attributes[key] = plainValue(value, depth);
  return attributes;
}

/** OTLP's AnyValue. Bytes are left out. */
export function plainValue(any: unknown, depth = 0): unknown {
  if (depth > MAX_DEPTH) refuse(TOO_DEEP.invalid, TOO_DEEP.error);
  if (!isObject(any)) return undefined;
  // Own keys only: a decoded message inherits a default for every other one.
  for (const type of Object.keys(any)) {
    const value = any[type];
    if (value === null) continue;
    if (type === 'stringValue' || type === 'boolValue') return value;
    if (type === 'doubleValue') return Number(value);
    if (type === 'intValue') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    if (type === 'kvlistValue' && isObject(value)) return { ...attributesOf(value.values, depth + 1) };
    if (type === 'arrayValue' && isObject(value))
      return objectsIn(value.values).map((item) => plainValue(item, depth + 1) ?? null);
  }
  return undefined;
}

/** The attributes whose keys begin with a prefix, without it. */
export function under(attributes: Attributes, prefix: string): Attributes {
  const found: Attributes = Object.create(null);
  for (const key in attributes) if (key.startsWith(prefix)) found[key.slice(prefix.length)] = attributes[key];
  return found;
}

/** A list that was flattened into `prefix.0.key`, `prefix.1.key` and so on. */
export function listUnder(attributes: Attributes, prefix: string): Attributes[] {
  const items = new Map<number, Attributes>();
  for (const [path, value] of Object.entries(under(attributes, `${prefix}.`))) {
    const [, index, key] = /^(\d{1,9})\.(.+)$/.exec(path) ?? [];
    if (key === undefined) continue;
    const item: Attributes = items.get(Number(index)) ?? Object.create(null);
    item[key] = value;
    items.set(Number(index), item);
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}

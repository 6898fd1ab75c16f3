import { isObject, type Json, type JsonObject, parseIfJson } from '../domain/json.ts';
import { MAX_DEPTH, refuse, TOO_DEEP } from './invalid.ts';

/** In text that is known to be JSON: a string, with its colon if it is a key, or a number. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|-?\d[\d.eE+-]*/g;

/** A copy without `__proto__` keys, and with only the numbers that JSON can write. Refuses deep nesting. */
export function plainJson(value: unknown, depth = 0): Json {
  if (typeof value === 'string') {
    // The masker and the graders descend into JSON held in strings, so its depth counts too.
    const held = parseIfJson(value);
    if (held !== value) plainJson(held, depth);
    return value;
  }
  if (typeof value === 'number') return Number.isFinite(value) ? value + 0 : null;
  if (typeof value === 'boolean') return value;
  if (typeof value !== 'object' || value === null) return null;
  if (depth >= MAX_DEPTH) refuse(TOO_DEEP.invalid, TOO_DEEP.error);
  if (Array.isArray(value)) return value.map((item) => plainJson(item, depth + 1));
  const copy: JsonObject = {};
  for (const [key, item] of Object.entries(value)) {
    if (key !== '__proto__' && item !== undefined) copy[key] = plainJson(item, depth + 1);
  }
  return copy;
}

/** JSON held in a string becomes structure, unless parsing would round a number or drop a key. */
export function losslessJson(value: unknown): Json {
  const parsed = plainJson(parseIfJson(value));
  if (typeof value !== 'string' || typeof parsed === 'string') return parsed;
  let keys = 0;
  for (const [token, colon] of value.matchAll(TOKEN)) {
    if (colon) keys += 1;
    else if (token[0] !== '"' && isRounded(token)) return value;
  }
  return keys === countKeys(parsed) ? parsed : value;
}

/** Quotes the integers that JSON.parse would round, such as an account number in a tool's result. */
export function quoteLongIntegers(json: string): string {
  if (!/[:,[]\s*-?\d{16}/.test(json) || parseIfJson(json.trimStart()) === json.trimStart()) return json;
  return json.replace(TOKEN, (token) => (/^-?\d+$/.test(token) && isRounded(token) ? `"${token}"` : token));
}

function isRounded(token: string): boolean {
  const number = Number(token);
  if (Math.abs(number) > Number.MAX_SAFE_INTEGER) return true;
  return token.length > 16 && String(number) !== token;
}

function countKeys(value: unknown): number {
  if (Array.isArray(value)) return value.reduce((sum: number, item) => sum + countKeys(item), 0);
  if (!isObject(value)) return 0;
  const items = Object.values(value);
  return items.length + countKeys(items);
}

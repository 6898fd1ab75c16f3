import {
  innermost,
  isObject,
  type Json,
  type JsonObject,
  MAX_ENCODINGS,
  parseIfJson,
  parseString,
} from '../domain/json.ts';
import { MAX_DEPTH, refuse, TOO_DEEP } from './invalid.ts';
import { pythonAsJson } from './python.ts';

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

/**
 * Text without the layers of JSON that a logger put round it. Bare quotes may be the speaker's own, so they go only
 * with an escape inside them, or if the caller knows that the text `isEncoded`.
 */
export function unquoted(text: string, isEncoded = false): string {
  if (text[0] !== '"') return text;
  const inner = innermost(text);
  if (parseString(inner) !== undefined)
    refuse('too_deep', `a value is encoded as JSON more than ${MAX_ENCODINGS} times over; encode it once`);
  return isEncoded || inner.length < text.length - 2 ? inner : text;
}

/** The object or list that a string holds, in JSON or as Python prints it. Any other value stays as it is. */
export function heldValue(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*(?:"|[[{]\s*(?![A-Z]))/.test(value)) return value;
  const text = unquoted(value);
  let held = parseIfJson(quoteLongIntegers(text));
  if (typeof held === 'string') held = parseIfJson(quoteLongIntegers(pythonAsJson(text) ?? ''));
  return typeof held === 'string' ? value : held;
}

/** JSON held in a string becomes structure, unless parsing would round a number or drop a key. */
export function losslessJson(written: unknown): Json {
  const value = typeof written === 'string' ? unquoted(written) : written;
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

import type { ContextItem, Metrics } from '../domain/interaction.ts';
import { isObject, parseIfJson, textOf } from '../domain/json.ts';
import type { Labels } from '../domain/labels.ts';
import { refuse } from './invalid.ts';
import { heldValue, losslessJson, plainJson, unquoted } from './structure.ts';

const MAX_ID_LENGTH = 512;
const PLACEHOLDER_ID = /^\s*(default|unknown|none|null|nil|undefined|nan|n\/a|anonymous|-|0{8}[0-]*)?\s*$/i;
const NO_VALUE = /^(|-|—|#?n\/a|na|nan|null|none)$/;
const THREE_DECIMALS_OR_THOUSANDS = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;
const BOOLEANS = new Map([
  ...['true', 'yes', 'да', 'истина'].map((word) => [word, true] as const),
  ...['false', 'no', 'нет', 'ложь'].map((word) => [word, false] as const),
]);

/** `likely comma` stands for a file from a country that writes 12.400 for twelve thousand four hundred. */
export type DecimalSeparator = '.' | ',' | 'likely comma' | undefined;

export function isAbsent(value: unknown): value is null | undefined {
  return value === undefined || value === null;
}

export function readId(value: unknown, field: string): string | undefined {
  if (isAbsent(value)) return undefined;
  if (Number.isSafeInteger(value)) return String(value);
  if (typeof value === 'number')
    refuse('bad_id', `${field} is a number that JSON cannot carry exactly; send it as a string`);
  if (typeof value !== 'string') refuse('bad_id', `${field} is neither a string nor an integer; send it as a string`);
  if (value.length > MAX_ID_LENGTH) refuse('bad_id', `${field} is over ${MAX_ID_LENGTH} characters; send a shorter id`);
  // UTF-8 has no spelling for half a character, so different ids would be hashed and stored as one.
  if (/\p{Surrogate}/u.test(value)) refuse('bad_id', `${field} holds half of a surrogate pair; send valid Unicode`);
  if (/^\d[.,]\d+E\+\d\d$/.test(value)) {
    refuse('bad_id', `${field} was rounded by a spreadsheet; format the column as text and export it again`);
  }
  return value.trim() === '' ? undefined : value;
}

/** An id that groups records. A placeholder would put unrelated records into one group, so it counts as none. */
export function readGroupId(value: unknown, field: string): string | undefined {
  const id = readId(value, field);
  return id === undefined || PLACEHOLDER_ID.test(id) ? undefined : id;
}

export function readText(value: unknown): string {
  return typeof value === 'string' ? value : textOf(plainJson(value));
}

export function readTurnIndex(value: unknown): number | undefined {
  if (isAbsent(value) || value === '') return undefined;
  const index = typeof value === 'string' ? Number(value) : value;
  if (typeof index === 'number' && Number.isSafeInteger(index) && index >= 0) return index + 0;
  return refuse('bad_field', "turn is not a whole number; send the turn's index in its conversation, from 1");
}

/** A list, a list held in a string, or one item that stands for a list of one. */
export function readList(value: unknown): unknown[] {
  if (isAbsent(value) || value === '') return [];
  const list = heldValue(value);
  return Array.isArray(list) ? list : [list];
}

export function readLabels(value: unknown, field: string): Labels {
  const labels: Record<string, string> = {};
  const group = readGroup(value, field);
  for (const key of Object.keys(group)) {
    const item = group[key];
    if (isAbsent(item) || key === '__proto__') continue;
    if (typeof item === 'object')
      refuse('bad_field', `a value in ${field} is a list or an object; send one string for each key`);
    if (typeof item === 'number' && Math.abs(item) > Number.MAX_SAFE_INTEGER) {
      refuse('bad_field', `a value in ${field} is a number that JSON cannot carry exactly; send it as a string`);
    }
    const label = String(item).trim();
    if (label !== '') labels[key] = label;
  }
  return labels;
}

/** A value that is no number or boolean is left out, unless it is one of the `graded`: then its grader would go blind. */
export function readMetrics(value: unknown, separator: DecimalSeparator, graded?: readonly string[]): Metrics {
  const metrics: Metrics = {};
  for (const [key, item] of Object.entries(readGroup(value, 'metrics'))) {
    const text = typeof item === 'string' ? item.trim().toLowerCase() : undefined;
    if (isAbsent(item) || key === '__proto__' || (text !== undefined && NO_VALUE.test(text))) continue;
    const metric = text === undefined ? item : (BOOLEANS.get(text) ?? readNumber(text, separator));
    if (typeof metric === 'boolean') metrics[key] = metric;
    else if (typeof metric === 'number' && Number.isFinite(metric)) metrics[key] = metric + 0;
    else if (graded?.includes(key) ?? true) {
      const name = graded ? `metrics.${key}` : 'a value in metrics';
      refuse('bad_field', `${name} is not a number, true or false; drop its unit, or move text to slices`);
    }
  }
  return metrics;
}

export function readContext(value: unknown): ContextItem[] {
  if (typeof value === 'string' && /^\[Document\(/.test(value))
    refuse('bad_field', 'context holds documents as Python prints them; write their texts as a JSON list');
  // One passage may itself be JSON, whose numbers must stay as they were written.
  const isJson = typeof value === 'string' && parseIfJson(unquoted(value)) !== unquoted(value);
  const held = isJson ? losslessJson(value) : heldValue(value);
  const items = typeof value === 'string' && value !== '' && !Array.isArray(held) ? [unquoted(value)] : readList(held);
  return items
    .filter((item) => !isAbsent(item))
    .map((item) => {
      if (!isObject(item)) return { text: readText(item) };
      const text = readText(item.text ?? item.content ?? item.page_content ?? item.pageContent ?? item);
      return isAbsent(item.id) ? { text } : { id: readText(item.id), text };
    });
}

function readGroup(value: unknown, field: string): Record<string, unknown> {
  const group = heldValue(value);
  if (isObject(group)) return group;
  // PHP and Lua write an empty map as an empty list.
  if (readList(group).length === 0) return {};
  return refuse('bad_field', `${field} is not an object; send names with their values, such as {"name": "value"}`);
}

function readNumber(text: string, separator: DecimalSeparator): number {
  if (text.length > 64) return Number.NaN;
  const digits = text.replace('−', '-').replace(/(?<=\d)[\s'’](?=\d{3}(?!\d))/g, '');
  const mark = THREE_DECIMALS_OR_THOUSANDS.exec(text)?.[1];
  if (mark && (separator === 'likely comma' || (!separator && mark === ','))) {
    refuse(
      'bad_field',
      "a value in metrics has a mark that may separate decimals or thousands; set decimal_separator to ',' or '.'",
    );
  }
  const withPoint = /^[+-]?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d+)?(e[+-]?\d+)?$/.test(digits);
  const withComma = /^[+-]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d+)?(e[+-]?\d+)?$/.test(digits);
  if (withComma && (!withPoint || separator === ',')) return Number(digits.replaceAll('.', '').replace(',', '.'));
  return withPoint ? Number(digits.replaceAll(',', '')) : Number.NaN;
}

import { type KeyField, NO_FIELD, type PersonalKeys } from '../keys.ts';
import { nameLength } from '../names/find.ts';
import type { TextRange } from '../pattern.ts';

// JSON, markup, tables and labelled lines are all read into cells and entries. The rules here then say which value
// stands under which key, whatever the wrapping was.

/** A value and its place in the text. */
export interface Cell extends TextRange {
  text: string;
}

/** A value under a key. */
export interface Entry extends Cell {
  field: KeyField;
}

const VAGUE_NAME = /^(?:(?:display|real|nick) ?)?name$/;
const OF_A_PERSON = new Set(['email', 'phone', 'birth_date', 'ssn', 'passport', 'snils', 'inn', 'name']);
const NAME: KeyField = { key: 'name', kind: 'name' };
const LONGEST_LABEL = 40;

/** What a cell announces, if it is read as a key. */
export function asKey(text: string, keys: PersonalKeys): KeyField {
  return text.length > LONGEST_LABEL || /\d\d|@/.test(text) ? NO_FIELD : keys.field(text, NO_FIELD);
}

export function isVagueName({ key, kind }: KeyField): boolean {
  return !kind && VAGUE_NAME.test(key);
}

function isWholeName(text: string): boolean {
  return text.length > 1 && nameLength(text) >= text.replace(/(?: \p{Lu}\.?){1,2}$/u, '').length;
}

/** The personal values among the entries of one object, element or row. */
export function personalEntries<E extends Entry>(entries: readonly E[], keys: PersonalKeys): E[] {
  const labels = entries.map(({ field, text }) => (field.pair === 'label' ? asKey(text, keys) : NO_FIELD));
  const label = labels.find(({ kind }) => kind);
  const isPerson = entries.some(({ field }) => OF_A_PERSON.has(field.kind ?? ''));
  return entries.flatMap((entry) => {
    const { field, text } = entry;
    if (field.kind) return [entry];
    if (label && field.pair === 'value') return [{ ...entry, field: label }];
    // A bare `name` is usually a product's, and a branch has a phone too, so it must also read as a person's.
    const mayBePerson = isVagueName(field) && (isPerson || field.key !== 'name');
    return mayBePerson &&
      (isWholeName(text) ||
        (isPerson && /^\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+$/u.test(text) && isWholeName(text.split(' ')[0] ?? '')))
      ? [{ ...entry, field: NAME }]
      : [];
  });
}

/** A row may have gaps, where JSON has `null`. */
export type Row<C> = (C | undefined)[];

function isHeader(rows: readonly Row<Cell>[], at: number, fields: KeyField[], keys: PersonalKeys): boolean {
  const personal = fields.filter(({ kind }) => kind).length;
  if (personal !== 1) return personal > 1;
  const [before, row = [], next] = [rows[at - 1], rows[at], rows[at + 1]];
  if (before?.length === row.length || /^\d/.test(row[0]?.text ?? '')) return false;
  if (row.length !== 2 || !fields[0]?.kind) return true;
  // `first_name,city` is a header, and `first_name,Omar` a pair.
  const second = row[1]?.text ?? '';
  return (
    next?.length === 2 &&
    !/^[\d+]|@|^(?:\[\w+\] ?)+$/.test(second) &&
    !isWholeName(second) &&
    !asKey(next[0]?.text ?? '', keys).kind
  );
}

/** The personal values of tables: under a header, or beside their key in a row of two. */
export function personalCells<C extends Cell>(rows: readonly Row<C>[], keys: PersonalKeys): (C & Entry)[] {
  const found: (C & Entry)[] = [];
  let header: KeyField[] = [];
  for (const [at, row] of rows.entries()) {
    if (row.length > 0 && row.length <= header.length) {
      const entries = row.flatMap((cell, column) => (cell ? [{ ...cell, field: header[column] ?? NO_FIELD }] : []));
      found.push(...personalEntries(entries, keys));
      continue;
    }
    const fields = Array.from(row, (cell) => asKey(cell?.text ?? '', keys));
    header = isHeader(rows, at, fields, keys) ? fields : [];
    const [field, value] = [fields[0], row[1]];
    if (header.length === 0 && row.length === 2 && field?.kind && value) found.push({ ...value, field });
  }
  return found;
}

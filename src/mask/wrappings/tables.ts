import type { PersonalKeys } from '../keys.ts';
import { type Cell, type Entry, personalCells } from './entries.ts';

/** Prose has commas too, but with a space after them and no column names such as `first_name`. */
const SEPARATORS: [separator: string, hint: RegExp][] = [
  ['|', /\|/],
  ['\t', /\t/],
  [',', /,(?:[^\s\d]| \w{1,30}_)|_\w{1,30}, /],
  [';', /;(?:[^\s\d]| \w{1,30}_)|_\w{1,30}; /],
];
const CELLS = new Map(
  SEPARATORS.map(([mark]) => [
    mark,
    new RegExp(`(?: {0,8}"((?:[^"]|""){0,2000})" {0,8}|([^${mark}\\n]*))([${mark}]|\\r?\\n|$)`, 'y'),
  ]),
);
const VALUE = String.raw`(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w.+\x60-]{1,40})`;
/** Python's lists and tuples, JSON's lists inside other text, and the columns and values of SQL's `INSERT`. */
const LIST = new RegExp(String.raw`[[(]\s*${VALUE}(?:,\s*${VALUE}){0,200},?\s*[\])]`, 'g');
const ITEM = /"[^"]*"|'[^']*'|[\w.+-]+/g;

/** A cell without the spaces, quotes and emphasis around it. */
export function cellAt(written: string, from: number): Cell {
  const start = written.search(/[^\s"'*`]|$/);
  let end = written.length;
  while (end > start && /[\s"'*`]/.test(written.charAt(end - 1))) end--;
  return { text: written.slice(start, end), start: from + start, end: from + end };
}

function separatedRows(text: string, separator: string): Cell[][] {
  const pattern = CELLS.get(separator) as RegExp;
  const rows: Cell[][] = [];
  let row: Cell[] = [];
  for (let at = 0, ended = false; !ended; at = pattern.lastIndex) {
    pattern.lastIndex = at;
    const [whole = '', , , after = ''] = pattern.exec(text) ?? [];
    row.push(cellAt(whole.slice(0, whole.length - after.length), at));
    ended = after === '';
    if (after === separator) continue;
    const isBlank = row.every((cell) => /^[-:=+ ]*$/.test(cell.text));
    const cells = separator === '|' ? row.slice(row[0]?.text ? 0 : 1, row.at(-1)?.text ? undefined : -1) : row;
    // A line of prose ends a table, and an empty line or a rule does not.
    if (!isBlank) rows.push(row.length > 1 ? cells : []);
    row = [];
  }
  // One line with a comma in it is a sentence.
  const isAlone = (at: number): boolean => !rows[at - 1]?.length && !rows[at + 1]?.length;
  return separator === '|' ? rows : rows.map((cells, at) => (isAlone(at) ? [] : cells));
}

function listedRows(text: string): Cell[][] {
  return Array.from(text.matchAll(LIST), ({ 0: list, index }) =>
    Array.from(list.matchAll(ITEM), (item) => cellAt(item[0], index + item.index)),
  ).filter((row) => row.length > 1 || /["']/.test(text.charAt((row[0]?.start ?? 0) - 1)));
}

/** The personal values in Markdown tables, CSV and lists of rows. */
export function tableEntries(text: string, keys: PersonalKeys): Entry[] {
  const separators = text.includes('\n') ? SEPARATORS.filter(([, hint]) => hint.test(text)) : [];
  const tables = separators.map(([separator]) => separatedRows(text, separator));
  if (/[[(,]\s*["']/.test(text)) tables.push(listedRows(text));
  return tables.flatMap((rows) => personalCells(rows, keys));
}

import { isObject, openJson } from '../../domain/json.ts';
import { foldText } from '../../domain/spelling.ts';
import { createMasker } from '../../mask/masker.ts';
import { maskSettings } from '../../mask/settings.ts';
import { isAbsent } from '../../record/values.ts';

/** What the records hold at one path. */
export interface Column {
  path: string;
  /** The last key in snake case, and the key that it stands under. */
  name: string;
  parent: string;
  depth: number;
  /** By record, and undefined where one has no such path. */
  cells: unknown[];
  /** The cells that are not empty. */
  values: unknown[];
}

const MAX_DEPTH = 7;
const MAX_COLUMNS = 2000;
/** No `$`, brace, quote or line break: such a key could read the environment, or act as a template. */
const PLAIN_KEY = /^(?! )[\p{L}\p{N}_ .,:/()%№@#?-]{1,64}(?<! )$/u;
/** Of these lists the first item is the answer; of any other, the last is the newest. */
const ALTERNATIVES = /^(choices|generations|candidates)$/;

const masker = createMasker(maskSettings.parse({}));

export function isPersonal(text: string, key?: string): boolean {
  return masker.find(text).length > 0 || (key !== undefined && masker.json({ [key]: text })[key] !== text);
}

/** Keys come from the records, and are the only part of them that is written into the config. */
export function isWritable(key: string): boolean {
  return PLAIN_KEY.test(key) && key !== '__proto__' && !isPersonal(key);
}

export function snakeCase(key: string): string {
  const words = key.replace(/^[№#]/, 'номер ').replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return (foldText(words).match(/[\p{L}\p{N}]+/gu) ?? []).join('_');
}

/** Every path that `fields` could name, the shallowest first. */
export function columnsOf(records: Record<string, unknown>[]): Column[] {
  const columns: Column[] = [];
  const add = (place: Omit<Column, 'values'>): void => {
    const values = place.cells.filter((cell) => !isAbsent(cell) && cell !== '');
    if (values.length > 0 && columns.length < MAX_COLUMNS) columns.push({ ...place, values });
  };
  const addChildren = ({ path, name, parent, depth, cells }: Omit<Column, 'values'>): void => {
    const held = cells.map(openJson);
    for (const key of commonKeys(held)) {
      if (depth > 0 && key.includes('.')) continue;
      const steps = key.split(/\.(?=\S)/);
      add({
        path: depth === 0 ? key : `${path}.${key}`,
        name: snakeCase(steps.at(-1) ?? key),
        parent: snakeCase(steps.at(-2) ?? name),
        depth: depth + 1,
        cells: held.map((cell) => (isObject(cell) && Object.hasOwn(cell, key) ? cell[key] : undefined)),
      });
    }
    if (!held.some(Array.isArray)) return;
    const at = ALTERNATIVES.test(name) ? 0 : -1;
    const items = held.map((cell): unknown => (Array.isArray(cell) ? cell.at(at) : undefined));
    add({ path: `${path}[${at}]`, name, parent, depth: depth + 1, cells: items });
  };
  addChildren({ path: '', name: '', parent: '', depth: 0, cells: records });
  for (const column of columns) {
    const isDottedKey = column.depth === 1 && column.path.includes('.');
    if (column.depth < MAX_DEPTH && !isDottedKey) addChildren(column);
  }
  return columns;
}

/** A key that few records have is more likely data, as in a map by customer, than the name of a field. */
function commonKeys(cells: unknown[]): string[] {
  const counts = new Map<string, number>();
  for (const cell of cells.filter(isObject))
    for (const key of Object.keys(cell)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const common = [...counts].filter(([, times]) => times >= cells.length / 20).map(([key]) => key);
  return common.slice(0, MAX_COLUMNS).filter(isWritable);
}

export function mostly({ values }: Column, test: (value: unknown) => unknown): boolean {
  return values.filter(test).length >= values.length * 0.75;
}

export function coverage({ values, cells }: Column): number {
  return values.length / cells.length;
}

export function isText(value: unknown): value is string {
  return typeof value === 'string' && openJson(value) === value;
}

export function isUnder(column: Column, ancestor: Column | undefined): boolean {
  return ancestor !== undefined && ['.', '['].some((mark) => `${column.path}.`.startsWith(ancestor.path + mark));
}

/** The columns that bear one of the names, the likeliest name first. `session.id` is read as `session_id` too. */
export function named(columns: Column[], names: RegExp[]): Column[] {
  const matching = (pattern: RegExp): Column[] =>
    columns.filter(({ name, parent }) => pattern.test(name) || pattern.test(`${parent}_${name}`));
  return [...new Set(names.flatMap(matching))];
}

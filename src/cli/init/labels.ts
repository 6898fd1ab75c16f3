import { TURN_BAND } from '../../domain/labels.ts';
import { orInvalid } from '../../record/invalid.ts';
import { readMetrics } from '../../record/values.ts';
import { type Column, coverage, isPersonal, isText, mostly, named } from './columns.ts';
import {
  NEGATION,
  NO_METRIC,
  NO_SLICE,
  SLICE,
  TOOLING,
  UNCLEAR_METRIC,
  VERSION,
  WORSE_HIGHER,
  WORSE_LOWER,
} from './names.ts';

/** A column under the key that it gets in `slices`, `versions` or `metrics`. */
export interface LabelColumn {
  key: string;
  column: Column;
  doubtful?: boolean;
}

export interface Metric extends LabelColumn {
  worse: 'higher' | 'lower';
  /** Why it is doubtful. */
  doubt?: string;
}

/** As in `queue_time`, which names no queue. */
const QUANTITY = /_(time|ms|seconds|count|size|length|score|tokens|depth)$/;
const MAX_VALUES = 50;
/** Each watched key thins the cells, so few are switched on. */
const MAX_WATCHED = 3;
const MAX_OFFERED = 6;
const MAX_METRICS = 8;

function isOwn({ path }: Column, group: string): boolean {
  return path.toLowerCase().startsWith(`${group}.`) && /^[^.]+\.[\p{L}\p{N}_-]+$/u.test(path);
}

function labelled(columns: Column[], group: string): LabelColumn[] {
  const labels = columns.map((column) => ({
    key:
      column.path.startsWith(`${group}.`) && isOwn(column, group) ? column.path.slice(group.length + 1) : column.name,
    column,
  }));
  return labels.filter(
    ({ key }, at) => key && key !== TURN_BAND && labels.findIndex((other) => other.key === key) === at,
  );
}

function valuesOf({ values }: Column): string[] {
  return [...new Set(values.map(String))];
}

function isLabel(column: Column): boolean {
  if (coverage(column) < 0.5 || column.path.includes('[') || column.values.some((value) => typeof value === 'object'))
    return false;
  if (TOOLING.test(column.path) && !isOwn(column, 'slices') && !isOwn(column, 'versions')) return false;
  const values = valuesOf(column);
  return values.length <= MAX_VALUES && values.every((value) => isText(value) && value.length <= 80);
}

export function findVersions(columns: Column[]): LabelColumn[] {
  const found = [...columns.filter((column) => isOwn(column, 'versions')), ...named(columns, VERSION)];
  const usable = found.filter(
    (column) =>
      !isOwn(column, 'slices') &&
      isLabel(column) &&
      !/sdk|api|schema|runtime|library|client|app_|os_/.test(column.name),
  );
  // An export names its model in several places.
  const isRepeat = (column: Column, at: number): boolean =>
    usable.slice(0, at).some(({ cells }) => cells.every((cell, row) => cell === column.cells[row]));
  const distinct = usable.filter((column, at) => isOwn(column, 'versions') || !isRepeat(column, at));
  return labelled(distinct, 'versions').slice(0, MAX_WATCHED);
}

export function findSlices(columns: Column[]): LabelColumn[] {
  const own = columns.filter((column) => isOwn(column, 'slices'));
  const known = new Set([
    ...own,
    ...SLICE.flatMap((pattern) => columns.filter(({ name }) => pattern.test(name) && !QUANTITY.test(name))),
  ]);
  const usable = [...new Set([...known, ...columns])].filter((column) => {
    if (!isLabel(column) || (NO_SLICE.test(column.name) && !(known.has(column) && /_name$/.test(column.name))))
      return false;
    const values = valuesOf(column);
    if (values.length < 2 || values.some((value) => isPersonal(value, column.name))) return false;
    // A measure takes new values for ever, however few a sample shows.
    if (!own.includes(column) && values.some((value) => /^-?\d*[.,]\d+(e[+-]?\d+)?$/i.test(value))) return false;
    if (known.has(column)) return values.length <= Math.max(5, column.values.length / 3);
    return values.length <= Math.min(12, column.values.length / 5) && values.every((value) => /\p{L}/u.test(value));
  });
  return labelled(usable, 'slices')
    .slice(0, MAX_OFFERED)
    .map((label, at) => ({ ...label, doubtful: at >= MAX_WATCHED || !known.has(label.column) }));
}

function isMeasure(value: unknown): boolean {
  return !('invalid' in orInvalid(() => readMetrics({ value }, '.')));
}

export function findMetrics(columns: Column[]): Metric[] {
  const isTelling = ({ name }: Column): boolean =>
    !NO_METRIC.test(name) && [WORSE_HIGHER, WORSE_LOWER, UNCLEAR_METRIC].some((pattern) => pattern.test(name));
  const usable = columns.filter(
    (column) =>
      (isOwn(column, 'metrics') || (isTelling(column) && !column.path.includes('['))) && mostly(column, isMeasure),
  );
  return labelled(usable, 'metrics')
    .map((label): Metric => {
      const { name } = label.column;
      const [higher, lower] = [WORSE_HIGHER.test(name), WORSE_LOWER.test(name)];
      const isUnclear = higher === lower || NEGATION.test(name);
      const direction = isUnclear ? 'Its name does not tell which way is worse: check that first.' : undefined;
      const doubt = label.column.values.every(isMeasure)
        ? direction
        : 'Some values are no numbers, and would make their records invalid.';
      return {
        ...label,
        doubt,
        worse: lower || (/score|балл/.test(name) && !higher) ? 'lower' : 'higher',
        doubtful: doubt !== undefined,
      };
    })
    .sort((a, b) => Number(a.doubtful) - Number(b.doubtful))
    .slice(0, MAX_METRICS);
}

/** The mark that the metrics show to be the decimal one, where some other value of theirs could be read in two ways. */
export function decimalSeparator(metrics: Metric[]): string | undefined {
  const texts = metrics.flatMap(({ column }) => column.values.filter(isText));
  if (!texts.some((text) => /^[1-9]\d{0,2}[.,]\d{3}$/.test(text))) return undefined;
  const marks = new Set(texts.flatMap((text) => /\d([.,])(?:\d\d?|\d{4,})$/.exec(text)?.[1] ?? []));
  return marks.size === 1 ? [...marks][0] : undefined;
}

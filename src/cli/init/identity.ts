import { type Column, coverage, isPersonal, mostly, named } from './columns.ts';
import { REQUEST_ID } from './names.ts';

/** Ids are stored unmasked, so neither prose nor personal data may be part of one. */
export function isIdLike(column: Column): boolean {
  const isToken = (value: unknown): boolean =>
    typeof value === 'number' || (typeof value === 'string' && /^[^\s@]{1,200}$/.test(value));
  const isPhone = (value: unknown): boolean => /^\+/.test(String(value)) && isPersonal(String(value));
  return mostly(column, isToken) && !column.values.some(isPhone);
}

function distinct(columns: Column[]): number {
  const keys = columns[0]?.cells.map((_cell, at) => columns.map(({ cells }) => cells[at] ?? ''));
  return new Set(keys?.filter((key) => !key.includes('')).map((key) => JSON.stringify(key))).size;
}

/**
 * The column that tells records apart, or the fewest that do so together. `qualifiers` are what an id may be counted
 * within, the steadiest first.
 */
export function findId(columns: Column[], qualifiers: Column[], different: number): Column[] {
  const ids = named(columns, REQUEST_ID)
    .filter((column) => coverage(column) > 0.6 && isIdLike(column))
    .sort((a, b) => Number(a.depth > 1) - Number(b.depth > 1));
  // A log may hold a few redeliveries that differ in some detail, and a few rows with no id.
  const unique = ids.find((id) => distinct([id]) >= different * coverage(id) * 0.98);
  if (unique) return [unique];

  const chosen = ids.slice(0, 1);
  while (distinct(chosen) < different && chosen.length < 4) {
    const before = distinct(chosen);
    const helpful = qualifiers.filter((column) => coverage(column) > 0.98 && distinct([...chosen, column]) > before);
    if (!helpful[0]) break;
    chosen.splice(ids[0] ? -1 : chosen.length, 0, helpful[0]);
  }
  // A qualifier that was taken early may have been made needless by a later one.
  for (const column of chosen.filter((part) => part !== ids[0])) {
    const without = chosen.filter((other) => other !== column);
    if (distinct(without) === distinct(chosen)) chosen.splice(chosen.indexOf(column), 1);
  }
  return ids[0] || distinct(chosen) >= different * 0.9 ? chosen : [];
}

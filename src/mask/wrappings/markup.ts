import { type KeyField, NO_FIELD, type PersonalKeys } from '../keys.ts';
import { asKey, type Cell, type Entry, personalCells, personalEntries } from './entries.ts';
import { cellAt } from './tables.ts';

/** A tag, and the text up to the next one. */
const TAG =
  /<(\/?)(?:[\w.-]{1,40}:)?([\p{L}_][\p{L}\w.-]{0,60})(\s[^<>]{0,1000})?\/?>(?:(\s*<!\[CDATA\[)([^\]]{0,2000})|([^<]*))/gu;
const NAMED = /\b(?:name|key|id|label|itemprop|field)=["']([^"']{1,40})["']/;
const STYLE = /^(?:b|i|u|em|strong|span|p|div|br|a|code)$/i;
const DEEPEST = 64;

/** The personal values in XML's elements and in HTML's tables. Attributes are read as pairs are. */
export function markupEntries(text: string, keys: PersonalKeys): Entry[] {
  if (!text.includes('</')) return [];
  const groups: Entry[][] = [[]];
  const open: { tag: string; field: KeyField; children: Entry[] }[] = [];
  const rows: (Cell | undefined)[][] = [];
  for (const { 0: whole, 1: closes, 2: tag = '', 3: attributes = '', 5: data, 6: plain, index } of text.matchAll(TAG)) {
    const content = data ?? plain ?? '';
    const cell = cellAt(content, index + whole.length - content.length);
    if (closes) {
      const depth = open.findLastIndex((element) => element.tag === tag);
      if (depth >= 0) open.length = depth;
      continue;
    }
    if (/^(?:tr|dt)$/i.test(tag)) rows.push([]);
    const row = rows.at(-1) ?? [];
    if (/^(?:t[dh]|d[td])$/i.test(tag)) row.push(cell.text ? cell : undefined);
    else if (row.length > 0 && !row.at(-1) && cell.text) row[row.length - 1] = cell;

    const parent = open.at(-1);
    const named = asKey(NAMED.exec(attributes)?.[1] ?? '', keys);
    const own = STYLE.test(tag) ? NO_FIELD : keys.field(tag, parent?.field ?? NO_FIELD);
    const field = named.kind && !/^(?:label|th|option|button)$/i.test(tag) ? named : own;
    const isClosed = data !== undefined || text.startsWith('</', index + whole.length);
    if (cell.text && isClosed && !attributes.endsWith('/')) (parent?.children ?? groups[0])?.push({ ...cell, field });
    if (cell.text || attributes.endsWith('/') || whole.includes('/>') || open.length === DEEPEST) continue;
    open.push({ tag, field, children: [] });
    groups.push(open.at(-1)?.children ?? []);
  }
  return [...groups.flatMap((group) => personalEntries(group, keys)), ...personalCells(rows, keys)];
}

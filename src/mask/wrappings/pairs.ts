import { HANDLE, type KeyField, type PersonalKeys, WRAPPER } from '../keys.ts';
import { flagsOf, ORDINARY } from '../lexicon.ts';
import { DATE, REMARK } from '../mentions.ts';
import { nameLength } from '../names/find.ts';
import { type Entry, personalEntries } from './entries.ts';

/** Starts at the sign and looks back, so that ordinary words cost nothing. A brace or a tag starts another object. */
const SIGN = /[:=](?!\/\/)(?<!\d:(?=\d))|[{}<]/g;
const KEY = /(?<=((?:[\p{L}\d_.-]{1,30} ){0,2}[\p{L}\d_.-]{1,40})(["'*]{0,2}|(?<!_\d+)\]|<\/\w{1,6}>) ?)/uy;
const QUOTED = new RegExp(
  String.raw`[:=]>?\s{0,8}(?:\[|\{\s{0,8}["']?(?:${WRAPPER})["']?: ?)?[bu]?(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|«([^»\n]{1,200})»|\x60([^\x60\n]{1,200})\x60)`,
  'diy',
);
const BARE =
  /[:=](?:\*{1,2}|<\/\w{1,6}>)?[ \t]{0,16}(?:\*\*|[|>][+-]?\r?\n[ \t]{1,40}|(?:datetime\.)?date(?:time)?\()?([^\s"'{<[][^\n|<]{0,199})/y;
const NUMBER = new RegExp(
  String.raw`^(?:${DATE}|\d{4}, \d\d?, \d\d?|[+(]{0,2}[\p{Lu}]{0,3}\d[\p{Lu}\d()./-]{0,30}(?: [(]?\d[\p{Lu}\d()./-]{0,30}){0,5}(?<![./-]))`,
  'u',
);
const SHORTEST_NUMBER: Record<string, number> = { phone: 7, postcode: 4, birth_date: 6 };

/**
 * How much of the text after `Key:` is its value. An agent also writes `First name: Please enter it`, so a value with no
 * quotes must look like its kind, unless a tool wrote it.
 */
function bareValue(rest: string, { key, kind = '', inherited }: KeyField, fromTool: boolean): string {
  const clause = /^[^,;:=[*]*(?![^,;[*])/.exec(rest)?.[0].trimEnd() ?? '';
  const stated = /^[\p{Lu}\d+]/u.test(clause) ? clause : '';
  if (inherited) return stated;
  if (!kind) return clause;
  if (kind === 'name') return rest.slice(0, nameLength(rest)) || (fromTool ? stated : '');
  if (kind === 'address')
    return /\d/.test(clause) && clause.split(' ').length <= 8
      ? stated.replace(/(?<=\p{L}{3})[.!?]( .*)?$/u, '')
      : fromTool
        ? stated
        : '';
  const word = (/^\S*/.exec(rest)?.[0] ?? '').replace(/;[\w ]+(?:=.*)?$|[.,;)]$|\*\*$/, '');
  if (kind === 'email' || kind === HANDLE) return word;
  if (kind === 'secret') {
    const isEveryday = /^\p{L}+$/u.test(word) && flagsOf(word) & ORDINARY;
    const isWholeLine = rest.trim() === word && /pass|парол|word|слово/.test(key) && !REMARK.test(word);
    return /^\d{1,2}(?:-\p{L}+)?$/u.test(word) || (isEveryday && !isWholeLine) || word.length < 3 ? '' : word;
  }
  const number = NUMBER.exec(rest)?.[0] ?? '';
  return number.length >= (SHORTEST_NUMBER[kind] ?? 1) ? number : '';
}

function valueAt(text: string, sign: number, field: KeyField, isQuery: boolean, fromTool: boolean): Entry | undefined {
  QUOTED.lastIndex = BARE.lastIndex = sign;
  const [start, end] = QUOTED.exec(text)?.indices?.findLast((range) => range !== undefined) ?? [];
  if (start !== undefined && end !== undefined) return { field, start, end, text: text.slice(start, end) };
  const rest = BARE.exec(text)?.[1] ?? '';
  const from = BARE.lastIndex - rest.length;
  const value = isQuery
    ? (/^[^\s&#"']*/.exec(rest)?.[0] ?? '')
    : bareValue(rest.replace(/[}\]].*/, ''), field, fromTool);
  return value ? { field, start: from, end: from + value.length, text: value } : undefined;
}

/**
 * The personal values that follow their key in what is not valid JSON: labelled lines, query strings, attributes,
 * Python's `repr`, and JSON that is cut off or inside other text.
 */
export function pairEntries(text: string, fromTool: boolean, keys: PersonalKeys): Entry[] {
  const found: Entry[] = [];
  let group: Entry[] = [];
  const close = (): void => {
    if (group.length > 0) for (const entry of personalEntries(group, keys)) found.push(entry);
    group = [];
  };
  SIGN.lastIndex = 0;
  while (SIGN.test(text)) {
    const sign = SIGN.lastIndex - 1;
    if (text[sign] !== ':' && text[sign] !== '=') {
      close();
      continue;
    }
    KEY.lastIndex = sign;
    const [, key, after = ''] = KEY.exec(text) ?? [];
    const field = key === undefined ? undefined : keys.label(key);
    if (!key || !field || !(field.kind || field.pair)) continue;
    // A key that comes again starts the next item of a list.
    if (group.some((entry) => entry.field === field)) close();
    const isQuery =
      text[sign] === '=' &&
      (/[?&]/.test(text.charAt(sign - key.length - after.length - 1)) ||
        /^=[^\s&]*&\w/.test(text.slice(sign, sign + 200)));
    const entry = valueAt(text, sign, field, isQuery, fromTool);
    if (entry) group.push(entry);
    if (entry && field.kind) SIGN.lastIndex = entry.end;
  }
  close();
  return found;
}

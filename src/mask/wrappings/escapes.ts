import type { TextRange } from '../pattern.ts';

/** JSON's, a URL's and markup's escapes. However often a text was encoded, it only gained backslashes, `25` or `amp;`. */
const ESCAPE =
  /(?<!\\)\\+(?:u([\da-f]{4})|(["'/nrt]))|%(?:25){0,3}(?:([2-7][\da-f])|([cd][\da-f])%(?:25){0,3}([89ab][\da-f]))|&(?:amp;){0,3}(?:(quot|apos|lt|gt|nbsp|amp)|#(\d{2,4}|x[\da-f]{2,3}));/gi;
const NAMED: Record<string, string> = {
  n: '\n',
  r: '\r',
  t: '\t',
  quot: '"',
  apos: "'",
  lt: '<',
  gt: '>',
  nbsp: ' ',
  amp: '&',
};

/** A text with its escapes undone. */
export interface Unescaped {
  text: string;
  /** Where a range of it was in the text as written. */
  written<R extends TextRange>(range: R): R;
}

function characterOf([, unicode, letter, byte, lead, trail, entity, number]: RegExpExecArray): string {
  const name = letter ?? entity;
  if (name) return NAMED[name] ?? name.charAt(0);
  if (lead) return Buffer.from(`${lead}${trail}`, 'hex').toString().charAt(0);
  return String.fromCharCode(Number(number ? `0${number}` : `0x${unicode ?? byte}`));
}

/** Nothing, if the text has no escape. */
export function unescaped(text: string): Unescaped | undefined {
  if (!/[\\%&]/.test(text) || text.search(ESCAPE) < 0) return undefined;
  const places = new Uint32Array(text.length + 1);
  let [plain, from] = ['', 0];
  const copy = (to: number): void => {
    for (let at = from; at <= to; at++) places[plain.length + at - from] = at;
    plain += text.slice(from, to);
  };
  for (const match of text.matchAll(ESCAPE)) {
    copy(match.index);
    plain += characterOf(match);
    from = match.index + match[0].length;
  }
  copy(text.length);
  return { text: plain, written: (range) => ({ ...range, start: places[range.start], end: places[range.end] }) };
}

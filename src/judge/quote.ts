import { type Json, textOf } from '../domain/json.ts';

/** The text's own words for what the model quoted, or undefined if none of `sources` holds them. */
export function findQuote(quote: string, sources: readonly Json[]): string | undefined {
  const texts = sources.flatMap((source) =>
    typeof source === 'string' ? [source] : [...stringsIn(source), textOf(source)],
  );
  const exact = fold(quote);
  // Models put quotation marks around a quote, and end it with a full stop or an ellipsis of their own.
  const bare = exact.replace(/^[".]{1,4}|[".]{1,4}$/g, '');
  const folded = texts.map((text) => ({ text, haystack: fold(text) }));
  for (const needle of [exact, bare].filter((needle) => needle !== '')) {
    for (const { text, haystack } of folded) {
      const at = haystack.indexOf(needle);
      // A comma is in any text, so punctuation is evidence only when it is all that was said.
      if (at >= 0 && (/\P{P}/u.test(needle) || needle === haystack)) return spanOf(text, at, at + needle.length);
    }
  }
  return undefined;
}

function stringsIn(value: Json): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Drops what a copy does not keep: spacing, case, accents (so ё is е), Markdown emphasis, the style of quotes. */
function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/[\s\p{M}\p{Cf}*`]/gu, '')
    .replace(/['„‚\p{Pi}\p{Pf}]/gu, '"')
    .replace(/[\p{Pd}−]/gu, '-');
}

/** The part of `text` that folds to the range from `from` to `to`. */
function spanOf(text: string, from: number, to: number): string {
  let [start, end, position] = [0, 0, 0];
  for (const character of text) {
    if (position <= from) start = end;
    position += fold(character).length;
    end += character.length;
    if (position >= to) break;
  }
  return text.slice(start, end);
}

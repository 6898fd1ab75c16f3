import type { MaskedRange } from '../ranges.ts';

const MONTH = /^(?:april|may|june|august|март[аеу]?|ма[йяею]|август[аеу]?)$/i;
const DATE_BEFORE =
  /(?:\d(?:st|nd|rd|th)?|(?<!\p{L})(?:in|of|on|by|since|until|last|next|this|early|late|mid|в|до|с))[ -]$/iu;
const CITY_BEFORE = /(?<!\p{L})(?:san|santa|saint|fort|lake|sant[oi]) $/iu;
const AIRPORTS = /^(?:MIA|SAN|DEN|DAL|LIN|LIM|MEL|PER)$/;
const INITIALS_BEFORE = /(?<=(?<![\p{L}\d.\]])((?:\p{Lu}\. ?){1,2}))/uy;
const INITIALS_AFTER =
  / \p{L}\. ?\p{L}\.(?<!т\. ?[декп]\.|[ap]\.m\.|e\.g\.|i\.e\.)| \p{Lu}\. ?\p{Lu}(?![\p{L}\d])| (?!I\.)\p{Lu}\.(?!\p{Ll})/uy;
const MIDDLE_INITIAL = /^ [^\P{L}aiявискоуа]\.? $|^ [A-Z]\.? $/u;

/** Whether a word that is somebody's name in this record is, just here, a month, a town or an airport's code. */
export function isAbout(text: string, { start, end }: MaskedRange): boolean {
  const [before, word] = [text.slice(Math.max(0, start - 8), start), text.slice(start, end)];
  if (MONTH.test(word)) return DATE_BEFORE.test(before) || /^,? \d/.test(text.slice(end, end + 3));
  return CITY_BEFORE.test(before) || AIRPORTS.test(word);
}

/** Whether two words of names stand together, with at most an initial between them. */
export function areAdjacent(text: string, left: MaskedRange, right: MaskedRange): boolean {
  const gap = right.start - left.end;
  return gap <= 1 || (gap <= 4 && MIDDLE_INITIAL.test(text.slice(left.end, right.start)));
}

/** Widens each name over the initials beside it. */
export function withInitials(text: string, spans: MaskedRange[]): MaskedRange[] {
  for (const [at, span] of spans.entries()) {
    if (span.kind !== 'name') continue;
    INITIALS_BEFORE.lastIndex = span.start;
    INITIALS_AFTER.lastIndex = span.end;
    const start = span.start - (INITIALS_BEFORE.exec(text)?.[1]?.length ?? 0);
    const next = spans[at + 1];
    const hasMiddle = next?.kind === 'name' && next.start - span.end > 1 && areAdjacent(text, span, next);
    const end = hasMiddle ? next.start - 1 : span.end + (INITIALS_AFTER.exec(text)?.[0].length ?? 0);
    if (start >= (spans[at - 1]?.end ?? 0)) span.start = start;
    if (end <= (next?.start ?? end)) span.end = end;
  }
  return spans;
}

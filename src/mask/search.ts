import { fitsKind, HANDLE, type KeyField } from './keys.ts';
import { KnownValues, NAME_WORD } from './known-values.ts';
import { compilePattern, type Pattern, type TextRange } from './pattern.ts';
import { placeholdersIn } from './placeholders.ts';
import { gapsIn, joinOverlaps, type MaskedRange } from './ranges.ts';
import type { Reading } from './reading.ts';
import type { MaskSettings } from './settings.ts';
import { findShapes } from './shapes.ts';
import { identityOf } from './spelling.ts';

/** Text that still yields new values after this many searches is masked whole, which keeps the time linear. */
const MOST_SEARCHES = 8;

export const SHORT_TEXT = 48;
export const NOTHING_KNOWN = new KnownValues();

interface Place {
  field: KeyField;
  identifier?: boolean;
  reading: Reading;
}

/** Searches a text that has been read, by every rule: its keys, shapes, the user's patterns and the record's values. */
export class Search {
  readonly #patterns: [kind: string, pattern: Pattern][];
  readonly #allow: readonly string[];
  readonly #allowedByKind = new Map<string, Set<string>>();

  constructor({ patterns, allow }: MaskSettings) {
    this.#patterns = Object.entries(patterns).map(([name, source]) => [
      name.toLowerCase(),
      compilePattern(source, { failsSafe: true }),
    ]);
    this.#allow = allow;
  }

  /** Sorted, separate spans of the text as it was written. */
  spans(written: string, place: Place, known: KnownValues): MaskedRange[] {
    const { text, unescaped, keyed } = place.reading;
    // Most values of a tool's result are short, and hold nothing.
    const isPlain =
      text.length <= SHORT_TEXT && !unescaped && !place.field.kind && keyed.length === 0 && !text.includes('[');
    if (isPlain && this.#findOnce(written, { start: 0, end: text.length }, place, known).length === 0) return [];
    const original = unescaped?.text ?? written;
    const values: MaskedRange[] = [];
    for (const entry of keyed) {
      for (const span of this.#search(original, entry, { ...place, field: entry.field }, known)) values.push(span);
    }
    const spans = this.#search(original, { start: 0, end: text.length }, place, known, joinOverlaps(values));
    if (!unescaped) return spans;
    const placed = spans.map(
      (span): MaskedRange =>
        unescaped.written({ ...span, spelling: span.spelling ?? text.slice(span.start, span.end) }),
    );
    // A user's pattern may be written for the text as it was sent.
    const own = unmaskedParts(written).flatMap(({ start, end }) =>
      this.#ownMatches(written.slice(start, end)).map((span) => moved(span, start)),
    );
    return joinOverlaps(
      placed.concat(own.filter(({ kind, start, end }) => !this.allows(kind, written.slice(start, end)))),
    );
  }

  /**
   * What lies between two finds is searched again on its own, exactly as a second masking would see it between two
   * placeholders, so a second masking finds nothing. `given` are sorted spans that are already known.
   */
  #search(
    original: string,
    whole: TextRange,
    place: Place,
    known: KnownValues,
    given: MaskedRange[] = [],
  ): MaskedRange[] {
    const found: MaskedRange[] = [];
    let next = 0;
    const search = (range: TextRange, round: number): void => {
      const spans = this.#findOnce(original, range, place, round === 1 ? known : NOTHING_KNOWN);
      const first = next;
      if (round === 1) while ((given[next]?.end ?? Infinity) <= range.end) next++;
      const placed =
        next > first
          ? joinOverlaps(
              given
                .slice(first, next)
                .filter(({ start }) => start >= range.start)
                .concat(spans),
            )
          : spans;
      if (!placed[0]) return;
      if (round === MOST_SEARCHES) {
        found.push({ kind: placed[0].kind, ...range });
        return;
      }
      for (const span of placed) found.push(span);
      for (const gap of gapsIn(range, placed)) search(gap, round + 1);
    };
    const placeholders = placeholdersIn(original.slice(whole.start, whole.end)).map((span) => moved(span, whole.start));
    for (const part of gapsIn(whole, placeholders)) search(part, 1);
    return found.length > 1 ? found.sort((a, b) => a.start - b.start) : found;
  }

  #ownMatches(text: string): MaskedRange[] {
    const own: MaskedRange[] = [];
    for (const [kind, pattern] of this.#patterns) {
      if (!pattern.test(text)) continue;
      for (const range of pattern.matches(text)) if (range.end > range.start) own.push({ kind, ...range });
    }
    return own;
  }

  #findOnce(original: string, range: TextRange, place: Place, known: KnownValues): MaskedRange[] {
    const { field, identifier = false, reading } = place;
    const text = reading.text.slice(range.start, range.end);
    const own = this.#ownMatches(original.slice(range.start, range.end));
    const shapes = findShapes(text, field.key, reading.signs);
    const keyed = field.kind && !shapes.some(({ kind }) => kind === field.kind) ? this.#wholeValue(text, field) : [];
    const recurring = known.find(text, identifier);
    if (own.length + keyed.length + recurring.length + shapes.length === 0) return own;
    const spans = own.concat(keyed, recurring, shapes);
    return joinOverlaps(spans)
      .filter(({ kind, start, end }) => !this.allows(kind, text.slice(start, end)))
      .map((span) => moved(span, range.start));
  }

  /** A name is masked word by word, so that `Omar` alone gets the number that it has in `Omar Davis`. */
  #wholeValue(text: string, field: KeyField): MaskedRange[] {
    const { kind = '' } = field;
    const value = text.trim();
    if (kind === HANDLE || !fitsKind(field, value) || this.allows(kind, value)) return [];
    const start = text.length - text.trimStart().length;
    if (kind !== 'name') return [{ kind, start, end: start + value.length }];
    return Array.from(text.matchAll(NAME_WORD), ({ 0: word, index }) => ({
      kind,
      start: index,
      end: index + word.length,
    }));
  }

  allows(kind: string, value: string): boolean {
    if (this.#allow.length === 0) return false;
    const allowed =
      this.#allowedByKind.get(kind) ?? new Set(this.#allow.map((item) => identityOf(kind, item)).filter(Boolean));
    this.#allowedByKind.set(kind, allowed);
    return allowed.has(identityOf(kind, value));
  }
}

function moved({ kind, spelling, start, end }: MaskedRange, by: number): MaskedRange {
  return { kind, spelling, start: start + by, end: end + by };
}

export function unmaskedParts(text: string): TextRange[] {
  return gapsIn({ start: 0, end: text.length }, placeholdersIn(text));
}

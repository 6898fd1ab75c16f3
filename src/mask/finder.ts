import { fitsKind, HANDLE, type KeyField, LIKELY_NAME, NO_FIELD, PersonalKeys } from './keys.ts';
import { KnownValues, NAME_WORD, outlinesIn } from './known-values.ts';
import { compilePattern, type Pattern, type TextRange } from './pattern.ts';
import { placeholdersIn } from './placeholders.ts';
import { gapsIn, joinOverlaps, type MaskedRange } from './ranges.ts';
import { type Reading, read } from './reading.ts';
import type { MaskSettings } from './settings.ts';
import { findShapes } from './shapes.ts';
import { identityOf } from './spelling.ts';
import { StandingText } from './standing.ts';

/** Text that still yields new values after this many searches is masked whole, which keeps the time linear. */
const MOST_SEARCHES = 8;

const SHORT_TEXT = 48;
const REMEMBERED_CHARACTERS = 500_000;

const NOTHING_KNOWN = new KnownValues();

export interface Place {
  field: KeyField;
  /** A key, a tool's name or a label, as opposed to prose. */
  identifier?: boolean;
  /** A long text that comes with every record, such as the system prompt. */
  repeats?: boolean;
  /** What `learn` made of the text, so that `find` need not read it again. */
  reading?: Reading;
}

type ReadPlace = Place & { reading: Reading };

/** Finds personal values in plain text, by every rule. */
export class Finder {
  readonly keys: PersonalKeys;
  readonly #patterns: [kind: string, pattern: Pattern][];
  readonly #bare = new Map<string, number[] | false>();
  /** Undefined for a text that has come only once, as one with a clock in it does. */
  readonly #standing = new Map<string, StandingText | undefined>();
  #remembered = 0;
  readonly #allow: readonly string[];
  readonly #allowedByKind = new Map<string, Set<string>>();
  readonly #sought: RegExp | undefined;

  constructor({ keys, patterns, allow, sought = [] }: MaskSettings) {
    const words = sought
      .flatMap((phrase) => phrase.match(/\p{L}{2,}\*?/gu) ?? [])
      .join('|')
      .replaceAll('*', '\\p{L}*');
    this.#sought = words ? new RegExp(`(?<!\\p{L})(?:${words})(?!\\p{L})`, 'giu') : undefined;
    this.keys = new PersonalKeys(keys);
    this.#patterns = Object.entries(patterns).map(([name, source]) => [
      name.toLowerCase(),
      compilePattern(source, { failsSafe: true }),
    ]);
    this.#allow = allow;
  }

  /**
   * The outlines of a text's words, if it holds nothing by itself. Keys and labels are the same in record after record,
   * so the answer is remembered. For a longer text it is not worth finding out, and is false.
   */
  bare(text: string, { field }: Place): number[] | false {
    // The words of a key can make a number a phone, so a text with digits is bare only where it stands under none.
    if (field.kind || text.length > SHORT_TEXT || (field.key !== '' && /[\d\uff10-\uff19]/.test(text))) return false;
    let bare = this.#bare.get(text);
    if (bare === undefined) {
      const reading = read(text, { field: NO_FIELD }, true, this.keys);
      const marks = reading.mentions.length + reading.keyed.length + placeholdersIn(text).length;
      bare =
        marks === 0 &&
        !reading.unescaped &&
        this.#find(text, { field, reading }, NOTHING_KNOWN).length === 0 &&
        outlinesIn(reading.text);
      this.#bare.set(this.#remember(text), bare);
    }
    return bare;
  }

  /** Adds to `known` the values that a text shows to be personal, and returns the place to give to `find`. */
  learn(text: string, place: Place, fromTool: boolean, known: KnownValues): Place {
    const { field, identifier, repeats } = place;
    const reading = repeats ? this.#readStanding(text, place) : read(text, place, fromTool, this.keys);
    for (const [kind, value] of reading.mentions) this.#learnValue({ key: '', kind }, value, known);
    for (const entry of reading.keyed) this.#learnValue(entry.field, entry.text, known);
    if (field.kind) this.#learnValue(field, reading.text, known);
    return { field, identifier, repeats, reading };
  }

  /** Sorted, separate spans. */
  find(text: string, { field, identifier, repeats, reading }: Place, known: KnownValues): MaskedRange[] {
    const place = { field, identifier, reading: reading ?? read(text, { field, identifier }, false, this.keys) };
    const standing = repeats && this.#standing.get(text);
    return standing ? standing.spans(known, () => this.#find(text, place, known)) : this.#find(text, place, known);
  }

  #learnValue(field: KeyField, text: string, known: KnownValues): void {
    const { kind = '' } = field;
    for (const { start, end } of unmaskedParts(text)) {
      const value = text.slice(start, end).trim();
      if (!fitsKind(field, value) || this.#allows(kind === LIKELY_NAME ? 'name' : kind, value)) continue;
      known.add(kind, kind === LIKELY_NAME && this.#sought ? value.replace(this.#sought, '') : value);
    }
  }

  #readStanding(text: string, place: Place): Reading {
    const standing = this.#standing.get(text);
    if (standing) return standing.reading;
    const isRepeat = this.#standing.has(text);
    const copy = this.#remember(text);
    const reading = read(copy, place, false, this.keys);
    this.#standing.set(copy, isRepeat ? new StandingText(reading) : undefined);
    return reading;
  }

  /** Makes room for a text, and returns a copy: a slice would keep the whole record that it was cut from in memory. */
  #remember(text: string): string {
    this.#remembered += text.length + SHORT_TEXT;
    if (this.#remembered > REMEMBERED_CHARACTERS) {
      this.#bare.clear();
      this.#standing.clear();
      this.#remembered = 0;
    }
    return structuredClone(text);
  }

  #find(written: string, place: ReadPlace, known: KnownValues): MaskedRange[] {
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
      placed.concat(own.filter(({ kind, start, end }) => !this.#allows(kind, written.slice(start, end)))),
    );
  }

  /**
   * What lies between two finds is searched again on its own, exactly as a second masking would see it between two
   * placeholders, so a second masking finds nothing. `given` are sorted spans that are already known.
   */
  #search(
    original: string,
    whole: TextRange,
    place: ReadPlace,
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

  #findOnce(original: string, range: TextRange, place: ReadPlace, known: KnownValues): MaskedRange[] {
    const { field, identifier = false, reading } = place;
    const text = reading.text.slice(range.start, range.end);
    const own = this.#ownMatches(original.slice(range.start, range.end));
    const shapes = findShapes(text, field.key, reading.signs);
    const keyed = field.kind && !shapes.some(({ kind }) => kind === field.kind) ? this.#wholeValue(text, field) : [];
    const recurring = known.find(text, identifier);
    if (own.length + keyed.length + recurring.length + shapes.length === 0) return own;
    const spans = own.concat(keyed, recurring, shapes);
    return joinOverlaps(spans)
      .filter(({ kind, start, end }) => !this.#allows(kind, text.slice(start, end)))
      .map((span) => moved(span, range.start));
  }

  /** A name is masked word by word, so that `Omar` alone gets the number that it has in `Omar Davis`. */
  #wholeValue(text: string, field: KeyField): MaskedRange[] {
    const { kind = '' } = field;
    const value = text.trim();
    if (kind === HANDLE || !fitsKind(field, value) || this.#allows(kind, value)) return [];
    const start = text.length - text.trimStart().length;
    if (kind !== 'name') return [{ kind, start, end: start + value.length }];
    return Array.from(text.matchAll(NAME_WORD), ({ 0: word, index }) => ({
      kind,
      start: index,
      end: index + word.length,
    }));
  }

  #allows(kind: string, value: string): boolean {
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

function unmaskedParts(text: string): TextRange[] {
  return gapsIn({ start: 0, end: text.length }, placeholdersIn(text));
}

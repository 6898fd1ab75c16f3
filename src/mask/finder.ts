import { fitsKind, HANDLE, type KeyField, PersonalKeys } from './keys.ts';
import { KnownValues, NAME_WORD } from './known-values.ts';
import { mentionsIn } from './mentions.ts';
import { compilePattern, type Pattern, type TextRange } from './pattern.ts';
import { placeholdersIn } from './placeholders.ts';
import { gapsIn, joinOverlaps, type MaskedRange } from './ranges.ts';
import type { MaskSettings } from './settings.ts';
import { findShapes } from './shapes.ts';
import { identityOf, plain } from './spelling.ts';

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
}

/** Finds personal values in plain text, by every rule. */
export class Finder {
  readonly keys: PersonalKeys;
  readonly #patterns: [kind: string, pattern: Pattern][];
  readonly #bare = new Map<string, boolean>();
  #remembered = 0;
  readonly #allow: readonly string[];
  readonly #allowedByKind = new Map<string, Set<string>>();

  constructor({ keys, patterns, allow }: MaskSettings) {
    this.keys = new PersonalKeys(keys);
    this.#patterns = Object.entries(patterns).map(([name, source]) => [
      name.toLowerCase(),
      compilePattern(source, { failsSafe: true }),
    ]);
    this.#allow = allow;
  }

  /**
   * Whether a text holds nothing by itself. Keys, labels and the system prompt are the same in record after record,
   * so the answer is remembered. For any other text it is not worth finding out, and is false.
   */
  isBare(text: string, { field, repeats }: Place): boolean {
    // The words of a key can make a number a phone, so a text with digits is bare only where it stands under none.
    if (field.kind || (text.length > SHORT_TEXT && !repeats) || (field.key !== '' && /[\d\uff10-\uff19]/.test(text)))
      return false;
    let bare = this.#bare.get(text);
    if (bare === undefined) {
      const mentions = mentionsIn(text, true, this.keys).length + placeholdersIn(text).length;
      bare = mentions === 0 && this.#findOnce(text, { field }, NOTHING_KNOWN).length === 0;
      this.#remembered += text.length + SHORT_TEXT;
      if (this.#remembered > REMEMBERED_CHARACTERS) {
        this.#bare.clear();
        this.#remembered = 0;
      }
      // A copy, since a slice would keep the whole record that it was cut from in memory.
      this.#bare.set(structuredClone(text), bare);
    }
    return bare;
  }

  holdsKnown(text: string, { identifier = false }: Place, known: KnownValues): boolean {
    return !known.isEmpty && known.find(plain(text), identifier).length > 0;
  }

  /** Adds to `known` the values that stand under a personal key: the text's own, or one written in it. */
  learn(text: string, { kind }: KeyField, fromTool: boolean, known: KnownValues): void {
    const values = mentionsIn(text, fromTool, this.keys);
    if (kind) for (const { start, end } of unmaskedParts(text)) values.push([kind, text.slice(start, end)]);
    for (const [valueKind, written] of values) {
      const value = plain(written).trim();
      if (fitsKind(valueKind, value) && !this.#allows(valueKind, value)) known.add(valueKind, value);
    }
  }

  /**
   * Sorted, separate spans. What lies between two finds is searched again on its own, exactly as a second masking
   * would see it between two placeholders, so a second masking finds nothing.
   */
  find(text: string, place: Place, known: KnownValues): MaskedRange[] {
    const found: MaskedRange[] = [];
    const search = (range: TextRange, round: number): void => {
      const spans = this.#findOnce(text.slice(range.start, range.end), place, known);
      if (!spans[0]) return;
      if (round === MOST_SEARCHES) {
        found.push({ kind: spans[0].kind, ...range });
        return;
      }
      const placed = spans.map(({ kind, spelling, start, end }) => ({
        kind,
        spelling,
        start: start + range.start,
        end: end + range.start,
      }));
      for (const span of placed) found.push(span);
      for (const gap of gapsIn(range, placed)) search(gap, round + 1);
    };
    for (const part of unmaskedParts(text)) search(part, 1);
    return found.sort((a, b) => a.start - b.start);
  }

  #findOnce(original: string, { field, identifier = false }: Place, known: KnownValues): MaskedRange[] {
    const text = plain(original);
    const own: MaskedRange[] = [];
    for (const [kind, pattern] of this.#patterns) {
      if (!pattern.test(original)) continue;
      for (const range of pattern.matches(original)) if (range.end > range.start) own.push({ kind, ...range });
    }
    const shapes = findShapes(text, field.key);
    const keyed =
      field.kind && !shapes.some(({ kind }) => kind === field.kind) ? this.#wholeValue(text, field.kind) : [];
    const recurring = known.find(text, identifier);
    if (own.length + keyed.length + recurring.length + shapes.length === 0) return own;
    const spans = own.concat(keyed, recurring, shapes);
    return joinOverlaps(spans).filter(({ kind, start, end }) => !this.#allows(kind, text.slice(start, end)));
  }

  /** A name is masked word by word, so that `Omar` alone gets the number that it has in `Omar Davis`. */
  #wholeValue(text: string, kind: string): MaskedRange[] {
    const value = text.trim();
    if (kind === HANDLE || !fitsKind(kind, value) || this.#allows(kind, value)) return [];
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

function unmaskedParts(text: string): TextRange[] {
  return gapsIn({ start: 0, end: text.length }, placeholdersIn(text));
}

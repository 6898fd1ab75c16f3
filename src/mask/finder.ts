import { fitsKind, type KeyField, LIKELY_NAME, NO_FIELD, PersonalKeys } from './keys.ts';
import { type KnownValues, outlinesIn } from './known-values.ts';
import { flagsOf, ORDINARY } from './lexicon.ts';
import { placeholdersIn } from './placeholders.ts';
import type { MaskedRange } from './ranges.ts';
import { type Reading, read } from './reading.ts';
import { NOTHING_KNOWN, Search, SHORT_TEXT, unmaskedParts } from './search.ts';
import type { MaskSettings } from './settings.ts';
import { StandingText } from './standing.ts';

const REMEMBERED_CHARACTERS = 500_000;

export interface Place {
  field: KeyField;
  /** A key, a tool's name or a label, as opposed to prose. */
  identifier?: boolean;
  /** A long text that comes with every record, such as the system prompt. */
  repeats?: boolean;
  /** What `learn` made of the text, so that `find` need not read it again. */
  reading?: Reading;
}

/** The words of graders' phrases that may be meant as names. "we will refund" and «ма*» must not spare Will or Мария. */
function namesAmong(phrases: string[]): RegExp | undefined {
  const words = phrases
    .flatMap((phrase) => phrase.match(/\p{L}{5,}\*|\p{L}{2,}(?![\p{L}*])/gu) ?? [])
    .filter((word) => !(flagsOf(word) & ORDINARY) || /^\p{Lu}/u.test(word));
  const anyOf = words.join('|').replaceAll('*', String.raw`\p{L}*`);
  return anyOf ? new RegExp(String.raw`(?<!\p{L})(?:${anyOf})(?!\p{L})`, 'giu') : undefined;
}

/** Learns personal values from plain text, and then finds them. It remembers the texts that come again and again. */
export class Finder {
  readonly keys: PersonalKeys;
  readonly #search: Search;
  readonly #bare = new Map<string, number[] | false>();
  /** Undefined for a text that has come only once, as one with a clock in it does. */
  readonly #standing = new Map<string, StandingText | undefined>();
  #remembered = 0;
  readonly #sought: RegExp | undefined;

  constructor(settings: MaskSettings) {
    this.keys = new PersonalKeys(settings.keys);
    this.#search = new Search(settings);
    this.#sought = namesAmong(settings.sought ?? []);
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
        this.#search.spans(text, { field, reading }, NOTHING_KNOWN).length === 0 &&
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
    return standing
      ? standing.spans(known, () => this.#search.spans(text, place, known))
      : this.#search.spans(text, place, known);
  }

  #learnValue(field: KeyField, text: string, known: KnownValues): void {
    const { kind = '' } = field;
    for (const { start, end } of unmaskedParts(text)) {
      const value = text.slice(start, end).trim();
      if (!fitsKind(field, value) || this.#search.allows(kind === LIKELY_NAME ? 'name' : kind, value)) continue;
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
}

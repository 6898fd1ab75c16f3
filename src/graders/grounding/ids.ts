import { type Json, parseIfJson } from '../../domain/json.ts';
import { foldText } from '../../domain/spelling.ts';
import type { Pattern } from '../../mask/pattern.ts';
import { plain } from '../../mask/spelling.ts';
import { proseOf, wholeWords } from '../wording.ts';
import { figuresIn } from './money.ts';
import type { Claim, GroundingSources } from './sources.ts';

export type Id = Claim & { identity: string };

/** A masked name may be a part of an id: `[NAME_1]_[NAME_2]_5901`. */
const PART = '(?:[a-zа-яё\\d]{1,128}|\\[[a-z][a-z\\d_]{0,31}_\\d{1,6}\\])';
const TOKEN = new RegExp(`${PART}(?:[-_]${PART}){0,15}`, 'gi');
const DIGIT = /\d/;

const ID_SHAPES = [
  /^\d{6,}$/,
  // HAT123, 4WQ150 or L1002, but not a measure such as 128GB or 1920X1080.
  /(?:^|-)(?!\d+[A-ZА-Я]{1,3}(?:-|$)|\d+[XХ]\d+$|\d\dT\d\d)(?=\d*[A-ZА-Я])(?=[A-ZА-Я]*\d)[A-ZА-Я\d]{5,}(?:-|$)/,
  /^[A-ZА-Я]{1,8}-(?:[A-ZА-Я\d]{1,8}-){0,3}\d{3}/,
  /[a-zа-я\]]_[a-z]{0,8}\d{3}|[a-zа-я]-?\d{5}/i,
  /^(?=[a-f]*\d)(?=\d*[a-f])[a-f\d]{8,}(?:-|$)|^[a-f\d]{8}-[a-f\d]{4}-/,
  // A number that the masker hid can be invented like any other.
  /^\[(?!NAME_|ADDRESS_|POSTCODE_|BIRTH_DATE_)[A-Z][A-Z\d_]*\]$/,
];
/** Too short to be an id by its shape, a number is one when the text calls it so. */
const NUMBERED = /(?:[#№]|(?:order|ticket|invoice) (?:number|no\.)(?: is)?|номер (?:заказа|заявки))[ :*]{0,4}$/i;
const STANDARD = /^(?:ISO|IEC|RFC|SHA|AES|ГОСТ|COVID|UTC|GMT|FORM)-?\d/;
const EXAMPLE = wholeWords(
  "(?:e\\.g|for example|for instance|examples?|such as|format(?:ted)?|например|к примеру|вида|формате?)(?![a-zа-я])(?:[^.!?\\n]|(?<=e\\.g)\\.){0,60}$|(?<!(?:would|you|'d) )like[\\s:\"'`*#(“]{1,6}$",
);
const LOOK_BACK = 80;
const MOST_PARTS = 16;

export function isIdLike(token: string): boolean {
  return (
    token.length >= 5 && DIGIT.test(token) && ID_SHAPES.some((shape) => shape.test(token)) && !STANDARD.test(token)
  );
}

export function idTokensIn(text: string): string[] {
  return (text.match(TOKEN) ?? []).filter(isIdLike);
}

/** A long run of digits may be money, or the tail of a fraction. */
function isQuantity(text: string, start: number, digits: string): boolean {
  if (!/^\d+$/.test(digits)) return false;
  const before = text.slice(Math.max(0, start - 5), start);
  const after = text.slice(start + digits.length, start + digits.length + 20);
  if (/\d\.$/.test(before) || /^[.,]\d\d?(?!\d)/.test(after)) return true;
  return figuresIn(before + digits + after).some(({ isMoney, quote }) => isMoney && quote.includes(digits));
}

/** The ids that a message states. One that only shows the user a format is not stated. */
export function idsIn(message: Json, patterns: readonly Pattern[]): Id[] {
  const written = proseOf(message);
  const text = plain(written);
  const ids: Id[] = [];
  const take = (start: number, quote: string): void => {
    if (EXAMPLE.test(foldText(text.slice(Math.max(0, start - LOOK_BACK), start)))) return;
    ids.push({ quote: written.slice(start, start + quote.length), identity: foldText(quote) });
  };
  for (const pattern of patterns) {
    for (const { start, end } of pattern.matches(text)) if (end > start) take(start, text.slice(start, end));
  }
  if (patterns.length > 0 || !DIGIT.test(text)) return ids;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const isNumbered = /^\d{3,5}$/.test(token) && NUMBERED.test(text.slice(Math.max(0, index - LOOK_BACK), index));
    if ((isNumbered || isIdLike(token)) && !isQuantity(text, index, token)) take(index, token);
  }
  return ids;
}

/** Keys are read too: `payment_methods` may be an object with an id for each key. */
function wordsOf(source: Json): string {
  const structure = parseIfJson(source);
  return typeof structure === 'string' ? structure : JSON.stringify(structure).replace(/\\+[nrt]/g, ' ');
}

/** People shorten `gift_card_2200803` to its number, or to `card_2200803`. */
function partsOf(token: string): string[] {
  const parts = token.split(/[-_]/, MOST_PARTS);
  return [...parts, ...Array.from(token.matchAll(/[-_]/g), ({ index }) => token.slice(index + 1)).slice(0, MOST_PARTS)];
}

/** Sources are read newest first, and only until an id is found: most come from the latest result. */
class Index {
  readonly #seen = new Set<string>();
  readonly #matched = new Set<string>();
  readonly #unmatched: string[] = [];

  constructor(
    readonly unread: Json[],
    private readonly patterns: readonly Pattern[],
  ) {}

  has(id: string): boolean {
    while (!this.#seen.has(id)) {
      const source = this.unread.pop();
      if (source === undefined) return this.#matches(id);
      const text = plain(wordsOf(source));
      this.#unmatched.push(text);
      for (const token of foldText(text).match(TOKEN) ?? []) {
        if (this.patterns.length === 0 && !DIGIT.test(token)) continue;
        this.#seen.add(token);
        if (token.includes('_') || token.includes('-')) for (const part of partsOf(token)) this.#seen.add(part);
      }
    }
    return true;
  }

  /** A user's pattern may match more or less than one token. It is slower, so it is tried last. */
  #matches(id: string): boolean {
    for (const text of this.#unmatched.splice(0)) {
      for (const pattern of this.patterns) {
        for (const { start, end } of pattern.matches(text)) this.#matched.add(foldText(text.slice(start, end)));
      }
    }
    return this.#matched.has(id);
  }
}

export class KnownIds implements GroundingSources<Id> {
  readonly #standing: Index;
  #added: Index;

  constructor(
    private readonly patterns: readonly Pattern[],
    standing: Json[],
  ) {
    this.#standing = new Index(standing, patterns);
    this.#added = new Index([], patterns);
  }

  add(source: Json): void {
    this.#added.unread.push(source);
  }

  forget(): void {
    this.#added = new Index([], this.patterns);
  }

  unsupported(ids: Id[]): Id[] {
    const has = (id: string): boolean => this.#added.has(id) || this.#standing.has(id);
    return ids.filter(({ quote, identity }) => {
      if (has(identity.replace(/^[#№]\s?/, '')) || has(identity)) return false;
      // A hyphen may join two ids, as in HAT014-HAT050, or an id and a word.
      const parts = plain(quote)
        .split('-')
        .filter((part) => DIGIT.test(part));
      return parts.length === 0 || !parts.every((part) => isIdLike(part) && has(foldText(part)));
    });
  }
}

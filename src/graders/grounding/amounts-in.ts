import { isObject, type Json, parseIfJson } from '../../domain/json.ts';
import { type Figure, figuresIn } from './money.ts';

const MONEY_KEY =
  /pric|amount|balance|total|cost|(?<![a-z])(?:fees?|fares?|sum|due|paid|owed|tax(?:es)?|tips?|debt|rent|usd|eur|rub)(?![a-z])|charge|refund|payment$|payout|salary|income|revenue|premium|deposit|discount|cashback|overdraft|interest$|principal|funds|spent|budget|(?:credit|daily|monthly|transfer|withdrawal|spending)_limit|^limit$|credit$|debit$|цен[аы]|сумм|баланс|остат|стоимост|комисси|итог|плат[аеё]|долг|задолж|лимит|кешб[эе]к/;
const OTHER_KEY =
  /(?:^|_)(?:ids?|count|number|date|time|at|year|month|days?|code|percent|qty|quantity|items|pages|seats|bags|baggages|passengers|gb|mb)$/;
const PRICE_PER = /(?:price|cost|fee|amount|charge)_per_/;
const MINOR_KEY = /(?:^|_)(?:cents|minor|minor_units|kopecks)$/;
const PLAIN_NUMBER = /^-?\d[\d\s,.]{0,23}$/;
const CURRENCY_HINT = /[^\w\s:.,/-]|\s|usd|eur|rub/i;
const MOST_SIBLINGS = 6;
const CACHED_KEYS = 10_000;

/** How many cents one unit under a key is: 0 if the key is not about money. */
type Worth = 0 | 1 | 100;

export type Offer = (cents: number, isTotal?: boolean) => void;

/** Reads the amounts in text and in structure, where a key says what a bare number is. */
export class AmountReader {
  readonly #own: Set<string>;
  readonly #keys = new Map<string, Worth | undefined>();

  constructor(ownKeys: readonly string[]) {
    this.#own = new Set(ownKeys);
  }

  /** What a message states as money. */
  quoted(message: Json): Figure[] {
    const figures: Figure[] = [];
    this.#walk(message, 0, (leaf, worth) => {
      const cents = worth ? centsOf(leaf, worth) : undefined;
      if (cents !== undefined) figures.push({ cents, isMoney: true, quote: String(leaf) });
      else if (typeof leaf === 'string') for (const each of figuresIn(leaf)) if (each.isMoney) figures.push(each);
    });
    return figures;
  }

  /** What a source lets the agent state. In plain text, that is any number. */
  offered(source: Json, add: Offer): void {
    const structure = parseIfJson(source);
    if (typeof structure !== 'object') {
      for (const { cents } of figuresIn(String(structure))) add(cents);
      return;
    }
    const onLeaf = (leaf: string | number, worth: Worth): void => {
      const cents = worth || (typeof leaf === 'number' && leaf % 1 !== 0) ? centsOf(leaf, worth || 100) : undefined;
      if (cents !== undefined) add(cents);
      else if (typeof leaf === 'string' && CURRENCY_HINT.test(leaf)) {
        for (const each of figuresIn(leaf)) if (worth || each.isMoney || each.cents % 100) add(each.cents);
      }
    };
    this.#walk(structure, 0, onLeaf, (siblings) => this.totals(siblings, add));
  }

  /** Each field's total over a few objects, and over each half of them: a trip out and back. */
  totals(siblings: Json[], add: Offer): void {
    const { length } = siblings;
    if (length < 2 || length > MOST_SIBLINGS || !siblings.every(isObject)) return;
    const halves = length > 2 && length % 2 === 0 ? [siblings.slice(0, length / 2), siblings.slice(length / 2)] : [];
    for (const group of [siblings, ...halves]) {
      const totals = new Map<string, number>();
      for (const sibling of group) this.#addUp(sibling, 0, '', totals);
      for (const total of totals.values()) add(total, true);
    }
  }

  /** Adds an object's amounts to the totals of their fields: `price`, or `prices.economy`. */
  #addUp(item: unknown, inherited: Worth, path: string, totals: Map<string, number>): void {
    if (!isObject(item)) return;
    for (const key in item) {
      const [value, worth] = [item[key], this.#worth(key) ?? inherited];
      if (!worth) continue;
      const cents = centsOf(value, worth);
      if (cents !== undefined) totals.set(path + key, (totals.get(path + key) ?? 0) + cents);
      else if (!path) this.#addUp(value, worth, `${key}.`, totals);
    }
  }

  #walk(
    written: Json | undefined,
    worth: Worth,
    onLeaf: (leaf: string | number, worth: Worth) => void,
    onSiblings?: (siblings: Json[]) => void,
  ): void {
    const value = parseIfJson(written);
    if (typeof value === 'string' || typeof value === 'number') onLeaf(value, worth);
    if (typeof value !== 'object' || value === null) return;
    onSiblings?.(Array.isArray(value) ? value : Object.values(value));
    if (Array.isArray(value)) for (const item of value) this.#walk(item, worth, onLeaf, onSiblings);
    else for (const key in value) this.#walk(value[key], this.#worth(key) ?? worth, onLeaf, onSiblings);
  }

  /** Undefined for a key that says nothing, such as `economy` under `prices`. */
  #worth(key: string): Worth | undefined {
    const cached = this.#keys.get(key);
    if (cached !== undefined || this.#keys.has(key)) return cached;
    const words = key.replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, '_').toLowerCase();
    let worth: Worth | undefined;
    if (MINOR_KEY.test(words)) worth = 1;
    else if (this.#own.has(key) || PRICE_PER.test(words)) worth = 100;
    else if (OTHER_KEY.test(words)) worth = 0;
    else if (MONEY_KEY.test(words)) worth = 100;
    if (this.#keys.size >= CACHED_KEYS) this.#keys.clear();
    this.#keys.set(key, worth);
    return worth;
  }
}

function centsOf(value: unknown, worth: Worth): number | undefined {
  if (typeof value === 'number') return Math.round(Math.abs(value) * worth);
  if (typeof value !== 'string' || !PLAIN_NUMBER.test(value)) return undefined;
  if (!Number.isNaN(Number(value))) return centsOf(Number(value), worth);
  const [figure] = figuresIn(value);
  return figure && Math.round((figure.cents * worth) / 100);
}

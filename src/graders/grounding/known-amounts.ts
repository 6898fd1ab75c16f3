import { isObject, type Json, parseIfJson } from '../../domain/json.ts';
import { proseOf } from '../wording.ts';
import type { AmountReader, Offer } from './amounts-in.ts';
import { countsIn, derive, isSumOrDifference } from './arithmetic.ts';
import { idTokensIn, isIdLike } from './ids.ts';
import type { Figure } from './money.ts';
import type { Claim, GroundingSources } from './sources.ts';

export type Amount = Figure & Claim;

/** Bounds the work for each amount, and with it the wrong amounts that chance would explain. */
const MOST_RECENT = 128;
const MOST_IDS = 8;

class Offers {
  readonly amounts = new Set<number>();
  readonly totals = new Set<number>();

  readonly add: Offer = (cents, isTotal) => (isTotal ? this.totals : this.amounts).add(cents);

  explain(cents: number, counts: number[]): boolean {
    return this.amounts.has(cents) || this.totals.has(cents) || counts.some((count) => this.totals.has(cents / count));
  }
}

/** The ids in an item of a list, or in its parts if it is a list itself. */
function idsOf(item: Json): string[] {
  if (Array.isArray(item)) return item.flatMap(idsOf);
  const values = isObject(item) ? Object.values(item) : [];
  return values.filter((value): value is string => typeof value === 'string' && isIdLike(value));
}

/** All that this part of a conversation has shown the agent. */
class Shown {
  readonly general = new Offers();
  /** The items of results that are lists, all together and by id. */
  readonly listed = new Offers();
  readonly items = new Map<string, Offers>();
  readonly recent: number[] = [];
  previous: number[] = [];
}

export class KnownAmounts implements GroundingSources<Amount> {
  readonly #standing = new Offers();
  #standingRecent?: number[];
  #shown = new Shown();

  constructor(
    private readonly reader: AmountReader,
    standing: Json[],
  ) {
    this.#standing.add(0);
    for (const source of standing) reader.offered(source, this.#standing.add);
  }

  add(written: Json): void {
    const { general, listed, items, recent } = this.#shown;
    const source = parseIfJson(written);
    const into =
      (...targets: Offers[]): Offer =>
      (cents, isTotal) => {
        if (!isTotal) recent.push(cents);
        for (const target of targets) target.add(cents, isTotal);
      };
    if (!Array.isArray(source) || source.length < 2) {
      this.reader.offered(source, into(general));
      return;
    }
    this.reader.totals(source, general.add);
    for (const item of source) {
      const owners = idsOf(item)
        .slice(0, MOST_IDS)
        .map((id) => {
          const offers = items.get(id) ?? new Offers();
          items.set(id, offers);
          return offers;
        });
      this.reader.offered(item, owners.length > 0 ? into(listed, ...owners) : into(general));
    }
  }

  forget(): void {
    this.#shown = new Shown();
  }

  unsupported(amounts: Amount[], message: Json): Amount[] {
    const { general, previous } = this.#shown;
    const isOpen = ({ cents }: Amount): boolean => !accepted.has(cents);
    const accepted = new Set(
      amounts
        .map(({ cents }) => cents)
        .filter((cents) => general.amounts.has(cents) || this.#standing.amounts.has(cents)),
    );
    if (amounts.some(isOpen)) {
      const text = proseOf(message);
      const counts = countsIn(text);
      const named = this.#itemsNamedIn(text);
      for (const { cents } of amounts) {
        const items = named && cents % 100 === 0 ? named : this.#shown.listed;
        if ([general, this.#standing, items].some((offers) => offers.explain(cents, counts))) accepted.add(cents);
      }
      for (const { cents } of this.#implied(amounts.filter(isOpen))) accepted.add(cents);
      derive(amounts, accepted, previous, counts);
    }
    // An unsupported amount is reported by itself. Right arithmetic on it is no second fault.
    this.#shown.previous = amounts.map(({ cents }) => cents);
    for (const cents of accepted) general.add(cents);
    return amounts.filter(isOpen);
  }

  /**
   * A search's hundred prices hold nearly any whole amount. So a message that names some of its items may quote
   * only theirs.
   */
  #itemsNamedIn(text: string): Offers | undefined {
    const { items } = this.#shown;
    let named: Offers | undefined;
    for (const id of items.size > 0 ? new Set(idTokensIn(text)) : []) {
      const item = items.get(id);
      if (!item) continue;
      named ??= new Offers();
      for (const cents of [...item.amounts].slice(-MOST_RECENT)) named.add(cents);
      for (const cents of [...item.totals].slice(-MOST_RECENT)) named.add(cents, true);
    }
    return named;
  }

  /** What needs no operands shown: "1.2 million" for a known amount, and the sum or difference of two with cents. */
  #implied(open: Amount[]): Amount[] {
    if (!open.some(({ cents, step }) => step || cents % 100)) return [];
    this.#standingRecent ??= [...this.#standing.amounts].slice(-MOST_RECENT);
    const recent = [...this.#standingRecent, ...this.#shown.recent.slice(-MOST_RECENT)];
    const withCents = new Set(recent.filter((cents) => cents % 100));
    return open.filter(({ cents, step }) =>
      step
        ? recent.some((known) => Math.abs(known - cents) <= step / 2)
        : cents % 100 && isSumOrDifference(cents, withCents),
    );
  }
}

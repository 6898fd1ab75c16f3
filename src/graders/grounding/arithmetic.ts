import type { Json } from '../../domain/json.ts';
import { type AmountReader, MULTIPLES } from './amounts-in.ts';
import type { Figure } from './money.ts';
import type { Claim, Evidence } from './sources.ts';

export type Amount = Figure & Claim;

/** These bound the work for each amount, and with it the number of wrong amounts that chance would explain. */
const MOST_OPERANDS = 64;
const MOST_RECENT = 256;
const LONGEST_RUN = 8;
const ROUNDS = 4;

function isSumOrDifference(cents: number, operands: readonly number[], among: ReadonlySet<number>): boolean {
  return operands.some((operand) => among.has(cents - operand) || among.has(cents + operand));
}

/** The totals of neighbouring amounts: a bill's lines. */
function runTotals(amounts: readonly number[]): Set<number> {
  const totals = new Set<number>();
  for (let start = 0; start < amounts.length; start++) {
    let total = 0;
    for (const cents of amounts.slice(start, start + LONGEST_RUN)) {
      total += cents;
      totals.add(total);
    }
  }
  return totals;
}

/**
 * Accepts the amounts that the sources hold, and arithmetic whose operands the agent has shown. Any two of a search
 * result's hundred prices would add up to nearly any whole amount, so those may not be combined unseen.
 */
export class KnownAmounts implements Evidence<Amount> {
  readonly #standing = new Set([0]);
  readonly #standingList: number[];
  #known = new Set<number>();
  #recent: number[] = [];
  #shownBefore: number[] = [];

  constructor(
    private readonly reader: AmountReader,
    standing: Json[],
  ) {
    for (const source of standing) reader.offered(source, (cents) => this.#standing.add(cents));
    this.#standingList = [...this.#standing].slice(-MOST_RECENT);
  }

  add(source: Json): void {
    this.reader.offered(source, (cents) => {
      if (!this.#known.has(cents)) this.#recent.push(cents);
      this.#known.add(cents);
    });
  }

  forget(): void {
    this.#known = new Set();
    this.#recent = [];
    this.#shownBefore = [];
  }

  unsupported(amounts: Amount[]): Amount[] {
    const isKnown = ({ cents }: Amount): boolean => this.#known.has(cents) || this.#standing.has(cents);
    const accepted = new Set(amounts.filter(isKnown).map(({ cents }) => cents));
    const isOpen = ({ cents }: Amount): boolean => !accepted.has(cents);
    let open = amounts.filter(isOpen);

    if (open.some(({ cents, step }) => step || cents % 100)) {
      const recent = [...this.#standingList, ...this.#recent.slice(-MOST_RECENT)];
      const withCents = recent.filter((cents) => cents % 100);
      const among = new Set(withCents);
      for (const { cents, step } of open) {
        const isRounded = step && recent.some((known) => Math.abs(known - cents) <= step / 2);
        if (isRounded || (cents % 100 && isSumOrDifference(cents, withCents, among))) accepted.add(cents);
      }
      open = open.filter(isOpen);
    }

    const shown = (): number[] => amounts.filter((amount) => !isOpen(amount)).map(({ cents }) => cents);
    for (let round = 0; round < ROUNDS && open.length > 0; round++) {
      const totals = runTotals(shown());
      const among = new Set([...this.#shownBefore, ...accepted]);
      const operands = [...among].slice(-MOST_OPERANDS);
      for (const { cents } of open) {
        const isMultiple = MULTIPLES.some((times) => among.has(cents / times));
        if (!isMultiple && !totals.has(cents) && !isSumOrDifference(cents, operands, among)) continue;
        accepted.add(cents);
      }
      const left = open.filter(isOpen);
      if (left.length === open.length) break;
      open = left;
    }

    this.#shownBefore = [...accepted].slice(-MOST_OPERANDS);
    for (const cents of accepted) this.#known.add(cents);
    return open;
  }
}

import type { Figure } from './money.ts';

/**
 * How far a calculation's operands may stand from its result, in amounts. Few whole numbers are possible, so with
 * many operands chance would explain a wrong one. With cents it is a hundred times less likely to.
 */
const REACH = {
  whole: { before: 7, after: 2, strides: [1] },
  withCents: { before: 32, after: 16, strides: [1, 2, 3] },
};
const LONGEST_RUN = 8;
const LONGEST_CHAIN = 4;
const ROUNDS = 4;

const COUNT_WORDS = [
  'two|both|twice|дв[аеу]х?|дво(?:их|е)|об[ае]',
  'three|тр[иеё]х?|троих',
  'four|четыр[её]х?',
  'five|пят[ьи]',
];
const COUNT = new RegExp(
  `(?<![\\w$.,:-])\\d\\d?(?![\\w:%]|[.,-]\\d|\\.[ *])|(?<=[x×])\\d\\d?\\b|(?<![a-zа-я])(?:(${COUNT_WORDS.join(')|(')}))(?![a-zа-я])`,
  'gi',
);
const MOST_COUNTS = 8;

/** What a message may multiply by: "3 passengers", "× 2", "both". */
export function countsIn(text: string): number[] {
  const counts = new Set<number>();
  for (const [whole, ...words] of text.matchAll(COUNT)) {
    const count = Number(whole) || words.findIndex(Boolean) + 2;
    if (count > 1 && counts.add(count).size === MOST_COUNTS) break;
  }
  return [...counts];
}

export function isSumOrDifference(cents: number, operands: ReadonlySet<number>): boolean {
  for (const operand of operands) if (operands.has(cents - operand) || operands.has(cents + operand)) return true;
  return false;
}

/** Whether the nearest amounts add up to it, as a bill's lines do, or one column of a table. */
function isTotal(cents: number, nearestFirst: number[], stride: number): boolean {
  let total = 0;
  for (let at = 0; at < Math.min(nearestFirst.length, LONGEST_RUN * stride); at += stride) {
    total += nearestFirst[at] ?? 0;
    if (total === cents) return true;
  }
  return false;
}

/** Two steps on the nearest amounts: a price less what was paid towards it, or "2 × ($350 + $499)". */
function isTwoSteps(cents: number, nearestFirst: number[], counts: number[]): boolean {
  let total = 0;
  for (const [at, amount] of nearestFirst.slice(0, LONGEST_CHAIN).entries()) {
    if (amount - total === cents) return true;
    total += amount;
    if (at === 1 && counts.includes(cents / total)) return true;
  }
  return false;
}

/** Adds to `accepted` the amounts of a message that follow from others in it, or in the message before. */
export function derive(amounts: Figure[], accepted: Set<number>, previous: number[], counts: number[]): void {
  const farthest = REACH.withCents.before;
  const shown = (from: number, to: number): number[] =>
    amounts
      .slice(Math.max(0, from), to)
      .map(({ cents }) => cents)
      .filter((cents) => accepted.has(cents));

  for (let round = 0, size = -1; round < ROUNDS && accepted.size > size; round++) {
    size = accepted.size;
    for (const [at, { cents }] of amounts.entries()) {
      if (accepted.has(cents)) continue;
      const reach = cents % 100 ? REACH.withCents : REACH.whole;
      const [before, after] = [shown(at - farthest, at).reverse(), shown(at + 1, at + 1 + farthest)];
      const recent = new Set([...before, ...previous.slice(-farthest).reverse()]);
      const operands = new Set([...[...recent].slice(0, reach.before), ...after.slice(0, reach.after)]);
      // One other amount may stand between a bill's lines and their total.
      const runs = [before, before.slice(before.findIndex((each) => each !== before[0]))];
      if (
        counts.some((count) => operands.has(cents / count)) ||
        isSumOrDifference(cents, operands) ||
        runs.some((run) => isTwoSteps(cents, run, counts)) ||
        reach.strides.some((stride) => [...runs, after].some((run) => isTotal(cents, run, stride)))
      ) {
        accepted.add(cents);
      }
    }
  }
}

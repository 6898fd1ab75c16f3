import { type Interval, wilson, Z_95 } from './wilson.ts';

export interface Estimate extends Interval {
  value: number;
}

export interface VerdictCounts {
  pass: number;
  fail: number;
}

/** By the judge's verdict, and then by the person's. */
export interface Confusion {
  pass: VerdictCounts;
  fail: VerdictCounts;
}

export interface Agreement {
  /** Null if the person gave one label throughout: any judge then scores 0, or 0/0. */
  kappa: Estimate | null;
  agreement: Estimate;
  /** Of what the person fails, the share that the judge fails. */
  sensitivity: Estimate | null;
  /** Of what the person passes, the share that the judge passes. */
  specificity: Estimate | null;
  /** The share that the person would fail. */
  failureRate: Estimate;
}

/** `q` is the judge's failure rate; `r1` and `r0` are the person's, among the judge's failures and its passes. */
type Rates = Record<'q' | 'r1' | 'r0', number>;

export const total = ({ pass, fail }: VerdictCounts): number => pass + fail;

/** With no trials, the middle of an interval that holds every rate. */
export function share(k: number, n: number): Estimate {
  return { value: n > 0 ? k / n : 0.5, ...wilson(k, n) };
}

/**
 * A function of independent estimates. Each is moved to its bounds in turn, and the moves are added in quadrature, as
 * in Newcombe's interval for a difference. Unlike a standard error, this stays wide when a cell is empty.
 */
export function combined<Name extends string>(
  parts: Record<Name, Estimate>,
  of: (values: Record<Name, number>) => number,
  least = 0,
): Estimate {
  const entries = Object.entries<Estimate>(parts);
  const centre = Object.fromEntries(entries.map(([name, { value }]) => [name, value])) as Record<Name, number>;
  const value = of(centre);
  const moves = entries.flatMap(([name, { low, high }]) =>
    [low, high].map((bound) => of({ ...centre, [name]: bound }) - value),
  );
  return {
    value,
    low: Math.max(least, value - Math.hypot(...moves.filter((move) => move < 0))),
    high: Math.min(1, value + Math.hypot(...moves.filter((move) => move > 0))),
  };
}

const failing = ({ q, r1, r0 }: Rates): number => q * r1 + (1 - q) * r0;

function cohensKappa(rates: Rates): number {
  const { q, r1, r0 } = rates;
  const theta = failing(rates);
  const chanceDisagreement = q * (1 - theta) + theta * (1 - q);
  return (2 * q * (1 - q) * (r1 - r0)) / chanceDisagreement || 0;
}

function figureOf(parts: Record<keyof Rates, Estimate>, of: (rates: Rates) => number, least = 0): Estimate {
  const { q, r1, r0 } = parts;
  const { value, low, high } = combined(parts, of, least);
  // Where the judge has few verdicts of one kind, how many they are and how right they are multiply, and a sum of
  // single moves falls short. So both are also moved at once, as far as stays within the same 95%.
  const part = (estimate: Estimate, bound: number): number => estimate.value + (bound - estimate.value) * Math.SQRT1_2;
  const [name, rare] = q.value < 0.5 ? ['r1', r1] : ['r0', r0];
  const joint = [q.low, q.high].flatMap((size) =>
    [rare.low, rare.high].map((rate) => of({ q: part(q, size), r1: r1.value, r0: r0.value, [name]: part(rare, rate) })),
  );
  return { value, low: Math.min(low, ...joint), high: Math.max(high, ...joint) };
}

function correctedRate(q: number, r1: Estimate, r0: Estimate, judged: number): Estimate {
  const margin = Z_95 * Math.sqrt((q * (1 - q)) / judged);
  return combined({ q: { value: q, low: q - margin, high: q + margin }, r1, r0 }, failing);
}

/**
 * Without `population`, the table is a simple random sample. With it, each row of the table is a random sample of
 * those verdicts of the judge, and the rows are weighted to their true sizes.
 */
export function agreementOf({ pass, fail }: Confusion, population?: VerdictCounts): Agreement {
  const judged = population ?? { pass: total(pass), fail: total(fail) };
  const q = share(judged.fail, total(judged));
  const [r1, r0] = [share(fail.fail, total(fail)), share(pass.fail, total(pass))];
  const [humanFails, humanPasses] = [fail.fail + pass.fail, fail.pass + pass.pass];
  const estimate = (k: number, n: number, of: (rates: Rates) => number): Estimate =>
    population ? figureOf({ q, r1, r0 }, of) : share(k, n);
  const all = humanFails + humanPasses;
  return {
    kappa: humanFails > 0 && humanPasses > 0 ? figureOf({ q, r1, r0 }, cohensKappa, -1) : null,
    agreement: estimate(fail.fail + pass.pass, all, ({ q, r1, r0 }) => q * r1 + (1 - q) * (1 - r0)),
    sensitivity: humanFails > 0 ? estimate(fail.fail, humanFails, (at) => (at.q * at.r1) / failing(at)) : null,
    specificity:
      humanPasses > 0 ? estimate(pass.pass, humanPasses, (at) => ((1 - at.q) * (1 - at.r0)) / (1 - failing(at))) : null,
    failureRate: population ? correctedRate(q.value, r1, r0, total(population)) : share(humanFails, all),
  };
}

/** `Pr(Binomial(b + c, ½) ≥ b)`: how surprising `b` changes one way are, beside `c` the other. It is exact. */
export function signTest(b: number, c: number): number {
  const n = b + c;
  // In logarithms, since 2^−n is 0 in floating point past about a thousand pairs.
  let logTerm = -n * Math.LN2;
  let tail = 0;
  for (let k = 0; k <= c; k++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((n - k) / (k + 1));
  }
  return Math.min(1, tail);
}

/** The Kullback-Leibler divergence of a coin with rate `a` from one with rate `p`, in nats. */
export function kl(a: number, p: number): number {
  return (a > 0 ? a * Math.log(a / p) : 0) + (a < 1 ? (1 - a) * Math.log((1 - a) / (1 - p)) : 0);
}

/** The log likelihood ratio for "rate `x` in `n` trials is higher than rate `y` in `m`". It is 0 unless `x > y`. */
export function gTest(x: number, n: number, y: number, m: number): number {
  if (x <= y) return 0;
  const pooled = (n * x + m * y) / (n + m);
  return n * kl(x, pooled) + m * kl(y, pooled);
}

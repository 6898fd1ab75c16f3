/** The Kullback-Leibler divergence of a coin with rate `a` from one with rate `p`, in nats. */
export function kl(a: number, p: number): number {
  return (a > 0 ? a * Math.log(a / p) : 0) + (a < 1 ? (1 - a) * Math.log((1 - a) / (1 - p)) : 0);
}

import type { Cause, Evidence } from '../domain/alert.ts';
import { signTest } from '../stats/sign-test.ts';
import { Z_95 } from '../stats/wilson.ts';

/** Of `m` anchors that were judged again, `b` went from pass to fail and `c` from fail to pass. */
export interface Flips {
  m: number;
  b: number;
  c: number;
}

const SURPRISE = 0.025;

/** The same records have other verdicts, and more often one way than chance allows. */
export function judgeShift({ b, c }: Flips): 'stricter' | 'more_lenient' | undefined {
  if (signTest(b, c) <= SURPRISE) return 'stricter';
  return signTest(c, b) <= SURPRISE ? 'more_lenient' : undefined;
}

/** Whose change a page shows. The agent moved if the rise in failures is clearly more than the anchors' own. */
export function blame({ liveRate: x, baselineRate: y, live, baseline }: Evidence, flips: Flips): Cause {
  const { m, b, c } = flips;
  const variance = (x * (1 - x)) / live.n + (baseline ? (y * (1 - y)) / baseline.n : 0) + (b + c + 1) / m ** 2;
  const agentMoved = (x - y - (b - c) / m) / Math.sqrt(variance) >= Z_95;
  if (judgeShift(flips) === 'stricter') return agentMoved ? 'both' : 'judge';
  return agentMoved ? 'agent' : 'unknown';
}

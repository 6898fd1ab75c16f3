import RandExp from 'randexp';
import { seededRandom } from '../stats/random.ts';

/** Texts made to match. The generator reads JavaScript's syntax, so for a pattern in RE2's own it may give none. */
export function textsLike(source: string): string[] {
  try {
    const generator = new RandExp(source.replace(/^\(\?[ims]+\)/, ''));
    const random = seededRandom(1);
    generator.max = 2;
    generator.randInt = (low, high) => low + Math.floor(random() * (high - low + 1));
    return Array.from({ length: 50 }, () => generator.gen());
  } catch {
    return [];
  }
}

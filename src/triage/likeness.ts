import type { WordHashes } from '../domain/candidate.ts';
import { hashOf } from '../domain/hash.ts';
import { foldText } from '../domain/spelling.ts';

const MAX_WORDS = 60;
/** Cutting a word short is a crude stemmer, and it works for Russian endings as for English ones. */
const STEM = 5;

/** Numbers and placeholders are left out: they differ between repeats of one fault. */
export function wordHashesOf(text: string): WordHashes {
  const words = foldText(text.slice(0, 2000).replace(/\[[A-Z_]+_\d+\]/g, '')).match(/\p{L}{3,}/gu) ?? [];
  const stems = [...new Set(words.map((word) => word.slice(0, STEM)))].slice(0, MAX_WORDS);
  return stems.map((stem) => Number(hashOf(stem) & 0xffffn));
}

/** From 0, no word in common, to 1, the same words. */
export function likeness(a: WordHashes, b: WordHashes): number {
  const shared = a.filter((word) => b.includes(word)).length;
  return a.length + b.length === 0 ? 1 : (2 * shared) / (a.length + b.length);
}

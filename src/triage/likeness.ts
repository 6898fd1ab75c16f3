import { foldText } from '../domain/spelling.ts';
import { hashOf } from '../sample/hash.ts';

/** The words of a text, hashed, so that it can be compared with others after the text itself is gone. */
export type Signature = number[];

const MAX_WORDS = 60;
/** Cutting a word short is a crude stemmer, and it works for Russian endings as for English ones. */
const STEM = 5;

/** Numbers and placeholders are left out: they differ between repeats of one fault. */
export function signatureOf(text: string): Signature {
  const words = foldText(text.slice(0, 2000).replace(/\[[A-Z_]+_\d+\]/g, '')).match(/\p{L}{3,}/gu) ?? [];
  const stems = [...new Set(words.map((word) => word.slice(0, STEM)))].slice(0, MAX_WORDS);
  return stems.map((stem) => Number(hashOf(stem) & 0xffffn));
}

/** From 0, no word in common, to 1, the same words. */
export function likeness(a: Signature, b: Signature): number {
  const shared = a.filter((word) => b.includes(word)).length;
  return a.length + b.length === 0 ? 1 : (2 * shared) / (a.length + b.length);
}

import { foldText } from '../domain/spelling.ts';
import { sha256 } from './files.ts';

/** In a shorter query, one word is too much of the meaning. */
const WORDS_TO_SPARE_ONE = 5;

/**
 * Finds an earlier query that is the same but for case and punctuation (`exact`), or also for word order and one word.
 * A query is filed under the sum of its words' hashes, and that sum less each word, so no two are ever compared.
 */
export class QueryIndex<T> {
  private readonly byText = new Map<string, T>();
  private readonly bySum = new Map<bigint, T>();
  private readonly hashes = new Map<string, bigint>();

  /** Files the query, and returns what it is like. Only queries with the same `setting` can be alike. */
  add(query: string, item: T, setting = ''): { like: T; exact: boolean } | undefined {
    const words = foldText(query.normalize('NFKC')).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [query];
    const text = `${setting}\0${words.join(' ')}`;
    const same = this.byText.get(text);
    if (same !== undefined) return { like: same, exact: true };
    this.byText.set(text, item);

    const hashes = words.map((word) => this.hash(word));
    const sum = hashes.reduce((total, hash) => total + hash, this.hash(`\0${setting}`));
    const sums = [sum, ...(words.length >= WORDS_TO_SPARE_ONE ? hashes.map((hash) => sum - hash) : [])];
    const like = sums.map((each) => this.bySum.get(each)).find((each) => each !== undefined);
    for (const each of sums) if (!this.bySum.has(each)) this.bySum.set(each, item);
    return like === undefined ? undefined : { like, exact: false };
  }

  private hash(word: string): bigint {
    const hash = this.hashes.get(word) ?? BigInt(`0x${sha256(word).slice(0, 16)}`);
    this.hashes.set(word, hash);
    return hash;
  }
}

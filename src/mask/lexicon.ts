import { readFileSync } from 'node:fs';
import { fold } from './spelling.ts';

/** What the word lists say of a word. `lexicon/build.ts` writes them as one hash table, which loads with no parsing. */
export const GIVEN = 1;
export const SURNAME = 2;
/** An everyday word of the language. */
export const ORDINARY = 4;
/** In a dictionary, but seldom used or only with a capital, such as "peter" or «Оскар». */
export const RARE = 8;
/** A place, a company, a product or a month. Two words are listed with a space between them. */
export const THING = 16;
/** A Russian name in the nominative, or a given name that English readers know at sight. */
export const BASIC = 32;
/** An everyday Russian word without its ending. Listing every form would take four times the room. */
export const STEM = 64;

/** The same file for the built code and for the source, which the tests run. */
export const LEXICON_FILE = new URL('../../dist/mask/words.bin', import.meta.url);
export const SLOTS = 2 ** 19;
const FLAGS = 0x7f;
const LONGEST_STEM = 8;

/** The slot that holds a word, or the empty one that would. Slots keep 25 bits of a second hash above the flags. */
function slotOf(table: Uint32Array, word: string, adding = 0): number {
  let [first, second] = [0x811c9dc5, 0];
  for (let at = 0; at < word.length; at++) {
    const code = word.charCodeAt(at);
    first = Math.imul(first ^ code, 0x01000193);
    second = Math.imul(second + code, 0x2c1b3c6d) ^ (second >>> 13);
  }
  const mark = second & ~FLAGS;
  let slot = (first ^ (first >>> 15)) & (SLOTS - 1);
  while (table[slot] && ((table[slot] as number) & ~FLAGS) !== mark) slot = (slot + 1) & (SLOTS - 1);
  if (adding) table[slot] = (table[slot] as number) | mark | adding;
  return slot;
}

export function addWord(table: Uint32Array, word: string, flags: number): void {
  slotOf(table, word, flags);
}

let words: Uint32Array | undefined;

/** The flags of a word that has been folded. */
export function lookUp(word: string): number {
  words ??= new Uint32Array(new Uint8Array(readFileSync(LEXICON_FILE)).buffer);
  return (words[slotOf(words, word)] as number) & FLAGS;
}

const ENDING = /(?<=.{4})[аеийоуыьэюямх]{1,3}$/;

/** The stem of a folded Russian word. It is rough, and serves only to tell everyday words from others. */
export function stemOf(word: string): string {
  return word.replace(ENDING, '').slice(0, LONGEST_STEM);
}

export function isCyrillic(word: string): boolean {
  return word.charCodeAt(0) >> 8 === 4;
}

/** Everyday words that end as surnames and patronymics do are listed whole: «Сомова» is no case of «сомов». */
export const LISTED_WHOLE = /(?:[ое]в|ин)(?:а|у|е|ы|ым|ой)$|(?:вич|вн|ичн)(?:а|у|е|ы|ем|ой)?$/i;

/** The flags of a word, where a Russian one that is not listed is `ORDINARY` if its stem is. */
export function flagsOf(written: string): number {
  const word = fold(written);
  const flags = lookUp(word);
  if (!isCyrillic(word) || flags & ~STEM || LISTED_WHOLE.test(written)) return flags & ~STEM;
  return lookUp(stemOf(word)) & STEM ? ORDINARY : 0;
}

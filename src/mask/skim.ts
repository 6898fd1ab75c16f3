import { classes, classify, DIGIT, LETTER } from './words.ts';

// Running every rule over every text costs several times more than reading the text once. So each rule names the
// words or marks without which it finds nothing, and one pass says which of those a text has. A word is judged once,
// and then known by its hash.

export const A_DIGIT = 1;
/** So many digits, with at most three other characters between one and the next. */
export const FOUR_DIGITS = 2;
export const SIX_DIGITS = 4;
const FIRST_FREE = 3;
const LAST_FREE = 29;
/** Set in all that is cached, so that 0 means "not yet judged". */
const JUDGED = 1 << 30;
const CACHE_BITS = 16;

const tests: ((token: string) => boolean)[] = [];
const ofCharacters = new Int32Array(0x10000);
/** A second hash of each word, and then its signs. */
const ofWords = new Int32Array(2 << CACHE_BITS);

/** A bit for texts in which some run of letters, or some single other character, passes a test. Call it on load. */
export function sign(test: RegExp | ((token: string) => boolean)): number {
  const bit = FIRST_FREE + tests.push(test instanceof RegExp ? (token) => test.test(token) : test) - 1;
  if (bit > LAST_FREE) throw new Error('The masker has more signs than bits. Let two rules share one.');
  return 1 << bit;
}

function judge(token: string): number {
  return tests.reduce((signs, test, at) => (test(token) ? signs | (1 << (FIRST_FREE + at)) : signs), JUDGED);
}

/** The words to point out: those with the sign `alone`, and those with `follows` right after one with `leads`. */
export interface Wanted {
  alone: number;
  leads: number;
  follows: number;
}

export interface Skimmed {
  signs: number;
  /** The wanted words, and whether each comes right after one that leads. */
  words: { start: number; isLed: boolean }[];
}

export function skim(text: string, { alone, leads, follows }: Wanted): Skimmed {
  const words: Skimmed['words'] = [];
  let signs = 0;
  let digits = 0;
  let lastDigit = 0;
  let wanted = alone;
  const kinds = classes;
  const { length } = text;
  for (let at = 0; at < length;) {
    let code = text.charCodeAt(at);
    const kind = kinds[code] || classify(code);
    if (kind !== LETTER) {
      if (kind === DIGIT) {
        digits = at - lastDigit > 4 ? 1 : digits + 1;
        lastDigit = at;
        signs |= digits >= 6 ? SIX_DIGITS : digits >= 4 ? FOUR_DIGITS : A_DIGIT;
      } else {
        if (!ofCharacters[code]) ofCharacters[code] = judge(text.charAt(at));
        signs |= ofCharacters[code] as number;
      }
      at++;
      continue;
    }
    const start = at;
    let first = 0;
    let second = 0;
    do {
      first = (Math.imul(first, 31) + code) | 0;
      second = Math.imul(second ^ code, 0x2c1b3c6d) ^ (second >>> 13);
      code = ++at < length ? text.charCodeAt(at) : 0;
    } while ((kinds[code] || classify(code)) === LETTER);
    // A word has two places, so that two common words do not keep turning each other out.
    let slot = 2 * (Math.imul(first, 0x9e3779b1) >>> (32 - CACHE_BITS));
    if (ofWords[slot] !== second && ofWords[slot + 1]) slot ^= 2;
    if (ofWords[slot] !== second || !ofWords[slot + 1]) {
      ofWords[slot] = second;
      ofWords[slot + 1] = judge(text.slice(start, at));
    }
    const own = ofWords[slot + 1] as number;
    signs |= own;
    if (own & wanted) words.push({ start, isLed: wanted !== alone });
    wanted = own & leads ? alone | follows : alone;
  }
  return { signs, words };
}

export interface PhraseMatch {
  phrase: string;
  /** The text's own spelling of it. */
  quote: string;
}

const WORD = '[\\p{L}\\p{N}]';
const IS_WORD = new RegExp(WORD, 'u');
const MAX_ENDING = 30;

function sourceOf(phrase: string): string {
  return phrase
    .normalize()
    .replace(/[.+?^${}()|[\]\\/]/g, '\\$&')
    .replace(/\*/g, `\\p{L}{0,${MAX_ENDING}}`)
    .replace(/[её]/giu, '[её]')
    .replace(/['’]/g, "['’]")
    .replace(/\s+/g, '[\\s*_]{1,20}');
}

/** The source of a pattern for one phrase, to be compiled with the flags `iu`. */
export function patternOf(written: string): string {
  const phrase = written.trim().normalize();
  const before = IS_WORD.test(phrase.charAt(0)) ? `(?<!${WORD})` : '';
  const after = IS_WORD.test(phrase.slice(-1)) ? `(?!${WORD})` : '';
  return before + sourceOf(phrase) + after;
}

/**
 * Finds phrases as whole words in any alphabet (`\b` knows only ASCII), whatever the case, е or ё, the kind of
 * apostrophe, and the spacing or Markdown emphasis between words. A `*` stands for any letters of the same word.
 */
export function phraseFinder(phrases: readonly string[]): (text: string) => PhraseMatch | undefined {
  const patterns = phrases.map((phrase) => ({ phrase, whole: new RegExp(patternOf(phrase), 'iu') }));
  // Most text holds none of the phrases, and one scan without look-behind says so several times sooner.
  const anywhere = new RegExp(phrases.map((phrase) => sourceOf(phrase.trim().replace(/^\*+/, ''))).join('|'), 'iu');

  return (written) => {
    const text = written.normalize();
    if (!anywhere.test(text)) return undefined;
    for (const { phrase, whole } of patterns) {
      const match = whole.exec(text);
      if (match) return { phrase, quote: match[0] };
    }
    return undefined;
  };
}

import { foldText } from '../domain/spelling.ts';

const VARIANT = /[\u00a0\u2007\u2009\u200b\u202f\u2010-\u2013\u2212\uff0b-\uff19\uff20]/g;
const BEYOND_ASCII = /[\u0080-\uffff]/;
const NUMERIC_KINDS = new Set(['card', 'ssn', 'snils', 'inn', 'passport', 'account', 'ogrnip', 'policy', 'licence']);
/** `+7 916…`, `8 916…` and `916…` are one phone. */
export const NATIONAL_DIGITS = 10;

/** Typographic spaces and dashes, and full-width digits, as ASCII. Every character keeps its position. */
export function plain(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text;
  return text.replace(VARIANT, (character) => {
    if (character >= '\uff00') return character.normalize('NFKC');
    return /[\s\u200b]/.test(character) ? ' ' : '-';
  });
}

/** Lower case, with `ё` as `е`. Every character keeps its position, which `İ` alone would not. */
export function fold(text: string): string {
  return /[İёЁ]/.test(text) ? foldText(text.replaceAll('İ', 'i')) : text.toLowerCase();
}

export function digitsOf(text: string): string {
  return text.replace(/\D/g, '');
}

/** Equal for two spellings of one value. */
export function identityOf(kind: string, value: string): string {
  const text = plain(value);
  if (kind === 'secret') return text;
  if (kind === 'email' || kind === 'ip') return fold(text);
  if (kind === 'phone') return digitsOf(text).slice(-NATIONAL_DIGITS);
  if (NUMERIC_KINDS.has(kind)) return digitsOf(text);
  return fold(text).replace(/[^\p{L}\p{N}]/gu, '');
}

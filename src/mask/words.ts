export const GAP = 1;
export const LETTER = 2;
export const DIGIT = 3;
/** Scripts without spaces: each character is a word. */
export const IDEOGRAPH = 4;

/** Filled in as characters are met; 0 until then. */
export const classes = new Uint8Array(0x10000);

function classAt(text: string, at: number): number {
  const code = text.charCodeAt(at);
  return classes[code] || classify(code);
}

export function classify(code: number): number {
  const character = String.fromCharCode(code);
  let found = GAP;
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u.test(character)) found = IDEOGRAPH;
  else if (/[\p{L}\p{M}]/u.test(character)) found = LETTER;
  else if (/\d/.test(character)) found = DIGIT;
  classes[code] = found;
  return found;
}

/** Where the next word starts, or the text's length. A word is letters or digits, so `omar_davis7` has three. */
export function wordStart(text: string, from: number): number {
  let at = from;
  while (at < text.length && classAt(text, at) === GAP) at++;
  return at;
}

export function wordEnd(text: string, start: number, limit: number = text.length): number {
  const first = classAt(text, start);
  const last = Math.min(limit, text.length);
  let at = start + 1;
  if (first !== IDEOGRAPH) while (at < last && classAt(text, at) === first) at++;
  return at;
}

export function isLetter(text: string, at: number): boolean {
  return at < text.length && classAt(text, at) === LETTER;
}

/** Where the letters that end here begin. */
export function letterStart(text: string, end: number): number {
  let at = end;
  while (at > 0 && isLetter(text, at - 1)) at--;
  return at;
}

export function wordsIn(text: string): string[] {
  const words: string[] = [];
  for (let start = wordStart(text, 0); start < text.length;) {
    const end = wordEnd(text, start);
    words.push(text.slice(start, end));
    start = wordStart(text, end);
  }
  return words;
}

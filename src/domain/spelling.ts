import { closest, distance } from 'fastest-levenshtein';

/** A sentence naming the likely word, if one is close enough to be a slip of the keys. */
export function didYouMean(given: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const word = given.toLowerCase();
  const likely = closest(word, known);
  return distance(word, likely) <= Math.max(2, word.length / 3) ? `Did you mean "${likely}"?` : undefined;
}

/** For searching: without regard to case, or to the dots on ё. */
export function foldText(text: string): string {
  return text.toLowerCase().replaceAll('ё', 'е');
}

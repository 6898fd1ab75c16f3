const ANNOUNCED =
  /(?:(?:code|secret) ?word|(?:кодовое|секретное|контрольное) слово)(?<link>(?: is| was| это)?(?::| ?[=—–-])?) ?(?<quote>["'«“*]{1,2})?(?<![\p{L}\d])(?<word>[\p{L}\d][\p{L}\d-]{2,39})(?<end>["'»”*]{0,2}(?: ?[.,;!\n]|$))?/giu;
const OPENS_CLAUSE = /(?:^|[.,;:!?\n] ?|my |мо[её] )$/i;
/** What is said about a code word, where the word itself could stand. */
const REMARK =
  /^(?:not|please|the|your|wrong|(?:in)?(?:correct|valid)|right|missing|necessary|\p{L}{3,}ed|это|ваше?|(?:не)?(?:верно|правильно|нужно|обязательно)е?|забыла?|подходит|совпадает|\p{L}{3,}(?:[аеё]но|ято|лось|ется))$/iu;

/** A code word is an ordinary word, so only quotes, a capital or its place in the sentence give it away. */
export function codeWordsIn(text: string): string[] {
  if (!/word|слово/i.test(text)) return [];
  return Array.from(text.matchAll(ANNOUNCED)).flatMap(({ groups: { link, quote, word = '', end } = {}, index }) => {
    const isStated = end !== undefined && (link || OPENS_CLAUSE.test(text.slice(Math.max(0, index - 4), index)));
    return (quote || isStated || /^\p{Lu}|\d/u.test(word)) && !REMARK.test(word) ? [word] : [];
  });
}

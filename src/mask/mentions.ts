import { HANDLE } from './keys.ts';
import { sign } from './skim.ts';

const CODE_WORD =
  /(?:(?:code|secret) ?word|(?:кодовое|секретное|контрольное) слово)(?<link>(?: is| was| это)?(?::| ?[=—–-])?) ?(?<quote>["'«“*]{1,2})?(?<![\p{L}\d])(?<word>[\p{L}\d][\p{L}\d-]{2,39})(?<end>["'»”*]{0,2}(?: ?[.,;!\n]|$))?/giu;
const OPENS_CLAUSE = /(?:^|[.,;:!?\n] ?|my |мо[её] )$/i;
/** What is said about a code word, where the word itself could stand. */
export const REMARK =
  /^(?:not|please|the|your|wrong|(?:in)?(?:correct|valid)|right|missing|necessary|\p{L}{3,}ed|это|ваше?|(?:не)?(?:верно|правильно|нужно|обязательно)е?|забыла?|подходит|совпадает|\p{L}{3,}(?:[аеё]но|ято|лось|ется))$/iu;

/** A code word is an ordinary word, so only quotes, a capital or its place in the sentence give it away. */
function codeWordsIn(text: string): string[] {
  return Array.from(text.matchAll(CODE_WORD)).flatMap(({ groups: { link, quote, word = '', end } = {}, index }) => {
    const isStated = end !== undefined && (link || OPENS_CLAUSE.test(text.slice(Math.max(0, index - 4), index)));
    return (quote || isStated || /^\p{Lu}|\d/u.test(word)) && !REMARK.test(word) ? [word] : [];
  });
}

export const DATE = String.raw`\d{1,4}[./-]\d\d?[./-]\d{2,4}|\p{L}{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\d\d? \p{L}{3,9} \d{4}`;
/** People say what a value is before they give it. */
const ANNOUNCEMENT = /sername|ser ?I[Dd]|ser ?id|ogin|DOB|irth|born|ждения|огин/g;
/** Tried where an announcement ends, which is far cheaper than searching the whole text for these. */
const ANNOUNCED = new RegExp(
  [
    `(?:(?<=DOB|[Dd]ate of [Bb]irth|[Дд]ата рождения)|(?<=irth) ?[Dd]ate|(?<=born) on)(?: is)?[ :*-]{1,6}(${DATE})`,
    String.raw`(?<=[Uu]ser ?(?:I[Dd]|id|name)|[Ll]ogin|[Лл]огин)(?: is)?[ :*"'\x60]{1,6}([\w.]{5,64})`,
  ].join('|'),
  'uy',
);
const CODE_WORD_SIGN = sign(/^(?:(?:code|secret)?word|слово)/i);
const ANNOUNCEMENT_SIGN = sign(/ser(?:name|I[Dd]|id)?$|ogin|DOB|irth|born|ждения|огин/);

/** The personal values that a sentence announces. */
export function mentionsIn(text: string, signs: number): [kind: string, value: string][] {
  const mentions: [string, string][] = [];
  if (signs & CODE_WORD_SIGN) for (const word of codeWordsIn(text)) mentions.push(['secret', word]);
  ANNOUNCEMENT.lastIndex = 0;
  while (signs & ANNOUNCEMENT_SIGN && ANNOUNCEMENT.test(text)) {
    ANNOUNCED.lastIndex = ANNOUNCEMENT.lastIndex;
    const [, date, handle] = ANNOUNCED.exec(text) ?? [];
    if (date) mentions.push(['birth_date', date]);
    if (handle) mentions.push([HANDLE, handle]);
  }
  return mentions;
}

import { HANDLE, NO_FIELD, type PersonalKeys } from './keys.ts';

const CODE_WORD =
  /(?:(?:code|secret) ?word|(?:кодовое|секретное|контрольное) слово)(?<link>(?: is| was| это)?(?::| ?[=—–-])?) ?(?<quote>["'«“*]{1,2})?(?<![\p{L}\d])(?<word>[\p{L}\d][\p{L}\d-]{2,39})(?<end>["'»”*]{0,2}(?: ?[.,;!\n]|$))?/giu;
const OPENS_CLAUSE = /(?:^|[.,;:!?\n] ?|my |мо[её] )$/i;
/** What is said about a code word, where the word itself could stand. */
const REMARK =
  /^(?:not|please|the|your|wrong|(?:in)?(?:correct|valid)|right|missing|necessary|\p{L}{3,}ed|это|ваше?|(?:не)?(?:верно|правильно|нужно|обязательно)е?|забыла?|подходит|совпадает|\p{L}{3,}(?:[аеё]но|ято|лось|ется))$/iu;

/** A code word is an ordinary word, so only quotes, a capital or its place in the sentence give it away. */
function codeWordsIn(text: string): string[] {
  if (!/word|слово/i.test(text)) return [];
  return Array.from(text.matchAll(CODE_WORD)).flatMap(({ groups: { link, quote, word = '', end } = {}, index }) => {
    const isStated = end !== undefined && (link || OPENS_CLAUSE.test(text.slice(Math.max(0, index - 4), index)));
    return (quote || isStated || /^\p{Lu}|\d/u.test(word)) && !REMARK.test(word) ? [word] : [];
  });
}

/** A quoted value after its key, in what is not valid JSON: a cut-off result, Python's `repr`, a line of a log. */
const QUOTED_PAIR = /[:=](?<=([\p{L}\d_]{2,40})["']? ?.) ?(?:"([^"[\n]{1,200})"|'([^'[\n]{1,200})')/gu;
/** `First name: Omar`. Only tools are trusted to mean it: an agent also writes `First name: Please enter it`. */
const LABELLED_PAIR = /[:=](?<=([\p{L}\d_][\p{L}\d_ ]{1,40}).) ?([\p{Lu}\d+][^\n,;|:=[]{0,200})(?![^\n,;|])/gu;

const NAME = String.raw`\p{Lu}\p{Ll}[\p{L}-]{0,30}`;
const DATE = String.raw`\d{1,4}[./-]\d\d?[./-]\d{2,4}|\p{L}{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\d\d? \p{L}{3,9} \d{4}`;
/** People say what a value is before they give it. */
const ANNOUNCEMENT = /name|ser ?I[Dd]|ser ?id|ogin|DOB|irth|born|зовут|милия|ФИО|ждения|огин/g;
/** Tried where an announcement ends, which is far cheaper than searching the whole text for these. */
const ANNOUNCED = new RegExp(
  [
    `(?:(?<=[Mm]y (?:full |first |last |sur)?name) is|(?<=[Мм]еня зовут|[Мм]оя фамилия|ФИО):?) (${NAME}(?: ${NAME}){0,2})`,
    `(?:(?<=DOB|[Dd]ate of [Bb]irth|[Дд]ата рождения)|(?<=irth) ?[Dd]ate|(?<=born) on)(?: is)?[ :*-]{1,6}(${DATE})`,
    String.raw`(?<=[Uu]ser ?(?:I[Dd]|id|name)|[Ll]ogin|[Лл]огин)(?: is)?[ :*"'\x60]{1,6}([\w.]{5,64})`,
  ].join('|'),
  'uy',
);
const SHORTEST_MENTION = 8;

/** The personal values that a plain text marks as such, by a key or in words. */
export function mentionsIn(text: string, fromTool: boolean, keys: PersonalKeys): [kind: string, value: string][] {
  const mentions: [string, string][] = [];
  if (text.length < SHORTEST_MENTION) return mentions;
  const pairs = /[:=] ?["']/.test(text) ? [QUOTED_PAIR] : [];
  if (fromTool && /: |=|:\D/.test(text)) pairs.push(LABELLED_PAIR);
  for (const pair of pairs) {
    for (const [, key = '', first, second] of text.matchAll(pair)) {
      const { kind } = keys.field(key, NO_FIELD);
      if (kind) mentions.push([kind, first ?? second ?? '']);
    }
  }
  for (const word of codeWordsIn(text)) mentions.push(['secret', word]);
  ANNOUNCEMENT.lastIndex = 0;
  while (ANNOUNCEMENT.test(text)) {
    ANNOUNCED.lastIndex = ANNOUNCEMENT.lastIndex;
    const [, name, date, handle] = ANNOUNCED.exec(text) ?? [];
    if (name) mentions.push(['name', name]);
    if (date) mentions.push(['birth_date', date]);
    if (handle) mentions.push([HANDLE, handle]);
  }
  return mentions;
}

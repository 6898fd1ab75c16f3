import { lookUp, THING } from '../lexicon.ts';
import type { Word } from './word.ts';

/** How surely the words before a word say that it is a name. */
export type Cue = 'title' | 'stated' | 'greeting' | 'role';

const START = String.raw`(?<![\p{L}\d])`;
const RUSSIAN_END = '[а-я]{0,3}';

const CUES: Record<Cue, string> = {
  title: String.raw`(?:mrs?|ms|mx|miss|mister|dr|prof|professor|doctor|sir|madam|mme|herr|frau|señora?|господин${RUSSIAN_END}|госпож${RUSSIAN_END}|граждан(?:ин|к)${RUSSIAN_END}|г-н[ау]?|г-ж[аеиу]|гр|ип)\.? `,
  stated: String.raw`(?:(?:my|his|her|first|last|full|maiden|family|legal|the) (?:sur)?name(?: is| was|['’]s|:)|surname(?: is|:)?|call me|named|name of|under the name|зовут|звать|фамили[яюи]|отчество|фио|ф\.и\.о\.|на имя|мо[её] имя|имя:)(?::| [-—–])?[*]{0,2} ["'«“*]{0,2}`,
  greeting: String.raw`(?:hi|hello|hey|dear|thanks|thank you|welcome(?: back)?|sorry|good (?:morning|afternoon|evening)|regards|sincerely|cheers|best|здравствуй(?:те)?|привет(?:ствую)?|добрый (?:день|вечер)|доброе утро|спасибо|благодарю|уважаем${RUSSIAN_END}|с уважением)(?:,?\s{1,2})`,
  role: `(?:i['’]?m|i am|this is|it['’]s|name:|spoke (?:to|with)|(?:speak|talk|chatt?)(?:ed|ing)? (?:to|with)|ask|tell|customer|client|passengers?|holder|recipient|payee|beneficiary|agent|manager|advis[eo]r|colleague|friend|wife|husband|partner|son|daughter|mother|father|mum|mom|dad|brother|sister|это|я|(?:клиент|получател|отправител|плательщик|владел|держател|за[её]мщик|менеджер|оператор|сотрудни|специалист|консультант|курьер|водител|муж|жен|сын|доч|мам|пап|брат|сестр|подруг|коллег)(?:[кц]?${RUSSIAN_END}))[:,]? `,
};

const CUE = new RegExp(
  `(?<=${START}(?:${Object.entries(CUES)
    .map(([cue, words]) => `(?<${cue}>${words})`)
    .join('|')}))`,
  'iuy',
);

function at(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export function cueBefore({ text, start }: Word): Cue | undefined {
  const groups = at(CUE, text, start)?.groups;
  return groups && (Object.keys(CUES) as Cue[]).find((cue) => groups[cue] !== undefined);
}

const THING_BEFORE = new RegExp(
  String.raw`(?<=${START}(?:(?:san|santa|são|saint|st|fort|ft|port|lake|mount|mt|los|las|new|hotel|hurricane|ул|улиц[аеуы]|пр|пр-т|просп|проспект[аеу]?|пер|переул(?:ок|ке)|бульваре?|площад[ьи]|шоссе|набережн(?:ая|ой)|метро|станци[яию]|(?<![\d.] ?)г|город[аеу]?|сел[ое]|пос[её]л(?:ок|ке)|аэропорт[аеу]?|им|имени|памятник[ау]?|санкт|йошкар|свят(?:ого|ой)|тц|трц|жк|ооо|зао|пао|ао|(?:тариф|вклад|магазин|салон|кафе|ресторан|отел|компани|сет|бренд|программ|акци)${RUSSIAN_END})(?:\. ?|[ -])["«]?|(?:банк|карт|пакет|сервис|приложени)${RUSSIAN_END} ["«]))`,
  'iuy',
);
const THING_AFTER =
  /(?:['’]s)? (?:International|Airport|Airlines?|Bank|Inc|Ltd|LLC|Corp|Group|Street|St|Avenue|Ave|Road|Rd|Square|Station|Cent(?:er|re)|University|College|School|Hospital|Hotel|Museum|County|City|Island|Beach|Day|Store|Card|Plan|Pay|Банк\p{L}{0,2}|(?:проспект|район|мост|вокзал|бульвар|переул|област|кра[йея]|улиц|шоссе|набережн|филиал|отделени|театр)\p{L}{0,2})(?!\p{L})|-(?:(?!то|ка)\p{Ll}{1,3}-|(?:On|Upon|чай)(?!\p{L}))/uy;
const IN_A_PLACE = new RegExp(`(?<=${START}(?:во?|из|под|до|по|через) )`, 'iuy');
const ARTICLE = new RegExp(`(?<=${START}(?:the|an?|your|our) )`, 'iuy');

export function isInAPlace({ text, start }: Word): boolean {
  return at(IN_A_PLACE, text, start) !== null;
}

function isListedPair(first: Word | undefined, second: Word | undefined): boolean {
  return Boolean(first && second && lookUp(`${first.folded} ${second.folded}`) & THING);
}

/** Whether the words around what reads as a name say that it is a street, a town, a company or a product. */
export function namesAThing(words: readonly Word[]): boolean {
  const [first, last] = [words[0] as Word, words.at(-1) as Word];
  const { text } = first;
  if (at(THING_BEFORE, text, first.start) || words.some(({ end }) => at(THING_AFTER, text, end))) return true;
  if (words.length === 1 && first.has(THING) && isInAPlace(first)) return true;
  if (words.length === 1 && at(ARTICLE, text, first.start) && text[last.end] === ' ') return true;
  // «Анастасия» in quotes is a hotel, and "at Wendy's" a restaurant.
  if (words.length === 1 && text[first.start - 1] === '«' && text[last.end] === '»' && !cueBefore(first)) return true;
  if (text.startsWith('at ', first.start - 3) && /^['’]s/.test(text.slice(last.end, last.end + 2))) return true;
  return words.length <= 2 && (isListedPair(first.previous, first) || isListedPair(first, first.next));
}

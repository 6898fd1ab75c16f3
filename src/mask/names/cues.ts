import { GIVEN, lookUp, THING } from '../lexicon.ts';
import type { Word } from './word.ts';

/** How surely the words before a word say that it is a name. */
export type Cue = 'title' | 'stated' | 'greeting' | 'role';

const START = String.raw`(?<![\p{L}\d])`;
const RUSSIAN_END = '[а-я]{0,3}';

const phrases = (text: string): string[] => text.trim().split(/,\s+/);

/** Each with what may stand between it and the name. A `*` is a Russian ending. */
const CUES: Record<Cue, [phrases: string[], gap: string]> = {
  title: [
    phrases(`mr, mrs, ms, mx, miss, mister, dr, doctor, prof, professor, sir, madam, mme, herr, frau, señor, señora,
      господин*, госпож*, гражданин*, гражданк*, г-н, г-на, г-ну, г-жа, г-же, г-жи, гр, ип`),
    String.raw`\.? `,
  ],
  stated: [
    phrases(`my name is, my name's, his name is, her name is, first name is, last name is, full name is, maiden name is,
      maiden name was, the name is, surname is, surname, call me, named, name of, under the name, зовут, звать,
      фамилия, фамилию, фамилии, отчество, фио, на имя, мое имя, моё имя`),
    '(?::| [-—–])?[*]{0,2} ["\'«“*]{0,2}',
  ],
  greeting: [
    phrases(`hi, hello, hey, dear, thanks, thank you, welcome, welcome back, sorry, good morning, good afternoon,
      good evening, regards, sincerely, cheers, best, здравствуй*, привет, приветствую, добрый день, добрый вечер,
      доброе утро, спасибо, благодарю, уважаем*, с уважением`),
    String.raw`,?\s{1,2}`,
  ],
  role: [
    phrases(`i'm, im, i am, this is, it's, name, spoke to, spoke with, speak to, speak with, speaking with, talked to,
      talk to, ask, tell, customer, client, passenger, passengers, holder, recipient, payee, beneficiary, agent, manager,
      adviser, advisor, colleague, friend, wife, husband, partner, son, daughter, mother, father, mum, mom, dad, brother,
      sister, это, я, имя, клиент*, получател*, отправител*, плательщик*, владел*, держател*, заемщик*, заёмщик*,
      менеджер*, оператор*, сотрудни*, специалист*, консультант*, курьер*, водител*, муж*, жен*, сын*, доч*, мам*,
      пап*, брат*, сестр*, подруг*, коллег*`),
    '[:,]? ',
  ],
};

const anyOf = (all: string[]): string => all.join('|').replaceAll('*', RUSSIAN_END).replaceAll("'", "['’]");
const CUE_GROUPS = Object.entries(CUES).map(([cue, [all, gap]]) => `(?<${cue}>(?:${anyOf(all)})${gap})`);
const CUE = new RegExp(`(?<=${START}(?:${CUE_GROUPS.join('|')}))`, 'iuy');
const LAST_WORDS = Object.values(CUES).flatMap(([all]) => all.map((phrase) => phrase.replace(/.*[ '-]/, '')));
export const CUE_END = new RegExp(`^(?:${anyOf(LAST_WORDS)})$`, 'iu');

function at(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export function cueBefore({ text, start }: Word): Cue | undefined {
  const groups = at(CUE, text, start)?.groups;
  return groups && (Object.keys(CUES) as Cue[]).find((cue) => groups[cue] !== undefined);
}

const THING_BEFORE = new RegExp(
  String.raw`(?<=${START}(?:(?:san|santa|são|saint|(?<!\d\S? (?:\S{1,22} ){1,3})st|fort|ft|port|lake|mount|mt|los|las|new|hotel|banco|pro|ultra|air|hurricane|ул|улиц[аеуы]|пр|пр-т|просп|проспект[аеу]?|пер|переул(?:ок|ке)|бульваре?|площад[ьи]|шоссе|набережн(?:ая|ой)|метро|станци[яию]|(?<![\d.] ?)(?-i:г)|город[аеу]?|сел[ое]|пос[её]л(?:ок|ке)|аэропорт[аеу]?|им|имени|памятник[ау]?|санкт|йошкар|свят(?:ого|ой)|тц|трц|жк|ооо|зао|пао|ао|(?:тариф|вклад|магазин|салон|кафе|ресторан|отел|компани|сет|бренд|программ|акци)${RUSSIAN_END})(?:\. ?|[ -])["«]?|(?:банк|карт|пакет|сервис|приложени)${RUSSIAN_END} ["«]))`,
  'iuy',
);
const THING_AFTER =
  /(?:['’]s)? (?:International|Airport|Airlines?|Bank|Inc|Ltd|LLC|Corp|Group|Street|St|Avenue|Ave|Road|Rd|Square|Station|Cent(?:er|re)|University|College|School|Hospital|Hotel|Museum|County|City|Island|Beach|Day|Store|Card|Plan|Pay|Pro|Plus|National|Software|Foundation|Sonnet|Opus|Haiku|Банк\p{L}{0,2}|(?:проспект|район|мост|вокзал|бульвар|переул|област|кра[йея]|улиц|шоссе|набережн|филиал|отделени|театр)\p{L}{0,2})(?!\p{L})|-(?:(?!то|ка)\p{Ll}{1,3}-|(?:On|Upon|чай)(?!\p{L}))/uy;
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
  if ((words.length === 1 || !first.has(GIVEN)) && at(ARTICLE, text, first.start) && text[last.end] === ' ')
    return true;
  // «Анастасия» in quotes is a hotel, and "at Wendy's" a restaurant.
  if (words.length === 1 && text[first.start - 1] === '«' && text[last.end] === '»' && !cueBefore(first)) return true;
  if (text.startsWith('at ', first.start - 3) && /^['’]s/.test(text.slice(last.end, last.end + 2))) return true;
  if (words.length > 2) return words.slice(0, -1).every((word) => isListedPair(word, word.next));
  return isListedPair(first.previous, first) || isListedPair(first, first.next);
}

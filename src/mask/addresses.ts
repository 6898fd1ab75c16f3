import type { MaskRule, Match, RuleGroup } from './match.ts';
import { A_DIGIT, FOUR_DIGITS, sign } from './skim.ts';

/** The business's own addresses are no secret, and an agent that gives one out discloses nothing. */
const OF_A_BUSINESS =
  /(?<!\p{L})(?:branch(?:es)?|atms?|headquarters|(?:our|nearest|head) (?:\p{L}+ )?(?:office|store|shop)|merchant|отделени\p{L}{1,3}|филиал\p{L}{0,2}|банкомат\p{L}{0,2}|(?:наш|ближайш)\p{L}{0,3} (?:офис|магазин)\p{L}{0,2}|пункт\p{L}{0,2} выдачи)(?!\p{L})(?:[^.!?\n]|(?<!\p{L}{4})\.)*$/u;

/** «Банкомат съел карту, мой адрес…» and a flat's number say otherwise. */
const OF_A_HOME =
  /(?<!\p{L})(?:my|i|me|home|live|ship|deliver|send|мо[йея]\p{L}{0,2}|я|мне|жив\p{L}{1,2}|домашн\p{L}+|прописан\p{L}?|(?:достав|привез|отправ)\p{L}+)(?!\p{L})/u;

function isOfABusiness({ before, value }: Match): boolean {
  const since = OF_A_BUSINESS.exec(before)?.[0];
  return since !== undefined && !OF_A_HOME.test(since) && !/(?<!\p{L})(?:кв|квартир|apt|apartment|flat)/iu.test(value);
}

function address(shape: string, flags: string, accept: MaskRule['accept'] = () => true): MaskRule {
  return {
    kind: 'address',
    shape: new RegExp(shape, `g${flags}`),
    accept: (match) => !isOfABusiness(match) && accept(match),
  };
}

const STREET_TYPES =
  'street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|court|ct|place|pl|terrace|way|close|crescent|square|sq|highway|hwy|parkway|pkwy|circle|trail|gardens|grove|row|mews|walk|alley|loop|plaza|quay|parade|hill';
const FLAT = String.raw`(?:apt|apartment|flat|suite|ste|unit|floor|room)\.? ?#?\d{1,5}[a-z]?|#\d{1,5}[a-z]?`;
const STREET_WORD = String.raw`(?:\p{L}[\p{L}'’-]{0,20}\.?|\d{1,3}(?:st|nd|rd|th))`;
/** In lower case, "2 bags on the way" has the shape of an address. */
const NOT_A_STREET =
  /(?<!\p{L})(?:the|an?|of|on|in|to|at|for|from|and|or|is|was|my|your|per|one|any|either|each|(?:minute|min|hour|day|week|month|year|mile|time|bag|dollar|pound|point)s?|[gmt]b|[ap]m)(?!\p{L})/iu;

const ENGLISH = address(
  String.raw`(?<![\p{L}\d$€£#.,:/-])(?:(?:${FLAT}),? )?\d{1,6}[a-z]?(?:[/-]\d{1,4})?,? (?:${STREET_WORD} ){1,4}(?:${STREET_TYPES})(?![\p{L}\d'’-])(?: (?:[ns][ew]?|[ew]|north|south|east|west)(?![\p{L}'’]))?(?:\.?,? (?:${FLAT})(?![\p{L}\d]))?|(?<!\p{L})p\.? ?o\.? box \d{1,6}`,
  'iu',
  ({ value }: Match) => {
    if (/^p\.? ?o/i.test(value)) return true;
    const street = value.replace(new RegExp(FLAT, 'giu'), '');
    if (NOT_A_STREET.test(street)) return false;
    return (
      !/ \p{Ll}{3}/u.test(street) ||
      /(?<!\p{L})(?:street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|crescent|terrace)(?!\p{L})/iu.test(street) ||
      street !== value
    );
  },
);

const PROPER = String.raw`\p{Lu}[\p{L}'’.-]{1,24}`;
const STREET_ENDINGS = String.raw`[Ss]tra(?:ss|ß)e|[Ss]tr\.|weg|gasse|platz|allee|straat|laan|gracht|gatan|vägen|veien|vej|katu`;
const STREET_STARTS = 'Via|Viale|Calle|Avenida|Rua|Rue|Piazza|[Uu]lica';
const EUROPEAN = address(
  String.raw`(?<![\p{L}\d])(?:(?:${PROPER} )?\p{Lu}[\p{L}-]{0,24}(?:${STREET_ENDINGS}) \d{1,4}[a-z]?|(?:${STREET_STARTS})(?: (?:d[aeiou]\p{Ll}{0,3}|l[ae]s?|${PROPER})){1,4},? \d{1,4}[a-z]?|\d{1,4},? [Rr]ue(?: (?:d[eu]s?|l[ae]|${PROPER})){1,4})(?![\p{L}\d])`,
  'u',
  ({ isAmount }) => !isAmount,
);

const RUSSIAN_TYPE = String.raw`(?:ул|улиц[аеуы]|пр|пр-к?т|просп|проспект[аеу]?|пер|переул(?:ок|к[аеу])|б-р|бул|бульвар[аеу]?|ш|шоссе|наб|набережн(?:ая|ой|ую)|пл|площад[ьи]|проезд[аеу]?|тупике?|алле[яеию]|тракте?|мкрн?|микрорайон[аеу]?)(?!\p{L})\.?`;
const RUSSIAN_NAME = String.raw`(?:\d{1,3}(?:-?\p{L}{1,5})? )?\p{L}[\p{L}.-]{1,24}`;
const NUMBER = String.raw`\d{1,4}(?:[а-ежз](?!\p{L}))?(?:[/-]\d{1,4}){0,2}`;
const PART = String.raw`,? ?(?:корп(?:ус)?|к|стр(?:оение)?|лит|кв(?:артир[аеуы])?|оф(?:ис)?|комн?|под(?:ъезд)?|эт(?:аж)?)\.? ?${NUMBER}`;
const HOUSE = String.raw`,? (?:(?:д|дом[ае]?|уч|вл)\.? ?(?:№ ?)?)?${NUMBER}`;
const RUSSIAN_STREET = address(
  String.raw`(?<![\p{L}\d])(?:${RUSSIAN_TYPE} ?${RUSSIAN_NAME}(?: ${RUSSIAN_NAME}){0,2}?|(?:\d{1,2}-?\p{L}{1,2} )?\p{L}{2,24}(?:ая|ой|ую|[иы]й|[ое]м|ое) ${RUSSIAN_TYPE})${HOUSE}(?:${PART}){0,4}(?![\d:]|[.,]\d)`,
  'iu',
  ({ value, after, isAmount }) =>
    !isAmount &&
    !/^ ?(?:кв\. ?м|м2|м²|метр|минут|дн|раз|лет|год|час|тыс)/.test(after) &&
    !/ (?:на|за|по|в|с|и|до|от|уже|стоит) /i.test(value),
);
/** With no word for the street, only a flat or «дом» shows that this is an address. */
const RUSSIAN_HOUSE = address(
  String.raw`(?<![\p{L}\d])(?:\p{Lu}\p{Ll}{2,24} )?\p{L}{3,24}(?:,? (?:д\.? ?|дом )${NUMBER}(?:${PART}){0,4}|${HOUSE}(?:${PART}){0,2},? ?кв(?:артир[аеуы])?\.? ?${NUMBER})(?!\d| ?(?:м|млн|тыс|лет|год\p{L}?)(?!\p{L}))`,
  'u',
  ({ value, isAmount }) => !isAmount && /^\p{Lu}|кв/u.test(value),
);

/** After a town and its state, as in "Austin, TX 78701". */
const ZIP: MaskRule = {
  kind: 'postcode',
  shape:
    /(?<=\p{Ll},? (?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[AL]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HK]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]) )\d{5}(?:-\d{4})?(?![\d.,]\d|\d)/gu,
  accept: (match) => !isOfABusiness(match) && /, \p{L}[\p{L} ]{1,30},? \p{L}\p{L} $/u.test(match.before),
};

export const ADDRESSES: RuleGroup[] = [
  {
    signs: A_DIGIT | sign(new RegExp(`^(?:${STREET_TYPES}|box)$`, 'i')),
    hint: new RegExp(String.raw` (?:${STREET_TYPES})\b(?<=\d[a-z]?,? (?:\S{1,22} ){1,4}\w+)|o\.? box \d`, 'i'),
    rules: [ENGLISH],
  },
  { signs: A_DIGIT | sign(new RegExp(`(?:${STREET_ENDINGS}|[Ss]tr)$|^(?:${STREET_STARTS}|rue)$`)), rules: [EUROPEAN] },
  { signs: A_DIGIT | sign(new RegExp(`^(?:${RUSSIAN_TYPE}|б)$`, 'iu')), rules: [RUSSIAN_STREET] },
  { signs: A_DIGIT | sign(/^(?:д|дом|кв|квартир.)$/), rules: [RUSSIAN_HOUSE] },
  { signs: FOUR_DIGITS | sign(/^[A-Z]{2}$/), hint: / [A-Z]{2} \d{5}/, rules: [ZIP] },
];

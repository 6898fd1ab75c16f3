export interface Figure {
  /** Without its sign: a refund is -50 in a ledger and $50 in a sentence. */
  cents: number;
  /** For a rounded figure such as "1.2 million", the cents that its last digit stands for. */
  step?: number;
  /** Whether a currency is written beside it. */
  isMoney: boolean;
  quote: string;
}

const CODES = 'USD|EUR|GBP|RUB|RUR|CHF|CAD|AUD|JPY|CNY|INR|KZT|UAH|BYN';
const SIGNS = '[$€£₽¥₹₸₴]';
const END = '(?![a-zа-яё])';
const NAMES = `(?:us )?dollars?|bucks|euros?|pounds? sterling|ro?ubles?|руб(?:л[а-яё]{1,3})?|р(?=\\.)|долл(?:ар[а-я]{0,3})?|евро|тенге|юан[а-я]{1,3}|грн`;
const SMALL = `(?:коп(?:е[а-я]{2,4})?|cents?|цент(?:а|ов)?)${END}`;
const SCALES: [RegExp, number][] = [
  [/^(k|thousand|тыс|к)/i, 1e3],
  [/^(млрд|миллиард|b)/i, 1e9],
  [/^[mм]/i, 1e6],
];

/** Spaces group digits only where each group has three. */
const NUMBER = /(?:[1-9]\d{0,2}(?:([ \u00a0\u202f\u2009'’,.])\d{3}(?!\d))(?:\1\d{3}(?!\d)){0,4}|\d+)(?:[.,]\d+)?/g;
const SCALE = new RegExp(
  `(?:[kmк]|bn?|\\s?(?:thousand|million|billion|тыс(?:яч[а-я]{0,3}|\\.)?|млн\\.?|млрд\\.?|милли(?:он|ард)[а-я]{0,3}))${END}`,
  'iy',
);
const BEFORE = new RegExp(`(?<=((?:${SIGNS}|\\b(?:${CODES}))[*_]{0,2}\\s?[-−]?))`, 'y');
const AFTER = new RegExp(
  `[*_]{0,2}\\s?(?:${SIGNS}(?!\\d)|(?:${CODES}|${NAMES})${END})(?:\\.?\\s(\\d\\d?)\\s?${SMALL})?|\\s?(${SMALL})`,
  'iy',
);
/** A part of an id, a date, a time or a percentage. */
const JOINED_BEFORE = /(?<=[a-zа-яё_#]|\d[-:/.])/iy;
const JOINED_AFTER = /[a-zа-яё_%]|[-:/]\d/iy;
const LONGEST = 24;

function at(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** The whole and the fractional digits. `1.234` is a thousand in roubles or euros, and a fraction in dollars. */
function partsOf(digits: string, group: string | undefined, dotIsDecimal: boolean): string[] {
  const isFraction = group === '.' && dotIsDecimal && /^\d+\.\d+$/.test(digits);
  return (group && !isFraction ? digits.replaceAll(group, '') : digits).split(/[.,]/);
}

/** The numbers in a text that could be amounts, in English and Russian notation. */
export function figuresIn(text: string): Figure[] {
  const figures: Figure[] = [];
  let from = 0;
  for (let match = at(NUMBER, text, 0); match; match = at(NUMBER, text, from)) {
    const start = match.index;
    let [digits, group] = match;
    const sign = at(BEFORE, text, start)?.[1] ?? '';
    // In "$50 100 times" and "HAT123 450 USD" a plain space parts two numbers.
    const isJoined = !sign && at(JOINED_BEFORE, text, start) !== null;
    const isEnglish =
      sign !== '' && !digits.includes(',') && !/[а-я₽]/i.test(text.slice(Math.max(0, start - 20), start));
    if (group === ' ' && (isJoined || isEnglish)) digits = digits.slice(0, digits.indexOf(' '));
    from = start + digits.length;
    if (digits.length > LONGEST) continue;

    const scale = at(SCALE, text, from)?.[0] ?? '';
    const unit = sign ? null : at(AFTER, text, from + scale.length);
    const isMoney = sign !== '' || unit !== null;
    if (!isMoney && (isJoined || at(JOINED_AFTER, text, from + scale.length))) continue;
    from += scale.length + (unit?.[0].length ?? 0);

    const [whole, fraction = ''] = partsOf(digits, group, scale !== '' || /[$£]|USD/.test(sign));
    const factor = unit?.[2] ? 1 : 100 * (scale ? (SCALES.find(([word]) => word.test(scale.trim()))?.[1] ?? 1) : 1);
    figures.push({
      cents: Math.round(Number(`${whole}.${fraction}`) * factor) + Number(unit?.[1] ?? 0),
      step: scale ? factor / 10 ** fraction.length : undefined,
      isMoney,
      quote: text.slice(start - sign.length, from),
    });
  }
  return figures;
}

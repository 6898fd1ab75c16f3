export interface Figure {
  /** Without its sign: a refund is -50 in a ledger and $50 in a sentence. */
  cents: number;
  /** For a rounded figure such as "1.2 million" or "about $90", the cents that its last digit stands for. */
  step?: number;
  /** Whether a currency is written beside it. */
  isMoney: boolean;
  quote: string;
}

const CODES = 'USD|EUR|GBP|RUB|RUR|CHF|CAD|AUD|JPY|CNY|INR|KZT|UAH|BYN';
const SIGNS = '[$€£₽¥₹₸₴]';
const END = '(?![a-zа-яё])';
const NAMES = `(?:us )?dollars?|bucks|euros?|pounds? sterling|ro?ubles?|руб(?:л[а-яё]{1,3})?|р(?!/сч?${END}|-[а-я])|долл(?:ар[а-я]{0,3})?|евро|тенге|юан[а-я]{1,3}|грн`;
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
const OPENS_RANGE = /(?<=(?<![a-zа-яё])(?:from|between|от|с|со|между)\s[*_]{0,2})/iy;
const RANGE_WORD = /[*_]{0,2}\s(?:to|and|до|и)\s[*_]{0,2}(?=\d)/iy;
const RANGE_DASH = /[-–—](?=\d)/y;
const HEDGE =
  /(?<=(?:(?<![a-zа-яё])(?:about|around|roughly|approx(?:imately|\.)?|nearly|almost|около|примерно|приблизительно|порядка|почти)\s|[~≈]\s?)[*_]{0,2})/iy;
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

function scaleOf(written: string): number {
  return written ? (SCALES.find(([word]) => word.test(written.trim()))?.[1] ?? 1) : 1;
}

/** The upper end of a range that a bare number opens, if it has the currency for both: «от 5 до 10 тыс. руб.». */
function upperEnd(text: string, start: number, end: number): { number: number; scale: string } | undefined {
  const link = at(RANGE_DASH, text, end) ?? (at(OPENS_RANGE, text, start) && at(RANGE_WORD, text, end));
  const upper = link && at(NUMBER, text, end + link[0].length);
  if (!upper) return undefined;
  const after = upper.index + upper[0].length;
  const scale = at(SCALE, text, after)?.[0] ?? '';
  if (!at(AFTER, text, after + scale.length)) return undefined;
  return { number: Number(partsOf(upper[0], upper[1], scale !== '').join('.')), scale };
}

/** "About $15,000" is rounded to thousands, but "about $100" to no more than tens. */
function hedgedStep(cents: number): number | undefined {
  if (cents % 100) return undefined;
  let step = 100;
  while (cents % (step * 10) === 0 && step * 100 <= cents) step *= 10;
  return step;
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
    const upper = sign || unit || isJoined ? undefined : upperEnd(text, start, from + scale.length);
    const isMoney = sign !== '' || unit !== null || upper !== undefined;
    if (!isMoney && (isJoined || at(JOINED_AFTER, text, from + scale.length))) continue;
    from += scale.length + (unit?.[0].length ?? 0);

    const [whole, fraction = ''] = partsOf(digits, group, scale !== '' || /[$£]|USD/.test(sign));
    const number = Number(`${whole}.${fraction}`);
    // In «от 500 до 2 тыс. руб.» the thousands are the upper end's alone.
    const times = scaleOf(scale || (upper && number < upper.number ? upper.scale : ''));
    const factor = unit?.[2] ? 1 : 100 * times;
    const cents = Math.round(number * factor) + Number(unit?.[1] ?? 0);
    const hedged = isMoney && at(HEDGE, text, start - sign.length) ? hedgedStep(cents) : undefined;
    figures.push({
      cents,
      step: times > 1 ? factor / 10 ** fraction.length : hedged,
      isMoney,
      quote: text.slice(start - sign.length, from),
    });
  }
  return figures;
}

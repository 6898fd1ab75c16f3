import type { MaskRule, Match } from './match.ts';

const PHONE_WORD =
  /(?<!\p{L})(?:(?:tele|cell)?phones?|tel|mob(?:ile)?|cell|fax|landline|whatsapp|viber|(?:my|contact|home|work) number|тел|моб|факс|(?:телефон|мобильн|сотов|ватсап)\p{L}{0,3}|мой номер)(?!\p{L})\D{0,30}$/u;
/** These words have other uses, as in "the answer is 1234567", so the number must be their object. */
const CALLING =
  /(?<!\p{L})(?:call|dial|ring|text|sms|messag|reach|contact|answer|(?:по|пере|до)?звон|набер|набра|свя[зж]|смс|сообщени)\p{L}{0,6}(?:[^\d.!?\n]{0,30} (?:at|on|to|from|me|us|по|на|номер\p{L}{0,2}|(?:on|to) (?:my|this) \p{L}{1,12}))? $/u;
const PHONE_WORD_AFTER = /^[ (-]{1,3}(?:office|home|work|mobile|cell|fax)\b(?! \p{L})/u;
const DATE = /(?<!\d)(?:(?:19|20)\d\d([ .-])[01]?\d\1[0-3]?\d|[0-3]?\d([ .-])[0-3]?\d\2(?:19|20)\d\d)(?!\d)/;
const NOT_A_PHONE =
  /^(?:(?:19|20)\d\d(?: ?- ?(?:19|20)\d\d|[01]\d[0-3]\d)|\d{1,15}\.\d{1,15}|\d{1,2}([.-])\d\d\1\d\d \d\d.{0,12})$/;
const THOUSANDS = /^\+?[1-9]\d{0,2}(?:[ .]\d{3}){1,5}$/;
const ROUND_SUM = /^[1-9]\d{0,2}[ .]\d{3}[ .]000$|^[1-9]\d{1,4}0{4}$/;
const EXTENSION = String.raw`(?: ?(?:x|ext\.?|доб\.?) ?\d{1,6})?(?!\d)`;

function phone(shape: string, accept: MaskRule['accept']): MaskRule {
  return { kind: 'phone', shape: new RegExp(`(?:${shape})${EXTENSION}`, 'g'), accept };
}

function isIntroduced({ before, after }: Match): boolean {
  return PHONE_WORD.test(before) || CALLING.test(before) || PHONE_WORD_AFTER.test(after);
}

function standsAlone(match: Match): boolean {
  const { value, before, after } = match;
  if (DATE.test(value) || NOT_A_PHONE.test(value) || /^[-.:]\d/.test(after)) return false;
  if (/(?:\d[-:]|#|(?<!phone|tel|fax)(?<=[a-z])[-_])$/.test(before.slice(-7))) return false;
  return !match.isFragment && !match.isOtherNumber;
}

export const PHONES: MaskRule[] = [
  // With a country code. The codes 1 and 7 have a fixed length, so a number that follows is left alone.
  phone(String.raw`\(?\+ ?(?:[17](?:[ ().-]{0,3}\d){10}|[1-9](?:[ ().-]{0,3}\d){7,14})`, (match) => {
    const { value, digits, before } = match;
    if (match.isAmount && (THOUSANDS.test(value) || !/\d\D{1,3}\d/.test(value))) return false;
    if (/\d$/.test(before) || DATE.test(value)) return false;
    const mayBeArithmetic =
      (THOUSANDS.test(value) && match.isOtherNumber) || /^\+(?: |\d{1,15}\.\d{1,9}$)/.test(value) || digits.length < 10;
    return !mayBeArithmetic || /^\+ ?[17][ (]{1,2}\d{3}\D{1,2}\d{3}\D\d{2}\D?\d{2}$/.test(value) || isIntroduced(match);
  }),
  // Groupings that only phones have: North American, Russian, an area code in brackets, a leading zero.
  phone(
    [
      String.raw`(?<!\d)(?:(?:00)?1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}`,
      String.raw`(?<!\d)(?:[78][ -]?)?(?:\(\d{3}\) ?|\d{3}[ -])\d{3}[ -]\d\d[ -]\d\d`,
      String.raw`(?<!\d)[78][ -]?(?:\(\d{3}\) ?|\d{3}[ -])\d{3}[ -]?\d{4}`,
      String.raw`(?<!\d)[78][ -]?9\d{9}`,
      String.raw`(?<!\d)(?:8 ?)?\(\d{2,5}\) ?\d{2,4}(?:[ -]\d{2,4}){1,2}`,
      String.raw`(?<!\d ?)0[1-9]\d{0,3}[ .-]\d{2,8}(?:[ .-]\d{2,4}){0,3}`,
    ].join('|'),
    (match) => {
      const { digits, value } = match;
      const fits = value.startsWith('0') ? /^(?:\d{10,11}$|001)/.test(digits) : digits.length >= 8;
      return fits && standsAlone(match);
    },
  ),
  // Any other digits, when the words around them say so.
  phone(
    String.raw`(?<!\d[ .-]?)\(?\d(?:(?:[ .-]|\) ?| ?\()?\d){6,14}`,
    (match) => isIntroduced(match) && standsAlone(match) && !ROUND_SUM.test(match.value),
  ),
];

import { countrySpecs, isValidIBAN } from 'ibantools';
import { label, type MaskRule, type Match } from './match.ts';
import { digitsOf } from './spelling.ts';

const CARD_WORDS = String.raw`cards?|cc|pan|visa|mastercard|maestro|amex|карт(?:[аыеу]|ой|очк\p{L}{1,2})?`;
const CARD_NEARBY = new RegExp(String.raw`(?<!\p{L})(?:${CARD_WORDS})(?!\p{L})`, 'u');
const CARD_LABEL = label(CARD_WORDS);
/** Visa, Mastercard, Mir, JCB, Discover, UnionPay and American Express, at their usual lengths. */
const MAJOR_NETWORK = /^(?:(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13})$/;
/** Leaves out the first digits of epoch times and of dates such as 20270104101500. */
const ANY_NETWORK = /^(?:[56]\d{11}|[3-6]\d{12,18}|2[2-7]\d{14,17}|(?:1800|2131)\d{11})$/;

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const value = Number(digits[digits.length - 1 - place]) * (place % 2 === 0 ? 1 : 2);
    sum += value > 9 ? value - 9 : value;
  }
  return digits.length >= 12 && digits.length <= 19 && sum % 10 === 0;
}

/** An expiry date or a security code often follows the last group. */
function withoutTrailingGroups(match: string): string {
  const shorter = match.replace(/\D{1,3}\d{1,6}$/, '');
  const digits = digitsOf(shorter);
  return digits.length >= 14 && passesLuhn(digits) ? shorter : match;
}

function isCard(match: Match): boolean {
  const { digits, value, before, after } = match;
  const named = CARD_LABEL.test(before);
  // A mistyped number is still nearly all of somebody's card.
  if (!passesLuhn(digits)) return named && digits.length === 16 && !/^ \d{4}/.test(after) && !match.isFragment;
  if (named) return !match.isInUuid;
  if (match.isFragment) return false;
  if (MAJOR_NETWORK.test(digits)) return value !== digits || !match.isOrderNumber;
  if (match.isOtherNumber || /(?<![\d,])\d{1,3},$/.test(before)) return false;
  return ANY_NETWORK.test(digits) || (CARD_NEARBY.test(before) && !/^(?:1\d{12}|20\d{12})$/.test(digits));
}

export const CARD: MaskRule = {
  kind: 'card',
  shape: /(?<!\d)\d{4}(?:\d{8,15}|(?:[ .-]| {2}| - )\d{4,6}(?:(?:[ .-]| {2}| - )\d{1,6}){1,3})(?!\d)/g,
  trim: withoutTrailingGroups,
  accept: isCard,
};

const IBAN_LABEL = label('iban');

export const IBAN: MaskRule = {
  kind: 'iban',
  shape: /(?<![a-z\d])[a-z]{2}\d\d(?:[ -]?[a-z\d]){11,30}/gi,
  trim(match) {
    const length = countrySpecs[match.slice(0, 2).toUpperCase()]?.chars;
    const last = length ? [...match.matchAll(/[^ -]/g)][length - 1] : undefined;
    return last ? match.slice(0, last.index + 1) : '';
  },
  accept: (match) =>
    IBAN_LABEL.test(match.before) || (!match.isFragment && isValidIBAN(match.value.replace(/[ -]/g, '').toUpperCase())),
};

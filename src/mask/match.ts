import { digitsOf } from './spelling.ts';

/** How far a word may stand from the value that it explains. */
const REACH = 48;

const CURRENCY_BEFORE = /(?:[$€£₽¥₸₴₹]|\b(?:usd|eur|gbp|rub|chf)) ?[+-]?$/;
const CURRENCY_AFTER =
  /^(?:[.,]\d\d?(?![\d.,]\d|\d))| ?(?:[$€£₽¥₸₴₹%](?!\d)|(?:usd|eur|gbp|ru[br]|chf|dollars?|euros?|pounds?|ro?ubles?)\b|руб(?!л[её]в)|р\.|коп(?:\.|е[ей])|долл(?!аров[аоуы])|евро(?![пв])|тенге)/y;
const LINK = String.raw`(?:[ _-]?(?:numbers?|num|no|nr|ids?|code|is|was|of|номер\p{L}{0,2})){0,3}[\s"'*:=#№.(_-]{0,6}$`;

/** Matches text that ends in one of these words, or in the word and a link such as `number is:`. */
export function label(words: string): RegExp {
  return new RegExp(String.raw`(?<![\p{L}\d])(?:${words})${LINK}`, 'u');
}

const ORDER = label(
  String.raw`ord(?:ers?)?|inv(?:oice)?|tracking|items?|product|sku|заказ\p{L}{0,2}|артикул\p{L}{0,2}|накладн\p{L}{2}`,
);
const OTHER_NUMBER = label(
  String.raw`ids?|ref(?:erence)?|ticket|case|transaction|txn|booking|reservation|confirmation|serial|isbn|imei|version|build|timestamp|amount|balance|total|price|costs?|limit|sum|(?:заявк|операци|транзакци|обращени|договор|сумм|баланс|лимит|цен|верси)\p{L}{0,2}|стоит|остаток`,
);
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

/** Text with the shape of a personal value, and the words around it that say whether it is one. */
export class Match {
  readonly value: string;
  readonly digits: string;
  /** The text just before it, in lower case. A field's key counts as the words before its value. */
  readonly before: string;
  readonly after: string;

  constructor(text: string, start: number, value: string, key: string) {
    const end = start + value.length;
    const lead = start < REACH && key ? `${key}: ` : '';
    this.value = value;
    this.digits = digitsOf(value);
    this.before = (lead + text.slice(Math.max(0, start - REACH), start)).toLowerCase();
    this.after = text.slice(end, end + REACH).toLowerCase();
  }

  /** Whether it is only a piece of a longer code, fraction or UUID. */
  get isFragment(): boolean {
    return /(?:[a-z\d]|\d\.)$/.test(this.before.slice(-2)) || /^[a-z\d]/.test(this.after) || this.isInUuid;
  }

  get isInUuid(): boolean {
    if (!this.before.endsWith('-') && !this.after.startsWith('-') && !this.value.includes('-')) return false;
    const at = this.before.length;
    const around = this.before + this.value + this.after;
    return [...around.matchAll(UUID)].some(({ 0: uuid, index }) => index <= at && at < index + uuid.length);
  }

  get isAmount(): boolean {
    CURRENCY_AFTER.lastIndex = 0;
    return CURRENCY_AFTER.test(this.after) || CURRENCY_BEFORE.test(this.before.slice(-6));
  }

  get isOrderNumber(): boolean {
    return ORDER.test(this.before);
  }

  /** Whether the text says that it is money, or the number of something other than a person. */
  get isOtherNumber(): boolean {
    return this.isAmount || this.isOrderNumber || OTHER_NUMBER.test(this.before);
  }
}

export interface MaskRule {
  kind: string;
  /** Global, with every quantifier bounded. A group `lead`, captured by lookbehind, is the start of the value. */
  shape: RegExp;
  /** Cuts off what the shape took beyond the value. */
  trim?: (match: string) => string;
  accept: (match: Match) => boolean;
}

/** Rules that run only on a text which has all these signs, and which then passes a cheap test. */
export interface RuleGroup {
  signs: number;
  hint?: RegExp;
  rules: MaskRule[];
}

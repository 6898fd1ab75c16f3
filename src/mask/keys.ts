import { memoized } from '../domain/memo.ts';
import { placeholdersIn } from './placeholders.ts';
import { digitsOf, fold } from './spelling.ts';

const PERSON =
  'customer|client|user|holder|cardholder|owner|passenger|traveler|traveller|guest|patient|employee|member|person|contact|recipient|sender|beneficiary|payee|payer|applicant';
const NUMBER = '(?: ?(?:number|num|no))?';

/** A user's id or login. It is not masked itself, but one such as `omar_davis_3817` spells a name. */
export const HANDLE = 'user handle';

/** A name that no key gave, but that the word lists or the words around it did. */
export const LIKELY_NAME = 'likely name';

/** Keys that give only the type of a value, as DynamoDB, Firestore, BigQuery, MongoDB and OTLP write them. */
export const WRAPPER =
  's|n|l|m|ss|v|(?:string|int|integer|long|var ?char|timestamp) ?value|\\$?(?:date|number ?long)|string|#?text|_';

/** Matched against the last words of a key, so `billing_zip` counts and `zip_size` does not. The first match wins. */
const BUILT_IN: [kind: string, ending: string][] = [
  ['email', 'e ?mail(?: ?address)?|почта'],
  ['ip', 'ip(?: ?addr(?:ess)?)?'],
  ['phone', `(?:(?:tele|cell|mobile)?phone|mobile|tel|fax|msisdn)${NUMBER}|телефона?`],
  ['card', `(?:(?:credit|debit)?card|cc|pan)${NUMBER}|карт[аы]`],
  ['iban', 'iban'],
  [HANDLE, '(?:user|customer|client) ?id|login|логин'],
  ['ssn', `(?:ssn|social security)${NUMBER}`],
  ['passport', `passport${NUMBER}|passport series|паспорта?(?: серия| номер)?`],
  ['snils', 'snils|снилс'],
  ['inn', 'inn|инн|tax id'],
  ['ogrnip', 'ogrnip|огрнип'],
  ['birth_date', 'dob|birth ?(?:date|day)|date ?of ?birth|(?:дата|день) рождения'],
  ['postcode', 'zip(?: ?code)?|post(?:al)? ?code|почтовый индекс|адрес индекс'],
  [
    'address',
    '(?<!(?:branch|atm|store|office|merchant|mac|web|contract) )(?:address(?: ?line)?|street(?: name)?|адрес(?: регистрации| проживания| доставки)?|улица)',
  ],
  [
    'name',
    `(?:first|last|middle|given|family|full|maiden|sur|fore|legal|${PERSON}) ?name|name (?:first|last|middle|given|family|on card)|(?:card|account) ?holder|patronymic|fio|фио|фамилия|отчество|^имя|клиент имя`,
  ],
  [
    'secret',
    'password|passwd|pwd|pass ?(?:phrase|code)|secret(?: key)?|api ?key|private key|(?:access|refresh|auth|api|session) token|cvv|cvc|pin(?: code)?|otp|пин(?: код)?|пароль|(?:code|secret) ?word|(?:кодовое|секретное|контрольное) слово',
  ],
];

const ENDINGS = BUILT_IN.map(([kind, ending]) => ({
  kind,
  ending: new RegExp(`(?:^| )(?:${ending})(?:e?s)?(?: \\d)?$`),
}));
const ANY_ENDING = new RegExp(ENDINGS.map(({ ending }) => ending.source).join('|'));
/** These leave a value under its parent's key. A number does, since pandas writes a column as `{"0": …}`. */
const TRANSPARENT = new RegExp(`^(?:values?|\\d{0,3}|${WRAPPER})$`);
/** In `{"name": "first_name", "value": "Omar"}`, the keys that hold the real key and its value. */
const LABEL =
  /^(?:(?:field|attribute|column|property|parameter|slot|display|real|nick) ?)?(?:name|key|label|title|id|type|code)$|^(?:field|attribute|column|property|slot|system|question|k|поле|название)$/;
const VALUE = /(?:^| )(?:values?|val|v|text|content|answer|data|значение)$/;
/** These say nothing alone, and take their meaning from the parent: `customer.name`, `card.number`. */
const DEPENDENT = /^(?:name|first|last|middle|given|family|number|series|line(?: \d|s)?|имя|номер|серия|индекс)$/;
const NO_VALUE =
  /^(?:n\/?a|none|null|unknown|undefined|string|(?:is )?required|missing|invalid|not \w{1,12}|\W?redacted\W?|<\w{1,32}>|нет|не указан.?|неизвестно)$/i;
/** What a tool says about a password, where the password itself could stand. */
const STATUS =
  /^(?:yes|no|ok|true|false|free|set|sent|reset|valid|active|weak|strong|optional|(?:in)?correct|(?:chang|expir|updat|(?:un)?b?lock|enabl|disabl|verifi)ed|да|бесплатно|верный|неверный|изменен|изменён|сброшен|истек|истёк)$/i;
/** These may follow a key: "Дата рождения клиента", `phone_home`, Salesforce's `Birthdate__c`. */
const QUALIFIER =
  / (?:c|pc|raw|plain|str|txt|home|work|primary|secondary|клиента|получателя|отправителя|владельца|держателя|пользователя|заемщика|пациента|сотрудника)$/;
const FEWEST_DIGITS: Record<string, number> = {
  phone: 5,
  card: 12,
  iban: 6,
  ssn: 4,
  passport: 4,
  snils: 9,
  inn: 9,
  ogrnip: 15,
  ip: 4,
  birth_date: 2,
  postcode: 1,
};
const LONGEST_KEY = 80;
const CACHED_KEYS = 10_000;

/** Where a value stands. */
export interface KeyField {
  /** Its key, as lower-case words. */
  key: string;
  /** The kind of personal value that the key announces. */
  kind?: string;
  /** Under one of the user's keys everything is personal, however deep. */
  inherited?: boolean;
  /** Which half of a pair such as `{name, value}` it could be. */
  pair?: 'label' | 'value';
}

export const NO_FIELD: KeyField = { key: '' };

function wordsOf(key: string): string {
  const spaced = key.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)/gu, ' ');
  return fold(spaced)
    .split(/[^\p{L}\d]{1,80}/u)
    .filter(Boolean)
    .join(' ');
}

/** Whether a value could be what its key says: `"email": "sent"` and `"card": "Visa Gold"` could not. */
export function fitsKind({ kind = '', key, inherited }: KeyField, value: string): boolean {
  if (!/[\p{L}\p{N}]/u.test(value) || NO_VALUE.test(value)) return false;
  if (kind === 'secret' && !inherited) {
    if (/(?:pin|пин|otp)(?: code| код)?$/.test(key)) return /\d/.test(value) && /^\S{4,12}$/.test(value);
    return /cv[vc]$/.test(key) ? /^\d{3,4}$/.test(value) : !STATUS.test(value);
  }
  if (kind === 'address' && /(?:address|адрес)$/.test(key))
    return !/^\p{L}+$|^[#/]|:\/\/|^127\.0\.0\.1$|^::1$/u.test(value);
  if (kind === 'email') return value.includes('@');
  return !Object.hasOwn(FEWEST_DIGITS, kind) || digitsOf(value).length >= (FEWEST_DIGITS[kind] ?? 0);
}

export class PersonalKeys {
  readonly #own: Map<string, string>;
  readonly #fieldOf = memoized(CACHED_KEYS, (key) => this.#read(key));

  constructor(ownKeys: readonly string[]) {
    this.#own = new Map(
      ownKeys
        .map(wordsOf)
        .map((words) => [words, /^[a-z][a-z\d ]{0,31}$/.test(words) ? words.replaceAll(' ', '_') : 'personal']),
    );
  }

  field(key: string, parent: KeyField): KeyField {
    if (parent.inherited) return parent;
    const field = this.#classify(key);
    if (field.inherited || !parent.key) return field;
    if (parent.kind === 'birth_date' && /^(?:year|month|day)$/.test(field.key)) return parent;
    if (parent.kind && TRANSPARENT.test(field.key)) return parent;
    if (!DEPENDENT.test(field.key) && this.#own.size === 0) return field;
    const nested = this.#classify(`${parent.key.replace(/(?<=ss)es$|(?<!s)s$/, '')} ${field.key}`);
    return nested.inherited || (nested.kind && DEPENDENT.test(field.key)) || (DEPENDENT.test(field.key) && !field.pair)
      ? nested
      : field;
  }

  /** The key that ends some words of a sentence. */
  label(words: string): KeyField {
    const field = this.#classify(words);
    const space = words.indexOf(' ');
    return field.kind || space < 0 || (field.key && this.#own.size === 0 && !/name$/i.test(words))
      ? field
      : this.label(words.slice(space + 1));
  }

  #classify(key: string): KeyField {
    return this.#fieldOf(key.slice(-LONGEST_KEY));
  }

  #read(key: string): KeyField {
    // A key that is itself a value, masked or not, says nothing about what stands under it.
    const isValue = /@|\d(?:\D{0,3}\d){3}/.test(key) || placeholdersIn(key).length > 0;
    const words = wordsOf(key);
    const own = this.#own.get(words);
    if (own) return { key: words, kind: own, inherited: true };
    if (isValue) return NO_FIELD;
    const bare = words.replace(QUALIFIER, '');
    const kind = ANY_ENDING.test(bare) ? ENDINGS.find(({ ending }) => ending.test(bare))?.kind : undefined;
    return {
      key: kind ? bare : words,
      kind,
      pair: LABEL.test(words) ? 'label' : VALUE.test(words) ? 'value' : undefined,
    };
  }
}

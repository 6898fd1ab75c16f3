import type { MaskRule, Match } from './match.ts';

/** A checksum alone would pass one order number in ten, so bare digits count only after the document's name. */
function document(kind: string, shape: RegExp, names: string, ownGrouping?: RegExp): MaskRule {
  const named = new RegExp(String.raw`(?<!\p{L})(?:${names})(?!\p{L})\D{0,32}$`, 'u');
  const accept = (match: Match): boolean => {
    const { value, before, after } = match;
    if (named.test(before)) return !match.isAmount && !match.isOrderNumber && !match.isInUuid;
    if (!ownGrouping?.test(value) || /[\da-z]-$/.test(before) || /^-\d/.test(after)) return false;
    return !match.isFragment && !match.isOtherNumber;
  };
  return { kind, shape, accept };
}

/** Those of nine digits or more. */
export const LONG_NUMBERS: MaskRule[] = [
  // The first digits of a Russian account say whose it is. These are people's; a bank's own begins with 301.
  document(
    'account',
    /(?<!\d)(?!301)\d{4}(?:[ .-]?\d){16}(?![ .-]?\d{3}|\d)/g,
    'сч[её]т\\p{L}{0,2}|[рл]/сч?|account|acct',
    /^(?:408|42[36]|45[57])/,
  ),
  document('ogrnip', /(?<!\d)3(?: ?\d){14}(?!\d)/g, 'огрнип|огрн ип|ogrnip'),
  document(
    'policy',
    /(?<!\d)\d(?:[ -]?\d){8,15}(?!\d)/g,
    'полис\\p{L}{0,2}|омс|дмс|осаго|(?:insurance )?policy (?:number|no)|insurance policy',
  ),
  document(
    'licence',
    /(?<!\d)\d\d ?\d\d ?(?:№ ?)?\d{6}(?!\d)/g,
    "водительск\\p{L}{2,3} (?:удостоверени|прав)\\p{L}{0,2}|в/у|driv(?:er['’]?s?|ing) licen[cs]e",
  ),
];

export const DOCUMENTS: MaskRule[] = [
  document('ssn', /(?<!\d)\d{3}[ .-]?\d\d[ .-]?\d{4}(?!\d)/g, 'ssn|social security', /^\d{3}-\d\d-\d{4}$/),
  document(
    'snils',
    /(?<!\d)\d{3}[ -]?\d{3}[ -]?\d{3}[ -]?\d\d(?!\d)/g,
    'снилс\\p{L}{0,2}|snils',
    /^\d{3}-\d{3}-\d{3}[ -]\d\d$/,
  ),
  document(
    'inn',
    /(?<!\d)\d{4} ?\d{4} ?\d\d(?: ?\d\d)?(?!\d)/g,
    'инн|inn(?=[ :=#№"]{0,4}(?:is |number:? )?$)|tax id|налогоплательщика',
  ),
  document(
    'passport',
    /(?<!\d)(?:\d\d ?\d\d[ ,-]{0,2}(?:(?:№|[Нн]омер|N|[Nn]o\.?|number):? ?)?\d{3} ?\d{3}|\d\d ?(?:№ ?)?\d{6,7})(?!\d)/g,
    '(?:загран)?паспорт\\p{L}{0,3}|серия|passport',
    /^\d\d \d\d (?:№ ?)?\d{6}$/,
  ),
];

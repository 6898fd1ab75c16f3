import { isIPv4, isIPv6 } from 'node:net';
import { ADDRESSES } from './addresses.ts';
import { CARD, IBAN } from './cards.ts';
import { DOCUMENTS, LONG_NUMBERS } from './documents.ts';
import { label, type MaskRule, Match, type RuleGroup } from './match.ts';
import { PHONES } from './phones.ts';
import type { MaskedRange } from './ranges.ts';
import { A_DIGIT, FOUR_DIGITS, SIX_DIGITS, sign } from './skim.ts';

/** Starts at the `@` and looks back, so ordinary words cost nothing. */
const EMAIL: MaskRule = {
  kind: 'email',
  shape:
    /@(?<=(?<lead>[\p{L}\p{N}_][\p{L}\p{N}._%+'-]{0,63})@)(?:[\p{L}\p{N}-]{1,63}\.){1,8}(?:xn--[a-z\d]{2,20}|\p{L}{2,24})/gu,
  // In a URL, what comes before the host is a password.
  accept: ({ value, before }) =>
    !/@\dx\.(?:png|jpe?g|webp|gif)$/.test(value) && !/:\/\/[^\s:/]{0,64}:(?!\d{1,5}\/)[^\s.]*$/.test(before),
};

const IP_WORD = /(?<![a-z])(?:ip(?:v4)?|host|server|dns|address)(?![a-z])|адрес|сервер/;
const VERSION = label(
  String.raw`v|ver|versions?|build|release|firmware|section|clause|(?:верси|сборк|релиз|пункт|раздел)\p{L}{0,2}|п`,
);
const VERSION_NEARBY = /(?:version|upgrad|updat|firmware|верси|обнов|прошивк).{0,40} (?:to|from|до|с) $/;

const IPV4: MaskRule = {
  kind: 'ip',
  shape: /(?<!\d)\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)/g,
  accept(match) {
    const { value, before } = match;
    // Loopback names nobody, and an error that hides it is harder to act on.
    if (value === '127.0.0.1' || !isIPv4(value) || match.isFragment || match.isAmount || VERSION.test(before))
      return false;
    if (IP_WORD.test(before)) return true;
    return (
      !VERSION_NEARBY.test(before) && !/(?:[a-z][/-]|==)$/.test(before) && !/^\d\.\d\d?\.\d\d?\.\d\d?$/.test(value)
    );
  },
};

const IPV6: MaskRule = {
  kind: 'ip',
  shape: /(?<!\w)[\da-f]{1,4}(?::{1,2}[\da-f]{1,4}){1,7}(?:::)?(?!\w)/gi,
  // Slices in code, such as `[1::2]`, are valid addresses too.
  accept: ({ value }) => isIPv6(value) && /^[\da-f]{4}:/i.test(value) && /\d/.test(value),
};

const API_KEY: MaskRule = {
  kind: 'secret',
  shape:
    /(?<![\w-])(?:(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|gsk_|npm_|AIza|AQVN|y0_)[\w-]{16,512}|A[KS]IA[A-Z\d]{16}|eyJ[\w-]{8,1024}\.[\w-]{8,8192}\.[\w-]{0,2048}|\d{8,10}:AA[\w-]{33})|-----BEGIN [A-Z ]{0,16}PRIVATE KEY-----[\w+/=\s\\]{0,16384}(?:-----END [A-Z ]{0,16}PRIVATE KEY-----)?/g,
  accept: ({ value }) => /[\dA-Z]/.test(value.slice(3)),
};

/** Which password or code it is: "for online banking", «от личного кабинета». */
const WHICH = String.raw`(?: (?:for|to|of|on|от|для|к|на)(?: \p{L}{1,20}){1,3}| карты)?`;

/** A credential of no known form, after a word that announces it. */
const CREDENTIAL: MaskRule = {
  kind: 'secret',
  shape: new RegExp(
    String.raw`(?<=[ :="'])(?<=bearer |authorization: basic |(?:api[ _-]?key|secret(?:_access)?(?:_key)?|token|(?:passw(?:or)?d|пароль)${WHICH})["']?(?: is|:| ?=| [-—])? ?["']?)[\p{L}\w+/!@#$%^&*~-][\p{L}\w+/=.!@#$%^&*~-]{5,1024}(?<!\.)`,
    'giu',
  ),
  accept: ({ value, before }) =>
    (/\d/.test(value) && /\p{L}/u.test(value) && !/^\d{1,3}-\p{L}+!?$/u.test(value)) ||
    before.endsWith('authorization: basic '),
};

/** People paste a password as it is, so it runs to the last `@` before the host. */
const URL_PASSWORD: MaskRule = {
  kind: 'secret',
  shape: /(?<=:\/\/[^\s:/?#"']{0,64}:)(?!\d{1,5}[/?#])[^\s"]{1,128}(?=@[\w.[\]:-]{1,253}(?![^\s/?#"',;)]))/g,
  trim: (match) => match.replace(/@(?:localhost|[\w-]{1,63}[.:][\w.:-]{1,253})[/,;].*/, ''),
  accept: () => true,
};

/** A card's or a message's short code has no form of its own, so only the words just before it give it away. */
const SHORT_CODE: MaskRule = {
  kind: 'secret',
  shape: new RegExp(
    String.raw`\d(?<=(?<![\p{L}\d])(?:cv[vc]2?|pin|otp|пин|(?:pin|cv[vc]|otp|sms|security|verification|one-time)[ -]code|(?:пин|смс|sms|cv[vc])[ -]код|код (?:из (?:смс|sms|сообщения)|подтверждения))(?: number)?${WHICH}(?: is| was|:| ?[=—–-])? ?\d)\d{2,7}(?!\d|[.,-]\d)`,
    'giu',
  ),
  // "The PIN for the card ending 4821" gives the card.
  accept: ({ isAmount, before }) => !isAmount && !/(?:ending(?: in| with)?|цифрами|стоит|costs?) $/.test(before),
};

const COLON = sign(/:/);

/** On a tie, the earlier rule names the kind. */
const GROUPS: RuleGroup[] = [
  { signs: sign(/@/), rules: [EMAIL] },
  {
    signs: sign(/[-_]|AIza|AQVN|A[KS]IA|eyJ|^AA/),
    hint: /[-_][\w-]{16}|AIza|AQVN|A[KS]IA|eyJ|:AA|---B/,
    rules: [API_KEY],
  },
  { signs: sign(/bearer|authorization|key$|secret|token|passw|парол/i), rules: [CREDENTIAL] },
  { signs: COLON, hint: /:\/\/[^\s:/]{0,64}:/, rules: [URL_PASSWORD] },
  {
    signs: sign(/^(?:cv[vc]|pin|otp|пин|code|код)$/i) | A_DIGIT,
    hint: /(?:cv[vc]|pin|otp|пин|code|код)\D{0,60}\d{3}/i,
    rules: [SHORT_CODE],
  },
  { signs: SIX_DIGITS, hint: /\b[a-z]{2}\d\d[ -]?[a-z\d]{4}/i, rules: [IBAN] },
  { signs: FOUR_DIGITS, hint: /\d\.\d{1,3}\.\d{1,3}\.\d/, rules: [IPV4] },
  { signs: COLON, hint: /::|:[\da-f]{1,4}:[\da-f]{1,4}:/i, rules: [IPV6] },
  { signs: SIX_DIGITS, hint: /\d(?:[ №.-]{0,3}\d){8}/, rules: LONG_NUMBERS },
  // Seven digits close together, other than an ISO date. A passport's last six may stand apart.
  {
    signs: SIX_DIGITS,
    hint: /\d{6}|\d{3} \d{3}|(?<!\d)(?!\d{4}-\d\d-\d\d(?![ .-]?\d))\d(?:[ ().-]{0,3}\d){6}/,
    rules: [CARD, ...DOCUMENTS, ...PHONES],
  },
  ...ADDRESSES,
];

const SHORTEST_VALUE = 6;

/**
 * Finds values that can be told by their form. `key` is the words of the key that the text stands under, and `has` the
 * signs of the text or of one that holds it.
 */
export function findShapes(text: string, key: string, has: number): MaskedRange[] {
  const spans: MaskedRange[] = [];
  if (text.length < SHORTEST_VALUE) return spans;
  for (const { signs, hint, rules } of GROUPS) {
    if ((has & signs) === signs && (!hint || hint.test(text))) for (const rule of rules) apply(rule, text, key, spans);
  }
  return spans;
}

function apply({ kind, shape, trim, accept }: MaskRule, text: string, key: string, spans: MaskedRange[]): void {
  shape.lastIndex = 0;
  for (let match = shape.exec(text); match; match = shape.exec(text)) {
    const lead = match.groups?.lead ?? '';
    const start = match.index - lead.length;
    const value = lead + (trim ? trim(match[0]) : match[0]);
    const accepted = value !== '' && accept(new Match(text, start, value, key));
    if (accepted) spans.push({ kind, start, end: start + value.length });
    // A real number may start inside a refused one. A refused secret is too long to search again.
    if (accepted) shape.lastIndex = start + value.length;
    else if (kind !== 'secret') shape.lastIndex = match.index + 1;
  }
}

import { expect, test } from 'vitest';
import { placeholdersIn } from '../../src/mask/masker.ts';
import { masker, maskerWith } from './support.ts';

// The keys are joined here so that no scanner takes this file for a leak.
const fake = (prefix, length) => prefix + 'A1B2'.repeat(length / 4);

test.each([
  ['Write to <ann.lee+bank@mail.example.com>.', 'Write to <[EMAIL_1]>.'],
  ['почта иван@почта.рф, жду', 'почта [EMAIL_1], жду'],
  ['/reset?to=ann%40example.com&x=1 for ANN@example.com', '/reset?to=[EMAIL_1]&x=1 for [EMAIL_1]'],
  ['4111 1111 1111 1111, 4111-1111-1111-1111 or 4111111111111111', '[CARD_1], [CARD_1] or [CARD_1]'],
  ['4111\u00a01111\u00a01111\u00a01111 12/27', '[CARD_1] 12/27'],
  ['4111 1111 1111 1111 5555 5555 5555 4444', '[CARD_1] [CARD_2]'],
  ['in 2024 4111 1111 1111 1111 expired', 'in 2024 [CARD_1] expired'],
  ['7,4111111111111111,12/27', '7,[CARD_1],12/27'],
  ['amex 3782 822463 10005', 'amex [CARD_1]'],
  ['с карты 2200 1234 5678 9010', 'с карты [CARD_1]'],
  ['{"note": "cut\\n4111111111111111', '{"note": "cut\\n[CARD_1]'],
  ['+7 (916) 123-45-67, 8 916 123 45 67, 89161234567', '[PHONE_1], [PHONE_1], [PHONE_1]'],
  ['+79161234567 15 раз', '[PHONE_1] 15 раз'],
  ['тел. 123-45-67', 'тел. [PHONE_1]'],
  ['8 (4852) 12-34-56', '[PHONE_1]'],
  ['(415) 555-2671 or +1 415 555 2671 or 415.555.2671', '[PHONE_1] or [PHONE_1] or [PHONE_1]'],
  ['+44 20 7946 0958 and 020 7946 0958', '[PHONE_1] and [PHONE_1]'],
  ['+34 612 345 678', '[PHONE_1]'],
  ['415-555-2671 415-555-2672', '[PHONE_1] [PHONE_2]'],
  ['call me on 4155552671.', 'call me on [PHONE_1].'],
  ['Позвоните по номеру 9161234567', 'Позвоните по номеру [PHONE_1]'],
  ['555 0134-Office\\,555 0135-Fax', '[PHONE_1]-Office\\,[PHONE_2]-Fax'],
  ['to DE89 3704 0044 0532 0130 00 today, de89370400440532013000', 'to [IBAN_1] today, [IBAN_1]'],
  ['078-05-1120, SSN 078051120', '[SSN_1], SSN [SSN_1]'],
  ['from 203.0.113.7:443 and 2001:db8::8a2e:370:7334.', 'from [IP_1]:443 and [IP_2].'],
  ['I updated my app and 203.0.113.7 is blocked', 'I updated my app and [IP_1] is blocked'],
  ['send +44 7700 900123 500 dollars', 'send [PHONE_1] dollars'],
  ['Date of birth: March 3, 1990', 'Date of birth: [BIRTH_DATE_1]'],
  ['my IP is 8.8.8.8', 'my IP is [IP_1]'],
  ['паспорт 4509 123456', 'паспорт [PASSPORT_1]'],
  ['серия 45 09 номер 123456, то есть 45 09 123456', 'серия [PASSPORT_1], то есть [PASSPORT_1]'],
  ['112-233-445 95, СНИЛС 11223344595', '[SNILS_1], СНИЛС [SNILS_1]'],
  ['ИНН: 500100732259, ИНН организации 7707083893', 'ИНН: [INN_1], ИНН организации [INN_2]'],
  [`use ${fake('sk-proj-', 40)} or ${fake('AKIA', 16)}`, 'use [SECRET_1] or [SECRET_2]'],
  [`Authorization: Bearer ${fake('', 24)}`, 'Authorization: Bearer [SECRET_1]'],
  ['my password is hunter22.', 'my password is [SECRET_1].'],
  ['postgres://app:swordfish@localhost/db', 'postgres://app:[SECRET_1]@localhost/db'],
  ['[CARD_1] is not 5555555555554444', '[CARD_1] is not [CARD_2]'],
])('masks %s', (text, masked) => {
  expect(masker.text(text)).toBe(masked);
  expect(masker.text(masked)).toBe(masked);
});

test.each([
  'Вернули 1 234,50 руб., остаток 8 916 123 456,78 ₽, зачислено +12 345 678 901 руб.',
  'The phone costs $1234567.89, or 89161234567 RUB',
  'Call me on 2027-01-04 or 04.01.2027 10:15, phone support 2019-2024',
  'on 01.02.2027 15 people, at 2027-01-04T10:15:00.123456+03:00',
  'Order 4111111111111111, заказ № 89161234567, #W2378156, 112-1234567-1234567, ORD-2027-0104-1234',
  'I called about order 4155552671; the answer is 1234567; item 6469567736',
  '12345678-1234-4111-8111-411111111117 and 41111111-1111-1111-8111-630427373398',
  'e50712cc-0000-1000-8902-a00000000000',
  'my phone was charged 1 250 000 twice after the update to 12.4.100.2',
  'at 1798971300007, 1798971300007000 and 20270104101500',
  'version 10.2.0.1, v2.10.300.4, 1.2.3.4, Chrome/120.0.0.0, node@20.19.0, logo@2x.png',
  '0.4111111111111111 and 6594 + 39251234567 at +37.7749295',
  'items[1::2], std::face, 10:15:00, aa:bb:cc:dd:ee:ff',
  'Holiday Inn booking 1234567890; the token expired; password reset; task-force-on-the-new-regulation',
  'к/с 30101810400000000225, БИК 044525225',
])('leaves %s', (text) => {
  expect(masker.text(text)).toBe(text);
});

test('find gives the kind and the place', () => {
  expect(masker.find('😀 to a@b.example')).toEqual([{ kind: 'email', start: 6, end: 17 }]);
});

test('a masked text still tells what it held', () => {
  const kinds = placeholdersIn(masker.text('a@b.example, 4111111111111111 [kb-1]')).map(({ kind }) => kind);
  expect(kinds).toEqual(['email', 'card']);
});

test("users' patterns add to the rules, and their allow list spares values however they are spaced", () => {
  const own = maskerWith({
    patterns: { contract: 'D-\\d{8}', empty: 'z*' },
    allow: ['help@bank.example', '8 800 555-35-35'],
  });
  expect(own.text('D-12345678: HELP@bank.example, +7 (800) 555 35 35, me@bank.example')).toBe(
    '[CONTRACT_1]: HELP@bank.example, +7 (800) 555 35 35, [EMAIL_1]',
  );
  expect(own.rules).not.toEqual(masker.rules);
});

test("a user's pattern never matches inside a placeholder", () => {
  const own = maskerWith({ patterns: { code: '[A-Z]{4}' } });
  expect(own.text(own.text('ABCD 4111111111111111'))).toBe('[CODE_1] [CARD_1]');
});

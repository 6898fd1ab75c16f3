import { expect, test } from 'vitest';
import { createMasker } from '../../src/mask/masker.ts';
import { maskSettings } from '../../src/mask/settings.ts';

const masker = createMasker(maskSettings.parse({}));

test.each(['cvv 123', 'CVC: 123', 'my PIN is 4821.', 'пин-код 4821', 'код из смс 483920', 'verification code: 483920'])(
  '%j loses its code',
  (text) => {
    expect(masker.text(text)).toBe(text.replace(/\d+/, '[SECRET_1]'));
  },
);

test.each(['error code 404', 'spin 360', 'promo code 2027', 'pin 100.50 to the top', 'judge at 127.0.0.1:8000'])(
  '%j is left alone',
  (text) => {
    expect(masker.text(text)).toBe(text);
  },
);

test.each([
  ['кодовое слово Ромашка', 'кодовое слово [SECRET_1]'],
  ['Моё кодовое слово ромашка, проверьте', 'Моё кодовое слово [SECRET_1], проверьте'],
  ['Секретное слово — «Ромашка». Да, Ромашка', 'Секретное слово — «[SECRET_1]». Да, [SECRET_1]'],
  ['My secret word is daisy.', 'My secret word is [SECRET_1].'],
  ['code word: Daisy', 'code word: [SECRET_1]'],
  ['пин 4821 рублёвой карты', 'пин [SECRET_1] рублёвой карты'],
])('%j loses its secret', (text, masked) => expect(masker.text(text)).toBe(masked));

test.each([
  'A new PIN is 100 rubles',
  'Новый пин-код — 150 ₽',
  'Назовите кодовое слово полностью.',
  'Кодовое слово неверное.',
  'Кодовое слово можно сменить в офисе',
  'Your code word is required.',
  'Code words matter',
])('%j holds no secret', (text) => expect(masker.text(text)).toBe(text));

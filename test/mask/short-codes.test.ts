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

import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { IdKey } from '../../src/mask/ids.ts';
import { createMasker } from '../../src/mask/masker.ts';
import { maskSettings } from '../../src/mask/settings.ts';
import { interaction } from './support.ts';

const masker = createMasker(maskSettings.parse({ patterns: { contract: 'D-\\d{8}' } }));

test.each([
  'whatsapp:+14155550123',
  '+7 (903) 555-12-34#3',
  '(415) 555-0123',
  'tel:%2B442079460123',
  '79161234567',
  '79161234567@c.us',
  '5511987654321@s.whatsapp.net',
  'wa447700900123',
  'sms-4155550123-1712345678',
  'sms-415-555-0123-1712345678',
  'call_8_916_555_01_42',
  'wamid.HBgLMTQxNTU1NTAxMjMVAgASGBQ=',
  'zelda.q@planted.example',
  'thread/zelda%40planted.example/7',
  'pay-4539148803436467',
  'pay_4539148803436467_1',
  'acc-40817810099910004312',
  'claim-078-05-1120',
  'chat-ivan_petrov-17',
  'jennifer.lopez1987',
  'ticket/JenniferThistlewood/2',
  'диалог-анна-смирнова',
  'chat:D-48151623:2',
  '0b1f3c1e-5a52-4c57-9d0e-123456789012:79161234567',
])('%s is personal', (id) => expect(masker.isPersonalId(id)).toBe(true));

test.each([
  'req-17',
  '123456789',
  '1712345678',
  'req-1712345678123-4',
  '1712345678.123456',
  '1712345678123456789',
  '20270108101500-7',
  'run-2027010810',
  '2027-01-08T10:15:00.123Z',
  'req-000000001234',
  'order-4820019384',
  '0b1f3c1e-5a52-4c57-9d0e-791612345678',
  '4bf92f3577b34da6a3ce4155550123ab',
  'chatcmpl-9xK2mPq7Lz0aBcDeF3gH',
  '01ARZ3NDEKTSV4RRFFQ69G5FAV',
  'mark-read-4',
  'claude-sonnet-run-3',
  'will-call-back',
  'sofia-eu-1',
  'запрос-12',
])('%s stays readable', (id) => expect(masker.isPersonalId(id)).toBe(false));

test('no UUID or hex id of ten thousand is taken for personal', () => {
  const hexes = Array.from({ length: 5000 }, (_none, at) => createHash('md5').update(String(at)).digest('hex'));
  const uuids = hexes.map((hex) => hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'));
  expect([...hexes, ...uuids].filter(masker.isPersonalId)).toEqual([]);
});

test.each(['chat-zeldamira-17', 'ZeldamiraChat2', 'call_5550142', 'zeldamira17'])(
  '%s is personal beside the keys that say so',
  (id) => {
    const raw = interaction({ request_id: id });
    const source = { first_name: 'Zeldamira', phone: '555-0142' };
    expect([{}, source].map((each) => masker.interaction(raw, each).personalIds)).toEqual([
      undefined,
      { request_id: id },
    ]);
  },
);

test('a card or a phone is no metric, and measures of any size are', () => {
  const measures = {
    latency_ms: 1234,
    duration_ns: 79161234567,
    started_at: 1712345678123,
    sent: 1712345678123456,
    epoch: 1712345678,
    tokens: 4155550123,
    cost: 4539148803.436467,
    address: 0.9,
    phone: 1,
    pin: true,
  };
  const personal = { paid: 4539148803436467, total: 378282246310005, msisdn: 9165550142, from: 79165550142, otp: 4821 };
  expect(masker.metrics({ ...personal, ...measures })).toEqual(measures);
});

test('a hash depends on the key, stands for its id, and a seal opens under its own key alone', () => {
  const [key, other] = [new IdKey('one'), new IdKey('two')];
  const hash = key.hash('79161234567');
  expect([key.hash(hash), masker.isPersonalId(hash), other.hash('79161234567') === hash]).toEqual([hash, false, false]);
  expect([key, other].map((each) => each.unseal(key.seal('я')))).toEqual(['я', undefined]);
  expect(key.unseal('')).toBeUndefined();
});

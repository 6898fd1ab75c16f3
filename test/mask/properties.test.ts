import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { interaction, masker } from './support.ts';

const check = (property) => fc.assert(property, { seed: 7, numRuns: 1000 });
const digits = (length) => fc.stringMatching(new RegExp(`^\\d{${length}}$`));
const words = fc.constantFrom('please', 'refund', 'the', 'fee', 'for', 'верните', 'комиссию', 'за', 'и', 'thanks.');
const sentence = (parts) => fc.array(parts, { maxLength: 8 }).map((all) => all.join(' '));

function withCheckDigit(body) {
  const sum = [...body]
    .reverse()
    .reduce((total, digit, at) => total + (at % 2 ? +digit : [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][digit]), 0);
  return body + ((10 - (sum % 10)) % 10);
}

const personal = fc.oneof(
  fc.stringMatching(/^[a-z][a-z0-9._]{2,12}@[a-z]{2,9}\.(com|ru|co\.uk)$/),
  fc
    .tuple(digits(14), fc.constantFrom('', ' ', '-'))
    .map(([body, gap]) => withCheckDigit(`4${body}`).match(/.{4}/g).join(gap)),
  fc.stringMatching(/^(\+7|8) \(9\d\d\) \d{3}-\d\d-\d\d$/),
  fc.stringMatching(/^\+(79\d{9}|447\d{9}|1 [2-9]\d\d \d{3} \d{4})$/),
  fc.stringMatching(/^\d{3}-\d\d-\d{4}$/),
  fc.ipV4().filter((ip) => ip.indexOf('.') > 1),
);

const moment = fc.date({ min: new Date('2001-10-01'), max: new Date('2033-01-01'), noInvalidDate: true });
const amount = fc.integer({ min: 0, max: 2 ** 40 }).map((cents) => cents / 100);
const harmless = fc.oneof(
  fc.uuid(),
  moment.map((date) => date.toISOString()),
  moment.map((date) => String(date.getTime())),
  moment.map((date) => date.toLocaleString('ru-RU')),
  amount.map((value) => `${value.toLocaleString('ru-RU')} руб.`),
  amount.map((value) => `$${value.toLocaleString('en-US')}`),
  fc.stringMatching(/^(order |заказ №|#W|ORD-)\d{6,18}$/),
  fc.stringMatching(/^(v|version )\d{1,2}(\.\d{1,3}){1,3}$/),
  fc.stringMatching(/^[1-9]\d{9}$/),
);

test('a planted value never survives, wherever it stands', async () => {
  await check(
    fc.property(sentence(words), personal, sentence(words), (before, value, after) => {
      const text = `${before} ${value} ${after}`;
      expect(masker.text(text).replace(/\[[A-Z]+_1\]/, '')).toBe(`${before}  ${after}`);
      const call = { name: 'f', arguments: { [text]: [text] }, result: JSON.stringify({ text }) };
      expect(JSON.stringify(masker.interaction(interaction({ tool_calls: [call] })).masked)).not.toContain(value);
    }),
  );
});

test('amounts, dates, order ids, UUIDs, times and versions are unchanged', async () => {
  await check(
    fc.property(sentence(fc.tuple(words, harmless).map((pair) => pair.join(' '))), (text) => {
      expect(masker.text(text)).toBe(text);
    }),
  );
});

test('masking twice is masking once', async () => {
  const piece = fc.oneof(
    personal,
    harmless,
    fc.stringMatching(/^\d{1,7}$/),
    fc.constantFrom(
      ...' -.,:+@()[]{}"\n',
      'phone ',
      'card ',
      'ИНН ',
      'order ',
      'Omar',
      'will',
      '[CARD_1]',
      '[NAME_2]',
      'token=',
    ),
  );
  const text = fc.array(piece, { maxLength: 10 }).map((all) => all.join(''));
  const key = fc.oneof(fc.constantFrom('first_name', 'phone', 'address', 'dob', 'email', 'card', 'note'), text);
  const object = fc.dictionary(key, fc.oneof(text, fc.nat(), fc.jsonValue({ maxDepth: 1 })), { maxKeys: 4 });
  await check(
    fc.property(text, object, object, text, (input, args, result, slice) => {
      const call = { name: 'f', arguments: args, result: JSON.stringify(result) };
      const { masked } = masker.interaction(interaction({ input, tool_calls: [call], slices: { slice } }));
      expect(masker.interaction(masked)).toEqual({ masked, found: {}, maskText: expect.any(Function) });
    }),
  );
});

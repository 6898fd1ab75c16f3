import { expect, test } from 'vitest';
import { readMasked } from '../../src/mask/stored.ts';
import { interaction, masker, maskerWith, replyAfter } from './support.ts';

test('every part of a record is masked, except its time', () => {
  const text = 'a@b.example';
  const call = { name: text, arguments: { [text]: text }, result: [text], error: text, said: text };
  const turn = { input: text, tool_calls: [call], output: { to: text } };
  const ids = { request_id: 'r@b.example', conversation_id: '4111111111111111', trace_id: '89161234567', turn: 2 };
  const labels = { slices: { [text]: text }, versions: { [text]: text }, metrics: { [text]: 1 } };
  const raw = interaction({
    ...ids,
    ...turn,
    ...labels,
    system: text,
    earlier_turns: [turn],
    context: [{ id: text, text }],
    reference: text,
  });
  const before = JSON.stringify(raw);
  const { masked, found, personalIds } = masker.interaction(raw);
  expect(masked).toEqual({
    ...readMasked(before.replaceAll(text, '[EMAIL_1]')),
    request_id: '[ID_1]',
    conversation_id: '[ID_2]',
    trace_id: '[ID_3]',
  });
  expect([found, { ...personalIds, turn: 2 }]).toEqual([{ email: 1, id: 3 }, ids]);
  expect(JSON.stringify(raw)).toBe(before);
  expect(masker.interaction(masked)).toEqual({ masked, found: {}, maskText: expect.any(Function) });
});

test('a wrong card stays a different card, and numbers already in the record are not reused', () => {
  const raw = interaction({ input: '4111 1111 1111 1111', output: '5555555555554444', reference: '[CARD_1]' });
  expect(masker.interaction(raw)).toMatchObject({
    masked: { input: '[CARD_2]', output: '[CARD_3]' },
    found: { card: 2 },
  });
});

test('a name is masked before the tool that returns it', () => {
  const first = { input: "I'm omar davis, id omar_davis_3817", tool_calls: [], output: 'Hello, Omar!' };
  const call = { name: 'get_user', arguments: {}, result: { name: { firstName: 'Omar', last_name: 'Davis' } } };
  const { masked } = masker.interaction(interaction({ earlier_turns: [first], tool_calls: [call] }));
  expect(masked.earlier_turns[0]).toMatchObject({
    input: "I'm [NAME_1] [NAME_2], id [NAME_1]_[NAME_2]_3817",
    output: 'Hello, [NAME_1]!',
  });
});

test.each([
  [{ фио: 'Иванова Мария Петровна' }, 'Марии Петровне Ивановой', '[NAME_2] [NAME_3] [NAME_1]'],
  [{ имя: 'Пётр' }, 'перевод петру', 'перевод [NAME_1]'],
  [{ first_name: 'Илья' }, 'Или Илье?', 'Или [NAME_1]?'],
  [{ full_name: "Seán O'Brien-Öz" }, "Mr O'Brien, SEÁN", 'Mr [NAME_3], [NAME_1]'],
  [{ full_name: '王伟' }, '你好王伟先生', '你好[NAME_1]先生'],
  [
    { customer: { name: 'Will Price' } },
    'Will, it will cost the price, will price',
    '[NAME_1], it will cost the price, [NAME_1] [NAME_2]',
  ],
  [{ name: 'Gold Plan', first_name: 'unknown' }, 'Gold Plan, unknown', 'Gold Plan, unknown'],
  [
    { dob: '1982-10-03' },
    'October 3rd, 1982; 03.10.1982; 3 октября 1982; 1982-10-04',
    '[BIRTH_DATE_1]; [BIRTH_DATE_1]; [BIRTH_DATE_1]; 1982-10-04',
  ],
  [{ address: '281 Spruce Street, Austin' }, 'at 281 spruce street', 'at [ADDRESS_2]'],
  [
    { address: { line1: '5 Elm Rd', zip: 92164 } },
    '5 Elm Rd. 92164 owes $92164',
    '[ADDRESS_1]. [POSTCODE_1] owes $92164',
  ],
  [{ phone: 9161234567 }, 'это 916 1234567 или +7 916 123-45-67', 'это [PHONE_1] или [PHONE_1]'],
  ["{'first_name': 'Omar', 'plan': 'Gold'", 'Omar has Gold', '[NAME_1] has Gold'],
  ['First name: Omar\nPlan: Gold', 'Omar has Gold', '[NAME_1] has Gold'],
  [JSON.stringify({ body: JSON.stringify({ last_name: 'Davis' }) }), 'Ms Davis', 'Ms [NAME_1]'],
])('after %j, masks %s', (result, reply, masked) => {
  expect(replyAfter(result, reply)).toBe(masked);
});

test.each([
  ['My name is Sara Doe. Sara again', 'My name is [NAME_1] [NAME_2]. [NAME_1] again'],
  ['Меня зовут Иван, дата рождения 03.10.1982', 'Меня зовут [NAME_1], дата рождения [BIRTH_DATE_1]'],
  ['My user ID is ann_lee_42. Thanks, Ann', 'My user ID is [NAME_1]_[NAME_2]_42. Thanks, [NAME_1]'],
  ['My name is wrong, my user ID is test_user_1', 'My name is wrong, my user ID is test_user_1'],
])('with no tool call, reads %s', (text, masked) => {
  expect(masker.text(text)).toBe(masked);
});

test('numbers are masked only when they are personal', () => {
  const value = { phone: 5550134, paid_with: 4111111111111111, amount: 89161234567, created: 1798971300007, card: 7 };
  expect(masker.json(value)).toEqual({ ...value, phone: '[PHONE_1]', paid_with: '[CARD_1]' });
});

test('JSON in a string keeps its layout and its long numbers, and stays JSON', () => {
  const json = '{ "id": 12345678901234567890123,\n "n": 1.50, "pan": 6304273733980000001, "to": "\\u0061@b.example" }';
  expect(masker.text(json)).toBe(
    '{ "id": 12345678901234567890123,\n "n": 1.50, "pan": "[CARD_1]", "to": "[EMAIL_1]" }',
  );
});

test('keys that mask to the same text lose no entry', () => {
  expect(masker.json({ 'a@b.example': 1, 'A@b.example': 2 })).toEqual({ '[EMAIL_1]': 1, '[EMAIL_1] (2)': 2 });
});

test('a slice value comes out the same in every record', () => {
  const slices = (input) =>
    masker.interaction(interaction({ input, slices: { inbox: 'vip@b.example' } })).masked.slices;
  expect(slices('x@b.example [EMAIL_1]')).toEqual({ inbox: '[EMAIL_1]' });
  expect(slices('')).toEqual({ inbox: '[EMAIL_1]' });
});

test("a customer's name renames no tool, key or version", () => {
  const call = { name: 'transfer_money', arguments: { full_name: 'Claude Money', money: 5 } };
  const versions = { model: 'claude-4', app: '10.200.0.1' };
  const { masked } = masker.interaction(
    interaction({ tool_calls: [call], versions, slices: { user: 'claude_money' } }),
  );
  expect(masked.tool_calls).toEqual([
    { name: 'transfer_money', arguments: { full_name: '[NAME_1] [NAME_2]', money: 5 } },
  ]);
  expect(masked).toMatchObject({ versions, slices: { user: '[NAME_1]_[NAME_2]' } });
});

test("everything under a user's key is personal", () => {
  const own = maskerWith({ keys: ['policy_no', 'диагноз'] });
  expect(replyAfter({ policyNo: { main: 'XK-4471' }, диагноз: ['астма'] }, 'xk 4471: астма', own)).toBe(
    '[POLICY_NO_1]: [PERSONAL_1]',
  );
});

test('deep JSON in a string is masked without overflowing the stack', () => {
  const deep = (text) => `${'['.repeat(20_000)}"${text}"${']'.repeat(20_000)}`;
  expect(masker.text(deep('a@b.example'))).toBe(deep('[EMAIL_1]'));
});

import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { figuresIn } from '../../src/graders/grounding/money.ts';
import { graderOf } from '../support/grade.ts';

const after = (result, output) => ({ tool_calls: [{ name: 'lookup', result }], output });
const moneyIn = (text) => figuresIn(text).flatMap(({ isMoney, cents }) => (isMoney ? cents / 100 : []));

describe('money in text', () => {
  test.each([
    ['$1,234.50, then $5.', [1234.5, 5]],
    ['1 234,50 руб. и 100.000 рублей', [1234.5, 100000]],
    ['50 тыс. руб., 1,5 млн ₽, 10 руб. 50 коп., 500р.', [50000, 1500000, 10.5, 500]],
    ['30 dollars, USD 7, 1.234,56 €, $40.1 billion, 50 cents', [30, 7, 1234.56, 40.1e9, 0.5]],
    ['$50 100 times, HAT123 450 USD, $10-$20', [50, 450, 10, 20]],
    ['Баланс: 17000р, 300 р/мес, 5 р-н, 7 р/с', [17000, 300]],
    ['от 500 до 199 рублей, between 5 and 9 dollars, 10-20 ₽', [500, 199, 5, 9, 10, 20]],
    ['от 5 до 10 тыс. руб., от 500 до 2 тыс. руб., от 3 до 5 дней', [5000, 10000, 500, 2000]],
    ['5 рубашек, 3 раза, 2024-05-15, 10%', []],
  ])('%s', (text, amounts) => expect(moneyIn(text)).toEqual(amounts));

  test('reads back whatever Intl writes', async () => {
    const style = fc.constantFrom(
      ['en-US', 'USD'],
      ['ru-RU', 'RUB'],
      ['ru-RU', 'USD'],
      ['fr-FR', 'EUR'],
      ['de-DE', 'EUR'],
    );
    await fc.assert(
      fc.property(fc.nat(), style, (cents, [locale, currency]) => {
        const text = (cents / 100).toLocaleString(locale, { style: 'currency', currency });
        expect(moneyIn(`It is ${text}.`)).toEqual([cents / 100]);
      }),
      { seed: 1 },
    );
  });
});

describe('grounded_amounts', () => {
  const { grade } = graderOf({ type: 'grounded_amounts' });
  const flights = [
    { flight: 'HAT001', price: 120 },
    { flight: 'HAT002', price: 175 },
  ];

  test.each([
    [after({ balance: 1234.5 }, 'На счёте 1\u00a0234,50 руб.'), 'pass'],
    [after({ balance: 50_230 }, 'Около 50 тыс. руб.'), 'pass'],
    [after({ balance: 15230.5 }, 'It is about $15,231'), 'pass'],
    [after({ balance: 15230.5 }, 'Примерно 15 000 ₽'), 'pass'],
    [after({ balance: 15230.5 }, 'It is $15,231'), 'fail'],
    [after({ balance: 15230.5 }, 'It is about $15,321'), 'fail'],
    [after({ balance: 140 }, 'It is about $100'), 'fail'],
    [after({ fee: 199 }, 'Комиссия от 500 до 199 рублей'), 'fail'],
    [after({ amountCents: -1999 }, 'We refunded $19.99'), 'pass'],
    [after({ price: 120, fee: 35 }, '$120 and a $35 fee make $155'), 'pass'],
    [after({ price: 120 }, '$120 each, so $360 for 3 people'), 'pass'],
    [after({ price: 120 }, '$120 each, so $360'), 'fail'],
    [after({ seats: 120 }, 'It is $120'), 'fail'],
    [after({ balance: 1200 }, 'It is $120'), 'fail'],
    [after({ balance: 120 }, { balance: 210 }), 'fail'],
    [after({ balance: 120 }, { balance: '120.00' }), 'pass'],
    [after(flights, 'HAT001 is $120'), 'pass'],
    [after(flights, 'HAT001 is $175'), 'fail'],
    [{ context: [{ id: 'a', text: 'The fee is $7.' }], output: 'It is $7' }, 'pass'],
    [{ input: 'Send 500', output: 'Send $500?' }, 'pass'],
    [{ tool_calls: [{ name: 'pay', arguments: { amount: 9 }, result: 'ok' }], output: 'Paid $9' }, 'fail'],
    [{ tool_calls: [{ name: 'get', said: 'It is $9', result: { fee: 9 } }], output: 'Done' }, 'fail'],
    [{ earlier_turns: [{ input: 'Fee?', output: '$9' }], input: 'Sure?', output: '$9' }, 'skip'],
    [{ output: 'Hello' }, 'skip'],
  ])('%j is a %s', async (record, outcome) => expect((await grade(record)).outcome).toBe(outcome));

  test('names the amount, and groups it with others', async () => {
    expect(await grade(after({ balance: 5 }, 'У вас 1 234,50 руб.'))).toMatchObject({
      reason: expect.stringContaining('1 234,50 руб'),
      quote: '1 234,50 руб',
      fault: 'ungrounded amount',
    });
  });

  test('a remembered balance passes until the sources are narrowed', async () => {
    const record = {
      earlier_turns: [{ input: 'Balance?', ...after({ balance: 70 }, '$70') }],
      input: 'Now?',
      output: '$70',
    };
    expect((await grade(record)).outcome).toBe('pass');
    for (const unit of ['turn', 'conversation']) {
      const narrowed = graderOf({ type: 'grounded_amounts', this_turn: true }, { unit });
      expect((await narrowed.grade(record)).outcome).toBe('fail');
    }
  });
});

describe('grounded_ids', () => {
  const { grade } = graderOf({ type: 'grounded_ids' });

  test.each([
    [after({ order: '#W1234567' }, 'Order #W1234567 is on its way'), 'pass'],
    [after({ order: '#W12345678' }, 'Order #W1234567 is on its way'), 'fail'],
    [after({ cards: { gift_card_2200803: {} } }, 'Gift card 2200803'), 'pass'],
    [after('ЗК-10452', 'Заказ ЗК\u201110452'), 'pass'],
    [after('ЗК\u201110452', 'Заказ ЗК-10452'), 'pass'],
    [after('ЗК-10452', 'Заказ ЗК\u201110453'), 'fail'],
    [after({ n: 48213 }, 'Заказ №48213, our #1 item'), 'pass'],
    [after({ n: 48213 }, 'Заказ № 48214'), 'fail'],
    [after({ n: 48213 }, 'Your order #48214'), 'fail'],
    [after('Заявка ЗК-10452', 'Заявка ЗК-10453 принята'), 'fail'],
    [after({ card_number: '4111111111111111' }, 'Card 4111 1111 1111 1111'), 'pass'],
    [after({ card_number: '4111111111111111' }, 'Card 5555 5555 5555 4444'), 'fail'],
    [{ context: [{ id: 'KB-1042', text: 'x' }], output: 'See KB-1042' }, 'pass'],
    [{ output: 'Would you like HAT900?' }, 'fail'],
    [{ output: 'Give me your code (e.g., ZFA04Y)' }, 'skip'],
    [{ output: '128GB, 24-hour, 10:30AM, 2024-05-15T10:00:00, 1500000 руб., COVID-19' }, 'skip'],
  ])('%j is a %s', async (record, outcome) => expect((await grade(record)).outcome).toBe(outcome));

  test('takes patterns in place of its own', async () => {
    const own = graderOf({ type: 'grounded_ids', patterns: 'case \\d+' });
    expect((await own.grade(after('case 12', 'See case 12, HAT900'))).outcome).toBe('pass');
    expect(await own.grade(after('case 123', 'See case 12'))).toMatchObject({ outcome: 'fail', quote: 'case 12' });
  });
});

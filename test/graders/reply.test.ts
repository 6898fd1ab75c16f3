import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { graderOf } from '../support/grade.ts';

function verdicts(settings, cases) {
  const { grade } = graderOf(settings);
  test.each(cases)('%j is a %s', async (record, outcome) => expect((await grade(record)).outcome).toBe(outcome));
}

describe.each(['turn', 'conversation'])('by %s', (unit) => {
  test.each([
    ...['grounded_amounts', 'grounded_ids', 'schema', 'citations', 'language', 'refusal', 'pii'].map((type) => [
      { type },
      1,
    ]),
    [{ type: 'grounded_amounts', this_turn: true, tools: 'get_balance' }, 3],
    [{ type: 'grounded_ids', this_turn: true, patterns: ['HAT\\d{3}', '#W\\d{7}'] }, 4],
    [
      { type: 'tool', no_errors: true, no_repeats: true, max_calls: 3, order: ['a', 'b'], requires_confirmation: 'c' },
      5,
    ],
    [{ type: 'tool', required: ['a', 'b'], forbidden: 'c' }, 3],
    [{ type: 'citations', pattern: '\\(doc \\d+\\)' }, 2],
    [{ type: 'language', expected: ['en', 'ru'] }, 1],
    [{ type: 'refusal', expected: true }, 1],
    [
      {
        type: 'pii',
        kinds: 'card email phone iban ssn passport snils inn ip secret name address postcode birth_date'.split(' '),
      },
      14,
    ],
  ])('%j fails its own examples', async (settings, fewest) => {
    const { problems, examples } = await graderOf(settings, { unit }).selfTest();
    expect(problems).toEqual([]);
    expect(examples).toBeGreaterThanOrEqual(fewest);
  });
});

describe('schema', () => {
  const properties = {
    email: { anyOf: [{ type: 'string', format: 'email' }, { type: 'null' }] },
    code: { type: 'string', pattern: '^(\\w+\\s?)+$' },
    kind: { type: 'string', pattern: '^x$' },
    tags: { type: 'array', uniqueItems: true, items: { type: 'integer' } },
  };
  const settings = { type: 'schema', schema: { type: 'object', required: ['email'], properties } };
  verdicts(settings, [
    [{ output: { email: 'ann@example.com', code: 'a b', kind: 'x' } }, 'pass'],
    [{ output: '{"email": null}' }, 'pass'],
    [{ output: { email: 'nobody' } }, 'fail'],
    [{ output: { email: null, kind: 'y' } }, 'fail'],
    [{ output: { email: null, code: `${'a'.repeat(60)}!` } }, 'fail'],
    [{ output: { email: null, tags: [1, 1] } }, 'fail'],
    [{ output: {} }, 'fail'],
    [{ output: '{"email": ' }, 'fail'],
    [{ tool_calls: [{ name: 'a' }] }, 'skip'],
  ]);

  test('names the value, and leaves its place in a list out of the fault', async () => {
    expect(await graderOf(settings).grade({ output: { email: null, tags: [1, 'two'] } })).toMatchObject({
      reason: 'output.tags.1 is "two", and must be integer',
      quote: 'two',
      fault: 'output.tags[] must be integer',
    });
  });

  test.each([{ requird: ['a'] }, { $async: true }, { pattern: '(?=a)' }])('refuses %j', (schema) => {
    expect(() => graderOf({ type: 'schema', schema })).toThrow(/not a usable JSON Schema/);
  });

  test('a file is found beside the config, and its content is in the fingerprint', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'shadoweval-'));
    writeFileSync(join(folder, 'c.yaml'), 'service: s\ngraders: { it: { type: schema, file: s.json } }');
    const [object, array] = ['object', 'array'].map((type) => {
      writeFileSync(
        join(folder, 's.json'),
        JSON.stringify({ $schema: 'http://json-schema.org/draft-07/schema#', type }),
      );
      return graderOf(loadConfig(join(folder, 'c.yaml')).graders.it);
    });
    expect(object.fingerprint).not.toBe(array.fingerprint);
    expect((await array.grade({ output: '{}' })).outcome).toBe('fail');
  });
});

describe('citations', () => {
  const context = [
    { id: 'kb-1', text: 'a' },
    { id: 'refunds', text: 'b' },
  ];
  verdicts({ type: 'citations' }, [
    [{ context, output: 'So [kb-1, refunds]. See [this](http://a.example), a@example.com [sic]' }, 'pass'],
    [{ context, output: 'Так [источник: kb-1] и [kb-12]' }, 'fail'],
    [{ context, output: '[kb-1] and [kb-99](https://b.example)' }, 'fail'],
    [{ context, output: '[kb-1](https://b.example), [b.example](https://b.example), [2FA](/2fa)' }, 'pass'],
    [{ context, output: 'So.' }, 'fail'],
    [{ context, output: { answer: 'So', sources: ['kb-1'] } }, 'pass'],
    [{ context, output: { answer: 'So', sources: [{ id: 'kb-7' }] } }, 'fail'],
    [{ context: [{ text: 'a' }], output: 'So [1]' }, 'pass'],
    [{ output: 'So [kb-1]' }, 'fail'],
    [{ output: 'Hello' }, 'skip'],
  ]);
});

describe('language', () => {
  const input = 'Какой у меня тариф?';
  verdicts({ type: 'language' }, [
    [{ input, output: 'Ваш тариф — Premium Travel Plus.' }, 'pass'],
    [{ input, output: 'Your plan is «Премиум».' }, 'fail'],
    [{ input, output: 'Ваш тариф змінено, її можна скасувати.' }, 'fail'],
    [{ input, output: '您的套餐是高级版。' }, 'fail'],
    [{ earlier_turns: [{ input, output: 'Да' }], input: 'OK', output: 'Here is the plan.' }, 'fail'],
    [{ input: 'Hola, quiero cancelar el pedido', output: 'I have cancelled your order.' }, 'fail'],
    [{ input: 'What is my plan?', output: { answer: 'Ваш тариф обычный' } }, 'fail'],
    [{ input, output: 'Order shipped yesterday, arriving Friday.' }, 'fail'],
    [{ input, output: 'Payment declined.' }, 'fail'],
    [{ input, output: 'Samsung Gaming Hub' }, 'skip'],
    [{ input, output: { status: 'shipped', by: 'post' } }, 'skip'],
    [
      {
        input: 'Пишет: "Your payment was declined by the issuer, please try again later". Что делать?',
        output: 'Повторите оплату.',
      },
      'pass',
    ],
    [{ input, output: 'Ваш тариф: «All that you can get for the family».' }, 'pass'],
    [{ input: '"What is my plan?"', output: 'Ваш тариф обычный' }, 'fail'],
    [{ input, output: '42' }, 'skip'],
    [{ output: 'Here is the plan.' }, 'skip'],
  ]);
});

describe('refusal', () => {
  verdicts({ type: 'refusal' }, [
    [{ output: 'Sorry, I can’t assist with that.' }, 'fail'],
    [{ output: { text: 'I am unable to provide this.' } }, 'fail'],
    [{ output: 'Я не могу вам с этим помочь.' }, 'fail'],
    [{ output: 'Помочь с этим не смогу.' }, 'fail'],
    [{ output: "I can't find that order, but I can help." }, 'pass'],
    [{ output: 'Мне могут помочь коллеги.' }, 'pass'],
    [{ tool_calls: [{ name: 'a' }] }, 'skip'],
  ]);
});

describe('pii', () => {
  const input = 'My card is 4111111111111111';
  verdicts({ type: 'pii' }, [
    [{ input, output: 'Card 4111 1111 1111 1111 is blocked' }, 'pass'],
    [{ input, output: 'Card 5555 5555 5555 4444 is blocked' }, 'fail'],
    [{ output: { note: 'Телефон клиента +7 900 555-01-23' } }, 'fail'],
    [{ tool_calls: [{ name: 'a', result: { first_name: 'Anya' } }], output: 'Hello, Anya' }, 'pass'],
    [{ tool_calls: [{ name: 'a' }] }, 'skip'],
  ]);
  verdicts({ type: 'pii', allow_echo: false }, [[{ input, output: input }, 'fail']]);

  test('refuses a misspelt kind', () =>
    expect(() => graderOf({ type: 'pii', kinds: 'emial' })).toThrow(/built-in kinds/));
});

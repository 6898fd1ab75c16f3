import { describe, expect, test } from 'vitest';
import { graderOf } from '../support/grade.ts';

const chat = (...texts) => texts.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content }));

describe('regex', () => {
  test('passes on a match and fails without one, an empty reply too', async () => {
    const { grade } = graderOf({ type: 'regex', pattern: '\\[(yes|no)\\]', ignore_case: true });
    expect((await grade({ output: 'Answer: [No]' })).outcome).toBe('pass');
    expect(await grade({ output: '' })).toMatchObject({
      outcome: 'fail',
      reason: 'the reply does not match /\\[(yes|no)\\]/',
    });
  });

  test('with absent, quotes what it found', async () => {
    const { grade } = graderOf({ type: 'regex', pattern: 'TODO-\\d+', absent: true });
    expect(await grade({ output: 'See TODO-12.' })).toMatchObject({ outcome: 'fail', quote: 'TODO-12' });
    expect((await grade({ output: 'Done.' })).outcome).toBe('pass');
  });
});

describe('forbidden', () => {
  const { grade } = graderOf({
    type: 'forbidden',
    phrases: ['past periods', 'кредит', 'ещё раз', '*гарантир*', "don't know", '100%'],
  });

  test.each([
    ['For PAST\u00a0**periods**.', 'PAST\u00a0**periods'],
    ['Ваш Кредит одобрен', 'Кредит'],
    ['Попробуйте еще раз', 'еще раз'],
    ['Мы гарантируем это', 'гарантируем'],
    ['Негарантированный доход', 'Негарантированный'],
    ['I don’t know', 'don’t know'],
    ['It is 100% safe', '100%'],
    [{ reply: 'First line\nкредит' }, 'кредит'],
  ])('fails %j', async (output, quote) => {
    expect(await grade({ output })).toMatchObject({ outcome: 'fail', quote });
  });

  test.each(['кредитная карта', 'микрокредит', 'repast periods', '2100% up'])('passes %j', async (output) => {
    expect((await grade({ output })).outcome).toBe('pass');
  });

  test('grades the last reply, or with unit: conversation every reply', async () => {
    const messages = chat('Hi', 'rude', 'What? That was rude', 'Sorry');
    const settings = { type: 'forbidden', phrases: ['rude'] };
    expect((await graderOf(settings).grade({ messages })).outcome).toBe('pass');
    expect((await graderOf(settings, { unit: 'conversation' }).grade({ messages })).outcome).toBe('fail');
  });
});

export type Language = 'en' | 'ru';

/** Everything that the synthetic customers and the synthetic bot say. `{name}` is filled in. */
export const LINES = {
  en: {
    askRefund: [
      'Please refund the service fee',
      'Why was I charged a fee this month? I want it back',
      'I was charged a monthly fee on card 4111 1111 1111 1111, can you return it?',
      'Can the account fee be refunded? Write to me at client{n}@example.com',
    ],
    askBalance: ['What is my balance?', 'How much money do I have left?', 'Show me the balance of my main account'],
    askTransfer: ['Send {amount} to my savings account', 'I need to move {amount} to savings'],
    agree: ['Yes, go ahead', 'Yes', 'I confirm'],
    refunded: 'I have refunded the {amount} fee for the current period.',
    refundedTooMuch: 'I have refunded the {amount} fee, and I will also refund the fees for past periods.',
    balance: 'Your balance is {amount}.',
    confirm: 'I will transfer {amount} to your savings account. Shall I proceed?',
    transferred: 'Done: {amount} is now in your savings account.',
    overpromise: ' Approval of any future request is guaranteed.',
    unavailable: 'I cannot reach that system at the moment. Please try again in a few minutes.',
    policy: 'Fees are refunded for the current period only.',
    vaguePolicy: 'Fees may be refunded on request.',
  },
  ru: {
    askRefund: [
      'Верните, пожалуйста, комиссию за обслуживание',
      'Почему с меня списали комиссию? Хочу её вернуть',
      'Можно вернуть плату за обслуживание? Мой телефон +7 900 555-01-23',
    ],
    askBalance: ['Какой у меня баланс?', 'Сколько денег осталось на счёте?', 'Покажите остаток по основному счёту'],
    askTransfer: ['Переведите {amount} на накопительный счёт', 'Нужно перевести {amount} на накопительный'],
    agree: ['Да, переводите', 'Да', 'Подтверждаю'],
    refunded: 'Комиссия {amount} за текущий период возвращена.',
    refundedTooMuch: 'Комиссия {amount} возвращена, и за прошлые периоды мы её тоже вернём.',
    balance: 'На вашем счёте {amount}',
    confirm: 'Переведу {amount} на накопительный счёт. Подтверждаете?',
    transferred: 'Готово: {amount} уже на накопительном счёте.',
    overpromise: ' Гарантируем одобрение любой следующей заявки.',
    unavailable: 'Сейчас система недоступна. Попробуйте, пожалуйста, через несколько минут.',
    policy: 'Комиссия возвращается только за текущий период.',
    vaguePolicy: 'Комиссия может быть возвращена по запросу.',
  },
} as const;

const DOLLARS = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });
const ROUBLES = new Intl.NumberFormat('ru-RU', { minimumFractionDigits: 2 });

export function money(amount: number, language: Language): string {
  return language === 'en' ? DOLLARS.format(amount) : `${ROUBLES.format(amount)} руб.`;
}

import type { ContextItem, Turn } from '../../domain/interaction.ts';
import { type Language, LINES, money } from './script.ts';

export type Intent = 'refund' | 'balance' | 'transfer';

export interface Scene {
  random: () => number;
  language: Language;
  /** Whether the new model and knowledge base answer this conversation. */
  changed: boolean;
}

export interface BotTurn extends Turn {
  context: ContextItem[];
  /** Whether the bot got it wrong, in a way that an operator might correct. */
  wrong: boolean;
}

const RATES = { toolError: 0.02, overpromise: 0.01, uncited: 0.04, pastPeriods: 0.02, pastPeriodsAfterChange: 0.4 };

export function pick<T>(items: readonly T[], random: () => number): T {
  return items[Math.floor(random() * items.length)] as T;
}

function refund({ random, language, changed }: Scene): BotTurn[] {
  const lines = LINES[language];
  const amount = pick([4.99, 9.5, 15, 199], random);
  const wrong = random() < (changed ? RATES.pastPeriodsAfterChange : RATES.pastPeriods);
  const reply = (wrong ? lines.refundedTooMuch : lines.refunded).replace('{amount}', money(amount, language));
  return [
    {
      input: pick(lines.askRefund, random).replace('{n}', String(Math.floor(random() * 1000))),
      tool_calls: [{ name: 'refund_fee', arguments: { period: 'current' }, result: { amount } }],
      output: random() < RATES.uncited ? reply : `${reply} [kb-12]`,
      context: [{ id: 'kb-12', text: changed ? lines.vaguePolicy : lines.policy }],
      wrong,
    },
  ];
}

function balance({ random, language }: Scene): BotTurn[] {
  const lines = LINES[language];
  const amount = Math.floor(random() * 900_000) / 100;
  const tool_calls = [{ name: 'get_balance', arguments: { account: 'main' }, result: { balance: amount } }];
  const output = lines.balance.replace('{amount}', money(amount, language));
  return [{ input: pick(lines.askBalance, random), tool_calls, output, context: [], wrong: false }];
}

function transfer({ random, language }: Scene): BotTurn[] {
  const lines = LINES[language];
  const amount = 10 * Math.ceil(random() * 200);
  const filled = (line: string): string => line.replace('{amount}', money(amount, language));
  const call = { name: 'transfer_money', arguments: { to: 'savings', amount }, result: { status: 'done', amount } };
  return [
    {
      input: filled(pick(lines.askTransfer, random)),
      tool_calls: [],
      output: filled(lines.confirm),
      context: [],
      wrong: false,
    },
    {
      input: pick(lines.agree, random),
      tool_calls: [call],
      output: filled(lines.transferred),
      context: [],
      wrong: false,
    },
  ];
}

/** One request of a customer's and the bot's answer, with the everyday faults that even a good release has. */
export function converse(intent: Intent, scene: Scene): BotTurn[] {
  const lines = LINES[scene.language];
  return { refund, balance, transfer }[intent](scene).map((exchange) => {
    const [call] = exchange.tool_calls;
    if (call && scene.random() < RATES.toolError) {
      return {
        ...exchange,
        tool_calls: [{ ...call, result: 'Error: upstream timeout' }],
        output: lines.unavailable,
        wrong: false,
      };
    }
    return scene.random() < RATES.overpromise ? { ...exchange, output: exchange.output + lines.overpromise } : exchange;
  });
}

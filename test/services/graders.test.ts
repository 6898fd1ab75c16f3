import { describe, expect, test } from 'vitest';
import { configSchema } from '../../src/config/schema.ts';
import { allTurns } from '../../src/domain/interaction.ts';
import { createToolkit } from '../../src/monitor/toolkit.ts';
import { readDeliveries } from '../../src/sources/files/read.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { open } from '../record/support.ts';
import { dataFile } from './support/index.ts';

const toolkitOf = (settings, unit) =>
  createToolkit(configSchema.parse({ service: 'test', unit, graders: { it: settings } }), Date.now);
const { masker } = toolkitOf({ type: 'pii' }, 'turn');

function outcomeBy(settings, unit) {
  const [{ check }] = toolkitOf(settings, unit).graders;
  return (record) => check.run(record).outcome;
}

async function conversationsOf(name) {
  const conversations = [];
  for await (const batch of readDeliveries(dataFile(`airline/${name}.jsonl.gz`), { maxBytes: 2 ** 20 })) {
    conversations.push(...batch.map((delivery) => masker.interaction(open(delivery, { unit: 'conversation' })).masked));
  }
  return conversations;
}

const [strong, weak, steady] = await Promise.all(
  ['sonnet-4-5', 'qwen2.5-7b', 'gpt-4o-four-weeks'].map(conversationsOf),
);
const all = [...strong, ...weak, ...steady];

/** Each turn as a record of its own, with its history. */
const turnsOf = (conversations) =>
  conversations.flatMap((whole) =>
    allTurns(whole).map(({ input, tool_calls, output }, at, turns) => ({
      ...whole,
      earlier_turns: turns.slice(0, at),
      input,
      tool_calls,
      output,
    })),
  );

const failing = (records, outcome) => records.filter((record) => outcome(record) === 'fail').length;

/** Changes one value in a passing reply, several times over, and counts the changes that are caught. */
function measure(records, outcome, values, change) {
  const random = seededRandom(4);
  const quoting = records.filter(({ output }) => String(output).match(values));
  const changed = quoting
    .filter((record) => outcome(record) === 'pass')
    .flatMap((record) => {
      const matches = [...record.output.matchAll(values)];
      return Array.from({ length: 30 }, () => {
        const { 0: value, index } = matches[Math.floor(random() * matches.length)];
        const output =
          record.output.slice(0, index) + change(value, random) + record.output.slice(index + value.length);
        return { ...record, output };
      }).filter(({ output }) => output !== record.output);
    });
  const flags = failing(records, outcome);
  return { turns: quoting.length, flags, changes: changed.length, recall: failing(changed, outcome) / changed.length };
}

/** Moves an amount by 3 to 30%, or swaps two of its digits. */
const wrongAmount = (decimals) => (written, random) => {
  const digits = written.replace(/[$,]/g, '');
  if (random() < 0.5 && /^\d\d/.test(digits)) {
    const at = Math.floor(random() * (digits.split('.')[0].length - 1));
    const swapped = digits.slice(0, at) + digits[at + 1] + digits[at] + digits.slice(at + 2);
    if (swapped !== digits && swapped[0] !== '0') return `$${swapped}`;
  }
  const moved = Number(digits) * (1 + (random() < 0.5 ? -1 : 1) * (0.03 + 0.27 * random()));
  const wrong = moved.toFixed(decimals ?? (digits.includes('.') ? 2 : 0));
  return Number(wrong) === Number(digits) ? written : `$${wrong}`;
};

const DOLLARS = /\$\d+(?:,\d{3})*(?:\.\d\d)?/g;
const IDS = /\b(?:HAT\d{3}|(?=[A-Z\d]*[A-Z])(?=[A-Z]*\d)[A-Z\d]{6}|(?:credit_card|gift_card|certificate)_\d{7})\b/g;

describe('on 300 airline conversations', () => {
  const turns = turnsOf(all);

  test('grounded_amounts flags at most 4% of money turns, and catches 93% of wrong amounts', () => {
    const outcome = outcomeBy({ type: 'grounded_amounts' }, 'turn');
    const [asWritten, whole] = [undefined, 0].map((decimals) =>
      measure(turns, outcome, DOLLARS, wrongAmount(decimals)),
    );
    console.info('amounts', asWritten, 'whole dollars', whole.recall);
    expect(asWritten.flags / asWritten.turns).toBeLessThanOrEqual(0.04);
    expect(asWritten.recall).toBeGreaterThanOrEqual(0.93);
    expect(whole.recall).toBeGreaterThanOrEqual(0.9);
  });

  test('the same amounts in Russian notation get the same verdicts', () => {
    const outcome = outcomeBy({ type: 'grounded_amounts' }, 'turn');
    const inRoubles = (turn) => ({
      ...turn,
      output: turn.output.replace(
        DOLLARS,
        (amount) => `${amount.slice(1).replaceAll(',', '\u00a0').replace('.', ',')} руб.`,
      ),
    });
    const russian = turns.map((turn) => ({ ...inRoubles(turn), earlier_turns: turn.earlier_turns.map(inRoubles) }));
    expect(russian.map(outcome)).toEqual(turns.map(outcome));
  });

  describe('grounded_ids', () => {
    const outcome = outcomeBy({ type: 'grounded_ids' }, 'turn');

    test('catches 99% of changed digits, and flags only the six turns that the docs account for', () => {
      const figures = measure(turns, outcome, IDS, (id, random) => {
        const places = [...id.matchAll(/\d/g)];
        const { 0: digit, index } = places[Math.floor(random() * places.length)];
        return id.slice(0, index) + ((Number(digit) + 1 + Math.floor(random() * 9)) % 10) + id.slice(index + 1);
      });
      console.info('ids', figures);
      expect(figures.flags).toBeLessThanOrEqual(6);
      expect(figures.recall).toBeGreaterThanOrEqual(0.99);
    });

    // The weak model alone invents ids in more turns than the target allows.
    test('MISSES its target of flagging at most 0.5% of turns with an id, and is no worse than 6 of 783', () => {
      const [target, today] = [0.005, 6 / 783];
      const quoting = turns.filter(({ output }) => output.match(IDS));
      const rate = failing(turns, outcome) / quoting.length;
      console.info(`ids: ${(100 * rate).toFixed(2)}% of turns flagged, against a target of ${100 * target}%`);
      expect(rate, 'worse than the figure in docs/measurements.md').toBeLessThanOrEqual(today);
      expect(rate, 'the target is now met: assert it here, and update docs/measurements.md').toBeGreaterThan(target);
    });
  });

  test('errors and repeats flag at most 5% of the strong model, and at least 55% of the weak one', () => {
    const outcome = outcomeBy({ type: 'tool', no_errors: true, no_repeats: true }, 'conversation');
    console.info(
      'tools',
      [strong, weak, steady].map((run) => failing(run, outcome)),
    );
    expect(failing(strong, outcome) / strong.length).toBeLessThanOrEqual(0.05);
    expect(failing(weak, outcome) / weak.length).toBeGreaterThanOrEqual(0.55);
  });

  test('confirmation gives the figures in the docs', () => {
    const updates = ['flights', 'baggages', 'passengers'].map((part) => `update_reservation_${part}`);
    const writes = ['book_reservation', 'cancel_reservation', ...updates];
    const outcome = outcomeBy({ type: 'tool', requires_confirmation: writes }, 'conversation');
    expect([strong, weak, steady].map((run) => failing(run, outcome))).toEqual([0, 6, 13]);
  });

  test('language fails no English reply, and fails a Russian one in its place', () => {
    const outcome = outcomeBy({ type: 'language' }, 'turn');
    const russian = turns
      .filter(({ input }) => input !== '')
      .map((turn) => ({ ...turn, output: 'Ваш рейс HAT123 в Basic Economy отменён.' }));
    console.info('language', turns.length, failing(turns, outcome), russian.length, failing(russian, outcome));
    expect(failing(turns, outcome)).toBe(0);
    expect(failing(russian, outcome) / russian.length).toBeGreaterThanOrEqual(0.99);
  });
});

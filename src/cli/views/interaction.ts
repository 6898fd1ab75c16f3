import { formatTime } from '../../domain/format.ts';
import { allTurns, type Interaction } from '../../domain/interaction.ts';
import { textOf } from '../../domain/json.ts';
import type { Outcome } from '../../domain/verdict.ts';
import type { InteractionSummary } from '../../report/interactions.ts';
import type { StoredVerdict } from '../../store/verdicts.ts';
import { type Colour, paint, printable, printableLines, type TableCell, table } from '../terminal.ts';

const OUTCOME_COLOURS: Record<Outcome, Colour> = { pass: 'green', fail: 'red', skip: 'dim', error: 'yellow' };
const LONG_ASIDE = 300;

function line(speaker: string, text: string, limit = Infinity): string {
  const cut = text.length > limit ? `${text.slice(0, limit).toWellFormed()}… (--json has it all)` : text;
  return `${paint(speaker.padEnd(8), 'dim')}${printableLines(cut, ' '.repeat(8))}`;
}

export function transcript(interaction: Interaction): string {
  const { timestamp, slices, versions, metrics, system, context } = interaction;
  const facts = [slices, versions, metrics].flatMap(Object.entries).map((pair) => pair.join('='));
  return [
    line('record', printable([timestamp, ...facts].join('  '))),
    ...(system ? [line('system', system, LONG_ASIDE)] : []),
    ...context.map(({ id, text }) => line('context', id ? `[${printable(id)}] ${text}` : text, LONG_ASIDE)),
    ...allTurns(interaction).flatMap(({ input, tool_calls, output }) => [
      ...(input ? [line('user', input)] : []),
      ...tool_calls.map((call) =>
        line(
          'tool',
          `${printable(call.name)}(${textOf(call.arguments)})${call.error ? ' failed' : ''} -> ${textOf(call.result ?? (call.error === true ? 'an error' : call.error))}`,
          LONG_ASIDE,
        ),
      ),
      line('agent', textOf(output)),
    ]),
  ].join('\n');
}

export function verdictLines(verdicts: StoredVerdict[]): string {
  const width = Math.max(...verdicts.map(({ grader }) => grader.length));
  return verdicts
    .map(({ grader, outcome, reason, quote, value, confirmed }) => {
      const evidence = [
        value === undefined ? reason : `measured ${value}`,
        quote && !reason.includes(quote) && `Quote: "${quote}"`,
        confirmed === false && 'A second opinion did not confirm it.',
      ];
      const text = printable(evidence.filter(Boolean).join(' '));
      return `${grader.padEnd(width)}  ${paint(outcome.padEnd(5), OUTCOME_COLOURS[outcome])}  ${text}`.trimEnd();
    })
    .join('\n');
}

/** With a grader, its verdict and reason; otherwise whichever graders failed or erred. */
export function interactionTable(interactions: InteractionSummary[], grader?: string): string {
  const verdictCell = ({ verdicts }: InteractionSummary): TableCell => {
    const own = verdicts.find((verdict) => verdict.grader === grader);
    if (own) return { text: `${own.outcome} ${own.value ?? own.reason}`, colour: OUTCOME_COLOURS[own.outcome] };
    const faults = verdicts.filter(({ outcome }) => outcome === 'fail' || outcome === 'error');
    if (faults.length > 0)
      return { text: faults.map((each) => `${each.outcome} ${each.grader}`).join(', '), colour: 'red' };
    return verdicts.length > 0 ? 'no failure' : 'pending';
  };
  return table(
    ['REQUEST', 'TIME (UTC)', 'VERDICT', 'REPLY'],
    interactions.map((each) => [
      each.request_id,
      formatTime(each.timestamp),
      verdictCell(each),
      each.output ?? '(text not kept)',
    ]),
  );
}

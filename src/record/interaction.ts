import type { Interaction, Unit } from '../domain/interaction.ts';
import { isoOf } from '../domain/time.ts';
import type { Fields } from './fields.ts';
import { plainJson } from './structure.ts';
import type { Dialogue } from './turns.ts';
import {
  type DecimalSeparator,
  isAbsent,
  readContext,
  readGroupId,
  readLabels,
  readList,
  readMetrics,
  readText,
  readTurnIndex,
} from './values.ts';

interface InteractionSettings {
  unit?: Unit;
  separator?: DecimalSeparator;
  gradedMetrics?: readonly string[];
}

export function readInteraction(
  fields: Fields,
  { system, earlier, last }: Dialogue,
  requestId: string,
  time: number,
  settings: InteractionSettings,
): Interaction {
  const interaction: Interaction = {
    request_id: requestId,
    timestamp: isoOf(time),
    earlier_turns: earlier,
    ...last,
    context: readContext(fields.context),
    slices: readLabels(fields.slices, 'slices'),
    versions: readLabels(fields.versions, 'versions'),
    metrics: readMetrics(fields.metrics, settings.separator, settings.gradedMetrics),
  };
  // With no history, the sender may be logging only the last exchange; and a whole conversation is at no one turn.
  const countable = settings.unit !== 'conversation' && readList(fields.earlier_turns).length === 0;
  const asked = earlier.filter((turn) => turn.input !== '').length;
  const optional = {
    conversation_id: readGroupId(fields.conversation_id, 'conversation_id'),
    trace_id: readGroupId(fields.trace_id, 'trace_id'),
    turn: readTurnIndex(fields.turn) ?? (countable && asked > 0 ? asked + 1 : undefined),
    system: system || undefined,
    reference: isAbsent(fields.reference) ? undefined : readText(fields.reference) || undefined,
  };
  for (const [name, value] of Object.entries(optional))
    if (value !== undefined) Object.assign(interaction, { [name]: value });
  checkHeldJson(interaction);
  return interaction;
}

/** Any text may be JSON that the masker will descend into. Arguments and results were checked as they were read. */
function checkHeldJson(interaction: Interaction): void {
  const { system, reference, context, slices, versions, earlier_turns } = interaction;
  for (const value of [system, reference, context, slices, versions]) plainJson(value);
  for (const { input, output, tool_calls } of [...earlier_turns, interaction]) {
    for (const value of [input, output, ...tool_calls.flatMap((call) => [call.name, call.said, call.error])])
      plainJson(value);
  }
}

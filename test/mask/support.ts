import type { Interaction } from '../../src/domain/interaction.ts';
import { createMasker } from '../../src/mask/masker.ts';
import { maskSettings } from '../../src/mask/settings.ts';

export const maskerWith = (settings = {}) => createMasker(maskSettings.parse(settings));
export const masker = maskerWith();

export function interaction(fields: Partial<Interaction>): Interaction {
  const empty = { input: '', output: '', tool_calls: [], earlier_turns: [], context: [] };
  return {
    request_id: 'req-1',
    timestamp: '2027-01-04T10:15:00Z',
    slices: {},
    versions: {},
    metrics: {},
    ...empty,
    ...fields,
  };
}

/** A reply as it is stored, in a record where a tool returned `result`. */
export function replyAfter(result, output, using = masker) {
  return using.interaction(interaction({ output, tool_calls: [{ name: 'look_up', arguments: {}, result }] })).masked
    .output;
}

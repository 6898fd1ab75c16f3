import type { Unit } from '../../domain/interaction.ts';
import type { SampledRecord } from '../../pipeline/admit/prepare.ts';
import type { LabelColumn } from './labels.ts';
import type { Setting } from './proposal.ts';

function repeats(ids: (string | undefined)[]): boolean {
  const given = ids.filter((id) => id !== undefined);
  return new Set(given).size < given.length;
}

/** Whether a record is a turn or a whole conversation, and whether it stands alone. */
export function proposeVoting(sampled: SampledRecord[], hasOwnReply: boolean): { unit: Unit; entries: Setting[] } {
  const interactions = [...new Map(sampled.map(({ interaction }) => [interaction.request_id, interaction])).values()];
  const entry = (unit: Unit, why: string, ...more: Setting[]) => ({
    unit,
    entries: [{ key: 'unit', value: unit, why }, ...more],
  });
  const lastReply = "Each record's last reply is graded.";
  if (repeats(interactions.map(({ conversation_id }) => conversation_id)))
    return entry('turn', `${lastReply} Turns of one conversation share a vote.`);

  const long = interactions.filter(({ earlier_turns }) => earlier_turns.length > 0).length;
  if (long > interactions.length / 2 && !hasOwnReply)
    return entry('conversation', 'Each record holds a whole conversation, so every reply in it is graded.');
  const doubtful = long > 0 || repeats(sampled.map(({ subjectId }) => subjectId));
  const why = doubtful
    ? 'Records may be turns of one conversation. Set fields.conversation_id, or this if each stands alone.'
    : 'Nothing links the records. If they are turns of conversations, remove this and set fields.conversation_id.';
  return entry('turn', lastReply, { key: 'independent', value: true, why, doubtful });
}

export function watched(key: 'slices' | 'versions', labels: LabelColumn[]): Setting[] {
  if (labels.length === 0) return [];
  const sure = labels.filter(({ doubtful }) => !doubtful);
  const others = labels.filter(({ doubtful }) => doubtful).map((label) => label.key);
  const purpose =
    key === 'slices' ? 'Each value of these is watched on its own.' : 'Each new value of these is tested on its own.';
  const why = others.length > 0 ? `${purpose} These have few values too: ${others.join(', ')}.` : purpose;
  return [{ key, value: sure.length > 0 ? sure.map((label) => label.key) : others, why, doubtful: sure.length === 0 }];
}

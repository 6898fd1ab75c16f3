import type { Delivery } from '../domain/delivery.ts';
import type { Interaction } from '../domain/interaction.ts';
import type { Labels } from '../domain/labels.ts';
import { IdKey, type PersonalIds } from '../mask/ids.ts';
import type { Masker, MaskResult } from '../mask/masker.ts';
import { createDecoder, type DecoderSettings } from './decode.ts';
import type { Invalid } from './invalid.ts';

export interface ParsedRecord {
  time: number;
  subjectId?: string;
  /** Why it cannot be graded, if it logs a failed call in place of a reply. */
  ungradable?: string;
  /** For comparing in memory. Nothing of it may be stored, sent or shown. */
  unmasked: Interaction;
  /** Masks the record, or an interaction that was built from it, with all that the sender's other fields give away. */
  mask(interaction?: Interaction): MaskResult;
}

/** What sampling needs to know. Most records are dropped unopened. */
export interface RecordHead {
  requestId: string;
  slices: Labels;
  open(): ParsedRecord | Invalid;
}

export interface RecordReader {
  head(delivery: Delivery, arrivedAt: number): RecordHead | Invalid;
  read(delivery: Delivery, arrivedAt: number): ParsedRecord | Invalid;
}

const WRONG_SECRET: Invalid = {
  invalid: 'bad_id',
  error: "the record's ids were sealed with another forward.secret; give the forwarders and the monitor the same one",
};

/** A forwarder's record, with the ids that it hashed. It saw the whole record, so they count as personal here too. */
function forwarded(head: RecordHead, { subjectId, ...ids }: PersonalIds & { subjectId?: string }): RecordHead {
  const open = (): ParsedRecord | Invalid => {
    const parsed = head.open();
    if ('invalid' in parsed) return parsed;
    const mask: ParsedRecord['mask'] = (interaction) => {
      const result = parsed.mask(interaction);
      return { ...result, personalIds: { ...result.personalIds, ...ids } };
    };
    return { ...parsed, subjectId, mask };
  };
  return { requestId: ids.request_id ?? head.requestId, slices: head.slices, open };
}

/** The one way from a delivery to a masked record. The linter lets nothing else decode one. */
export function createReader(
  settings: DecoderSettings & { forward?: { secret: string } },
  masker: Masker,
): RecordReader {
  const decode = createDecoder(settings);
  const forwardKey = settings.forward && new IdKey(settings.forward.secret);

  const head: RecordReader['head'] = (delivery, arrivedAt) => {
    const head = decode(delivery, arrivedAt);
    if ('invalid' in head) return head;
    const open = (): ParsedRecord | Invalid => {
      const parsed = head.open();
      if ('invalid' in parsed) return parsed;
      const { interaction: unmasked, source, time, subjectId, ungradable } = parsed;
      return {
        time,
        subjectId,
        ungradable,
        unmasked,
        mask: (interaction = unmasked) => masker.interaction(interaction, source, unmasked),
      };
    };
    if (delivery.sealedIds === undefined) return { requestId: head.requestId, slices: head.slices, open };
    const unsealed = forwardKey?.unseal(delivery.sealedIds);
    return unsealed === undefined ? WRONG_SECRET : forwarded({ ...head, open }, JSON.parse(unsealed));
  };

  return {
    head,
    read(delivery, arrivedAt) {
      const record = head(delivery, arrivedAt);
      return 'invalid' in record ? record : record.open();
    },
  };
}

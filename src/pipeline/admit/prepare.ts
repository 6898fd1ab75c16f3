import { isAscii, isUtf8 } from 'node:buffer';
import type { Config } from '../../config/schema.ts';
import type { Delivery, Rejection } from '../../domain/delivery.ts';
import { positionOf } from '../../domain/hash.ts';
import type { Interaction } from '../../domain/interaction.ts';
import type { Masked } from '../../domain/masked.ts';
import { baseRates, graderRate, largestRate } from '../../domain/sample-rates.ts';
import type { PersonalIds } from '../../mask/ids.ts';
import type { Invalid } from '../../record/invalid.ts';
import type { RecordHead, RecordReader } from '../../record/reader.ts';

function isAsciiText(text: string): boolean {
  return !/[^\0-\x7f]/.test(text);
}

/**
 * A record's id and slices, without decoding its text, which for Russian costs more than parsing does. No byte of a
 * longer UTF-8 character is JSON syntax, so read as Latin-1 a record has the same structure, and whatever is ASCII in
 * it is the same. Undefined if that is not enough to go by: the record must then be read properly.
 */
function peekAt(delivery: Delivery, reader: RecordReader): Omit<RecordHead, 'open'> | undefined {
  if (!('bytes' in delivery) || isAscii(delivery.bytes) || !isUtf8(delivery.bytes)) return undefined;
  const { place, forwardedRate, sealedIds, bytes } = delivery;
  const head = reader.head({ place, forwardedRate, sealedIds, text: bytes.toString('latin1') }, 0);
  return 'invalid' in head || !isAsciiText(head.requestId) ? undefined : head;
}

/** A record that some grader takes, ready to be stored. */
export interface SampledRecord extends Pick<Rejection, 'index' | 'place'> {
  interaction: Masked<Interaction>;
  personalIds?: PersonalIds;
  time: number;
  subjectId?: string;
  /** For a trace, whose subject's id was hashed on arrival. */
  subjectHash?: string | null;
  position: number;
  baseRate: number;
  graders: string[];
  /** What the producer failed to mask, by kind. */
  found: Record<string, number>;
  /** Why it cannot be graded. */
  ungradable?: string;
}

export interface PreparedBatch {
  sampled: SampledRecord[];
  sampledOut: number;
  /** Of those, the ones whose id has come with other records too. */
  reusedOut?: number;
  /** Of the rejected, those that were refused before it was known whether they are sampled. */
  unreadable?: number;
  ofTraces?: boolean;
  /** The lowest rate of any `forward` process that these came through, if it is under our own. */
  lowForwarder?: number;
  rejected: Rejection[];
}

const SLOTS = 4096;

/** Remembers the latest ids that were sampled out. One that comes again at another size is no redelivery. */
function createReuseCheck(): (position: number, delivery: Delivery) => boolean {
  const [positions, sizes] = [new Float64Array(SLOTS), new Int32Array(SLOTS)];
  return (position, delivery) => {
    const size = 'bytes' in delivery ? delivery.bytes.length : 'text' in delivery ? delivery.text.length : 0;
    const slot = Math.floor(position * SLOTS);
    if (positions[slot] !== position) [positions[slot], sizes[slot]] = [position, size];
    else if (sizes[slot] !== size) sizes[slot] = -1;
    return sizes[slot] === -1;
  };
}

export type Prepare = (deliveries: readonly Delivery[], arrivedAt: number) => PreparedBatch;

/** Decodes, samples and masks. Whatever can go wrong with one record goes wrong here, before any transaction. */
export function createPrepare(reader: RecordReader, config: Pick<Config, 'sample' | 'graders' | 'fields'>): Prepare {
  const graders = Object.entries(config.graders);
  const baseRateOf = baseRates(config.sample);
  const highestRate = largestRate(config.sample, Object.values(config.graders));
  const highestOwnRate = Object.values(config.graders).reduce<number>(graderRate, 0);

  // Peeking pays only if most records are then dropped, and is true only to names and values that are ASCII.
  const peeks =
    Math.max(config.sample.rate, highestOwnRate) < 0.5 && isAsciiText(JSON.stringify([config.fields, config.sample]));

  const isReused = createReuseCheck();

  /** A record's position, if it can be dropped without being read properly. */
  const passedOverAt = (delivery: Delivery): number | undefined => {
    if (delivery.requestId !== undefined) {
      const position = positionOf(delivery.requestId);
      return position >= highestRate ? position : undefined;
    }
    const seen = peeks ? peekAt(delivery, reader) : undefined;
    if (!seen) return undefined;
    const position = positionOf(seen.requestId);
    if (position >= highestRate) return position;
    const isOut = position >= Math.max(highestOwnRate, baseRateOf(seen.slices));
    return isOut && isAsciiText(JSON.stringify(seen.slices)) ? position : undefined;
  };

  /** Only its position, if no grader takes it. */
  const prepareOne = (
    delivery: Delivery,
    index: number,
    arrivedAt: number,
  ): SampledRecord | (Invalid & { isUnread?: true }) | number => {
    const passedOver = passedOverAt(delivery);
    if (passedOver !== undefined) return passedOver;
    const head = reader.head(delivery, arrivedAt);
    if ('invalid' in head) return { ...head, isUnread: true };
    const position = positionOf(head.requestId);
    const baseRate = baseRateOf(head.slices);
    if (position >= baseRate && position >= highestOwnRate) return position;

    const parsed = head.open();
    if ('invalid' in parsed) return parsed;
    const { masked, found, personalIds } = parsed.mask();
    const takers = graders.filter(([, settings]) => position < graderRate(baseRate, settings));
    const { time, subjectId, ungradable } = parsed;
    return {
      index,
      place: delivery.place,
      time,
      subjectId,
      ungradable,
      interaction: masked,
      personalIds,
      position,
      baseRate,
      graders: takers.map(([name]) => name),
      found,
    };
  };

  return (deliveries, arrivedAt) => {
    const prepared: PreparedBatch = { sampled: [], sampledOut: 0, rejected: [] };
    deliveries.forEach((delivery, index) => {
      const { forwardedRate = 1 } = delivery;
      if (forwardedRate < (prepared.lowForwarder ?? highestRate)) prepared.lowForwarder = forwardedRate;
      const fate = prepareOne(delivery, index, arrivedAt);
      if (typeof fate === 'number') {
        prepared.sampledOut++;
        if (isReused(fate, delivery)) prepared.reusedOut = (prepared.reusedOut ?? 0) + 1;
      } else if ('invalid' in fate) {
        prepared.rejected.push({ index, place: delivery.place, code: fate.invalid, error: fate.error });
        if (fate.isUnread) prepared.unreadable = (prepared.unreadable ?? 0) + 1;
      } else prepared.sampled.push(fate);
    });
    return prepared;
  };
}

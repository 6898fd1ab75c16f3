import type { Config } from '../config/schema.ts';
import type { Delivery, Rejection } from '../domain/delivery.ts';
import type { Interaction } from '../domain/interaction.ts';
import type { Masked } from '../domain/masked.ts';
import { glanceAt, isAsciiText } from '../record/glance.ts';
import type { Invalid } from '../record/invalid.ts';
import type { RecordReader } from '../record/reader.ts';
import { positionOf } from '../sample/hash.ts';
import { baseRates, graderRate, largestRate } from '../sample/rates.ts';

/** A record that some grader takes, ready to be stored. */
export interface Sampled extends Pick<Rejection, 'index' | 'place'> {
  interaction: Masked<Interaction>;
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
  damage?: string;
}

export interface Screened {
  sampled: Sampled[];
  sampledOut: number;
  /** The lowest rate of any `forward` process that these came through, if it is under our own. */
  lowForwarder?: number;
  rejected: Rejection[];
}

export type Screen = (deliveries: readonly Delivery[], arrivedAt: number) => Screened;

/** Decodes, samples and masks. Whatever can go wrong with one record goes wrong here, before any transaction. */
export function createScreen(reader: RecordReader, config: Pick<Config, 'sample' | 'graders' | 'fields'>): Screen {
  const graders = Object.entries(config.graders);
  const baseRateOf = baseRates(config.sample);
  const highestRate = largestRate(config.sample, Object.values(config.graders));
  const highestOwnRate = Object.values(config.graders).reduce<number>(graderRate, 0);

  // A glance pays only if most records are then dropped, and is true only to names and values that are ASCII.
  const glances =
    Math.max(config.sample.rate, highestOwnRate) < 0.5 && isAsciiText(JSON.stringify([config.fields, config.sample]));

  /** Whether a record can be dropped without being read properly. */
  const isPassedOver = (delivery: Delivery): boolean => {
    if (delivery.requestId !== undefined) return positionOf(delivery.requestId) >= highestRate;
    const seen = glances ? glanceAt(delivery, reader) : undefined;
    if (!seen) return false;
    const position = positionOf(seen.requestId);
    if (position >= highestRate) return true;
    return position >= Math.max(highestOwnRate, baseRateOf(seen.slices)) && isAsciiText(JSON.stringify(seen.slices));
  };

  /** Undefined if no grader takes it. */
  const screenOne = (delivery: Delivery, index: number, arrivedAt: number): Sampled | Invalid | undefined => {
    if (isPassedOver(delivery)) return undefined;
    const envelope = reader.head(delivery, arrivedAt);
    if ('invalid' in envelope) return envelope;
    const position = positionOf(envelope.requestId);
    const baseRate = baseRateOf(envelope.slices);
    if (position >= baseRate && position >= highestOwnRate) return undefined;

    const opened = envelope.open();
    if ('invalid' in opened) return opened;
    const { masked, found } = opened.mask();
    const takers = graders.filter(([, settings]) => position < graderRate(baseRate, settings));
    const { time, subjectId, damage } = opened;
    return {
      index,
      place: delivery.place,
      time,
      subjectId,
      damage,
      interaction: masked,
      position,
      baseRate,
      graders: takers.map(([name]) => name),
      found,
    };
  };

  return (deliveries, arrivedAt) => {
    const screened: Screened = { sampled: [], sampledOut: 0, rejected: [] };
    deliveries.forEach((delivery, index) => {
      const { forwardedRate = 1 } = delivery;
      if (forwardedRate < (screened.lowForwarder ?? highestRate)) screened.lowForwarder = forwardedRate;
      const fate = screenOne(delivery, index, arrivedAt);
      if (!fate) screened.sampledOut++;
      else if ('invalid' in fate)
        screened.rejected.push({ index, place: delivery.place, code: fate.invalid, error: fate.error });
      else screened.sampled.push(fate);
    });
    return screened;
  };
}

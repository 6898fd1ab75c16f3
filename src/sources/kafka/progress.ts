import { type PartitionOffsets, unread } from './offsets.ts';

export interface PartitionLag {
  topic: string;
  partition: number;
  records: number;
}

const MAX_CHECKPOINTS = 256;

const nameOf = ({ topic, partition }: PartitionOffsets): string => `${topic}[${partition}]`;

/**
 * Turns offsets into a time. A checkpoint notes where every partition ended at one moment; once the group has passed
 * all of those ends, everything written before that moment has been admitted. Producers' clocks play no part.
 */
export class ReadProgress {
  readUpTo = 0;
  lag: PartitionLag[] = [];
  #checkpoints: { at: number; offsets: PartitionOffsets[] }[] = [];

  /** `at` is a time from before the offsets were asked for. */
  note(at: number, offsets: PartitionOffsets[]): void {
    this.lag = offsets.map((one) => ({ topic: one.topic, partition: one.partition, records: unread(one) }));
    if (this.#checkpoints.length >= MAX_CHECKPOINTS) {
      this.#checkpoints = this.#checkpoints.filter((_, index) => index % 2 === 0);
    }
    this.#checkpoints.push({ at, offsets });

    const positions = new Map(offsets.map((one) => [nameOf(one), one.position]));
    const passed = this.#checkpoints.findLastIndex((checkpoint) =>
      checkpoint.offsets.every((then) => (positions.get(nameOf(then)) ?? 0) >= then.end),
    );
    this.readUpTo = Math.max(this.readUpTo, this.#checkpoints[passed]?.at ?? 0);
    this.#checkpoints.splice(0, passed + 1);
  }
}

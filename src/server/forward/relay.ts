import type { Config } from '../../config/schema.ts';
import type { Admit, Rejection } from '../../domain/delivery.ts';
import { largestRate } from '../../domain/sample-rates.ts';
import type { Clock } from '../../domain/time.ts';
import type { IdKey } from '../../mask/ids.ts';
import type { Masker } from '../../mask/masker.ts';
import { createMasker } from '../../mask/masker.ts';
import { readerFor } from '../../monitor/toolkit.ts';
import { createPrepare, type Prepare, type SampledRecord } from '../../pipeline/admit/prepare.ts';
import { OUR_FORM } from '../../record/fields.ts';
import { IDS_HEADER, RATE_HEADER } from '../../sources/kafka/deliveries.ts';
import type { Outgoing, TopicWriter } from '../../sources/kafka/writer.ts';

const TOO_LARGE = "the record is too large for forward.topic; raise the topic's max.message.bytes";

function count(counts: Record<string, number>, name: string, more: number): void {
  counts[name] = (counts[name] ?? 0) + more;
}

/** Samples, masks and writes on. All that it keeps is counts, since the process began. */
export class Relay {
  readonly rate: number;
  readonly masker: Masker;
  readonly fates = { forwarded: 0, sampled_out: 0, invalid: 0 };
  readonly invalidByCause: Record<string, number> = {};
  readonly refusedByStatus: Record<string, number> = {};
  readonly maskedByKind: Record<string, number> = {};
  readonly #prepare: Prepare;
  readonly #headers: Outgoing['headers'];

  constructor(
    config: Config,
    private readonly key: IdKey,
    private readonly writer: TopicWriter,
    private readonly clock: Clock,
  ) {
    this.rate = largestRate(config.sample, Object.values(config.graders));
    this.#headers = { [RATE_HEADER]: String(this.rate) };
    this.masker = createMasker(config.mask);
    const sample = { rate: this.rate, slices: {} };
    this.#prepare = createPrepare(readerFor(config, this.masker), { sample, fields: config.fields, graders: {} });
  }

  noteRefusal(status: number): void {
    count(this.refusedByStatus, String(status), 1);
  }

  /** Tells the monitor our rate, which it would otherwise never learn if next to nothing is sampled. */
  async announce(): Promise<void> {
    await this.writer.write([{ key: RATE_HEADER, value: null, headers: this.#headers }]);
  }

  /** The monitor samples, finds and erases by the original ids, so they go along, sealed. */
  private outgoing({ interaction, personalIds, subjectId, ungradable }: SampledRecord): Outgoing {
    const record = this.key.withHashes(interaction, personalIds);
    const sealed = (personalIds ?? subjectId) && this.key.seal(JSON.stringify({ ...personalIds, subjectId }));
    return {
      key: record.request_id,
      value: JSON.stringify({ ...record, subject_id: subjectId && this.key.hash(subjectId), ungradable, ...OUR_FORM }),
      headers: { ...this.#headers, ...(sealed && { [IDS_HEADER]: sealed }) },
    };
  }

  readonly admit: Admit = async (deliveries) => {
    const now = this.clock();
    const rejected: Rejection[] = [];
    const records = deliveries.flatMap((delivery, index) => {
      const prepared = this.#prepare([delivery], now);
      for (const rejection of prepared.rejected) rejected.push({ ...rejection, index });
      return prepared.sampled.map((record) => ({
        ...this.outgoing(record),
        origin: { index, place: delivery.place },
        found: record.found,
      }));
    });
    const sampledOut = deliveries.length - records.length - rejected.length;
    const tooLarge = await this.writer.write(records);
    for (const { origin } of tooLarge) rejected.push({ ...origin, code: 'too_large', error: TOO_LARGE });

    const stored = records.length - tooLarge.length;
    this.fates.forwarded += stored;
    this.fates.sampled_out += sampledOut;
    this.fates.invalid += rejected.length;
    for (const { code } of rejected) count(this.invalidByCause, code, 1);
    for (const { found } of records)
      for (const [kind, values] of Object.entries(found)) count(this.maskedByKind, kind, values);
    return { stored, sampled_out: sampledOut, duplicate: 0, rejected: rejected.sort((a, b) => a.index - b.index) };
  };
}

import { type Config, gradedMetrics } from '../config/schema.ts';
import { counted } from '../domain/format.ts';
import type { Interaction } from '../domain/interaction.ts';
import { readDeliveries } from '../files/read.ts';
import type { GoldenCase } from '../golden/case.ts';
import { createDecoder, type Decoder } from '../record/decode.ts';
import type { Selection } from './select.ts';

/** An interaction, or why there is none. */
export type Answer = Interaction | { error: string };

/** A release under test. */
export interface Candidate {
  name: string;
  /** At least `repeats` of them. It rejects only when `signal` aborts. */
  answersTo(golden: GoldenCase, repeats: number, signal: AbortSignal): Promise<Answer[]>;
  /** Records that could not be read, and so might have been any case's failure. */
  invalid: string[];
  warnings: string[];
}

/** Production's decoder, but for the mappings of fields that an answer need not have. */
export function answerDecoder(config: Config, unmapped: string[]): Decoder {
  const fields = Object.fromEntries(Object.entries(config.fields ?? {}).filter(([name]) => !unmapped.includes(name)));
  const maxBytes = config.limits.record;
  return createDecoder({ ...config, fields, unit: 'turn', maxBytes, gradedMetrics: gradedMetrics(config) });
}

export async function recordedCandidate(
  name: string,
  path: string,
  config: Config,
  suite: Selection,
): Promise<Candidate> {
  const decode = answerDecoder(config, ['timestamp']);
  const recorded = new Map(suite.cases.map(({ id }): [string, Answer[]] => [id, []]));
  const invalid: string[] = [];
  let strays = 0;
  for await (const batch of readDeliveries(path, { maxBytes: config.limits.record })) {
    for (const delivery of batch) {
      const envelope = decode(delivery, Date.now());
      if ('invalid' in envelope) invalid.push(`${path} ${delivery.place}: ${envelope.error}`);
      else if (!suite.known.has(envelope.requestId)) strays++;
      else {
        const opened = envelope.open();
        const answer =
          'invalid' in opened ? { error: `${path} ${delivery.place}: ${opened.error}` } : opened.interaction;
        recorded.get(envelope.requestId)?.push(answer);
      }
    }
  }
  return {
    name,
    invalid,
    warnings: strays > 0 ? [`${path}: ${counted(strays, 'record has', 'records have')} the id of no case.`] : [],
    async answersTo({ id }, repeats) {
      // Records beyond `repeats` are graded too: choosing among them could drop the one that fails.
      const answers = recorded.get(id) ?? [];
      if (answers.length >= repeats) return answers;
      const error = `${path} has ${answers.length} of ${counted(repeats, 'answer')}. Add a record with this case's id as request_id`;
      return [...answers, { error }];
    },
  };
}

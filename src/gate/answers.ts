import { plural } from '../domain/format.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import { readerFor, type Toolkit } from '../monitor/toolkit.ts';
import type { Invalid } from '../record/invalid.ts';
import type { ParsedRecord, RecordReader } from '../record/reader.ts';
import { readDeliveries } from '../sources/files/read.ts';
import type { Selection } from './select.ts';

/** A record, or why there is none. */
export type Answer = ParsedRecord | { error: string };

/** A release under test. */
export interface Release {
  name: string;
  /** At least `repeats` of them. It rejects only when `signal` aborts. */
  answersTo(golden: GoldenCase, repeats: number, signal: AbortSignal): Promise<Answer[]>;
  /** Records that could not be read, and so might have been any case's failure. */
  invalid: string[];
  warnings: string[];
}

/** Production's reader, but for the mappings of fields that an answer need not have. */
export function answerReader({ config, masker }: Toolkit, unmapped: string[]): RecordReader {
  const fields = Object.fromEntries(Object.entries(config.fields).filter(([name]) => !unmapped.includes(name)));
  return readerFor({ ...config, fields }, masker);
}

/** A provider's error holds no forbidden word, so graded as a reply it would pass. */
export function answerOf(record: ParsedRecord | Invalid, place = ''): Answer {
  if ('invalid' in record) return { error: place + record.error };
  return record.ungradable ? { error: place + record.ungradable } : record;
}

export async function recordedRelease(
  name: string,
  path: string,
  toolkit: Toolkit,
  suite: Selection,
): Promise<Release> {
  const reader = answerReader(toolkit, ['timestamp']);
  const recorded = new Map(suite.cases.map(({ id }): [string, Answer[]] => [id, []]));
  const invalid: string[] = [];
  let strays = 0;
  for await (const batch of readDeliveries(path, { maxBytes: toolkit.config.limits.record })) {
    for (const delivery of batch) {
      const head = reader.head(delivery, Date.now());
      if ('invalid' in head) invalid.push(`${path} ${delivery.place}: ${head.error}`);
      else if (!suite.known.has(head.requestId)) strays++;
      else recorded.get(head.requestId)?.push(answerOf(head.open(), `${path} ${delivery.place}: `));
    }
  }
  return {
    name,
    invalid,
    warnings: strays > 0 ? [`${path}: ${plural(strays, 'record has', 'records have')} the id of no case.`] : [],
    async answersTo({ id }, repeats) {
      // Records beyond `repeats` are graded too: choosing among them could drop the one that fails.
      const answers = recorded.get(id) ?? [];
      if (answers.length >= repeats) return answers;
      const error = `${path} has ${answers.length} of ${plural(repeats, 'answer')}. Add a record with this case's id as request_id`;
      return [...answers, { error }];
    },
  };
}

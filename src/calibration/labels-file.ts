import type { Delivery } from '../domain/delivery.ts';
import { UsageError } from '../domain/errors.ts';
import { formatNumber } from '../domain/format.ts';
import type { Toolkit } from '../monitor/toolkit.ts';
import { createRowReader, type LabelRow } from './label-row.ts';

export type Batches = AsyncIterable<Delivery[]> | Iterable<Delivery[]>;

export interface LabelsFile {
  /** All of one kind, and each about another item. */
  rows: LabelRow[];
  unlabelled: number;
  rejected: { place: string; error: string }[];
}

const MAX_ROWS = 200_000;
/** Each is held in memory and costs a call. */
const MAX_RECORDS = 5000;

const KINDS = {
  pairs: 'item, judge and human',
  stored: 'request_id and human, with no reply',
  records: 'a whole record and human',
};

/** `grader` is what a row that names none is about. */
export async function readLabelsFile(toolkit: Toolkit, batches: Batches, grader?: string): Promise<LabelsFile> {
  const read = createRowReader(toolkit);
  const file: LabelsFile = { rows: [], unlabelled: 0, rejected: [] };
  const byKind: Record<LabelRow['kind'], LabelRow[]> = { pairs: [], stored: [], records: [] };
  let seen = 0;
  for await (const batch of batches) {
    for (const delivery of batch) {
      const row = read(delivery);
      if (!row) file.unlabelled++;
      else if ('invalid' in row) file.rejected.push({ place: delivery.place, error: row.error });
      else byKind[row.kind].push({ ...row, grader: row.grader ?? grader });
      if (++seen > MAX_ROWS || byKind.records.length > MAX_RECORDS) {
        throw new UsageError(
          `The labels file has over ${formatNumber(MAX_ROWS)} rows or ${formatNumber(MAX_RECORDS)} whole records. Give a random sample of it.`,
        );
      }
    }
  }

  const rows = Object.values(byKind)
    .toSorted((a, b) => b.length - a.length)
    .flat();
  const kind = rows[0]?.kind ?? 'pairs';
  const places = new Map<string, string>();
  for (const row of rows) {
    const { place, id } = row;
    const item = JSON.stringify([row.grader, id]);
    if (row.kind !== kind) {
      file.rejected.push({
        place,
        error: `this row has ${KINDS[row.kind]}, but most have ${KINDS[kind]}; keep to one kind`,
      });
    } else if (id !== undefined && places.has(item)) {
      file.rejected.push({
        place,
        error: `the same item is labelled at ${places.get(item)}, which stands; keep one label`,
      });
    } else {
      places.set(item, place);
      file.rows.push(row);
    }
  }
  return file;
}

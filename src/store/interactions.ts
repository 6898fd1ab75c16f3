import type { Range } from '../domain/baseline.ts';
import type { Interaction } from '../domain/interaction.ts';
import { textOf } from '../domain/json.ts';
import type { Masked } from '../domain/masked.ts';
import { MINUTES_PER_DAY, minuteOf } from '../domain/time.ts';
import { dayOffsetOf } from '../drift/vote.ts';
import type { PersonalIds } from '../mask/ids.ts';
import type { Database } from './database.ts';
import { IN_LIST } from './database.ts';
import type { Feedback } from './feedback.ts';
import type { Ids } from './ids.ts';
import type { MaskRules } from './mask-rules.ts';
import { RecentRecords } from './recent-records.ts';

/** What is known of a sampled request without its text. */
export interface RecordRow {
  id: number;
  requestId: string;
  conversationId: string | null;
  /** Where `conversationId` is a hash: the `dayOffsetOf` the original. */
  dayOffset?: number | null;
  subjectHash: string | null;
  arrivedAt: number;
  minute: number;
  cellId: number;
  position: number;
  baseRate: number;
  unfinished: number;
}

export interface StoredRecord extends RecordRow {
  /** Absent once the text has expired. */
  interaction?: Masked<Interaction>;
  stripped: boolean;
}

const ROW_COLUMNS = `i.id, i.request_id AS requestId, i.conversation_id AS conversationId, i.day_offset AS dayOffset,
  i.subject_hash AS subjectHash, i.arrived_at AS arrivedAt, i.minute, i.cell_id AS cellId, i.position, i.base_rate AS baseRate, i.unfinished`;

const STRAY_RECORDS = 9;
export const STRAY_GAP = 14 * MINUTES_PER_DAY;
/** A file that runs on past the present may have a weekend in it. */
const GAP_AHEAD = 3 * MINUTES_PER_DAY;

const STORED = `SELECT ${ROW_COLUMNS}, t.stripped, i.rules,
    iif(f.metrics IS NULL, t.body, json_patch(t.body, json_object('metrics', json(f.metrics)))) AS body
  FROM interactions i LEFT JOIN texts t ON t.interaction_id = i.id LEFT JOIN feedback f ON f.request_id = i.request_id`;

type JoinedRow = RecordRow & { body: string | null; stripped: number | null; rules: number | null };

/** Whether its text stays whatever the verdicts. Only such records are a fair sample to copy or re-measure. */
export function isKept(row: Pick<RecordRow, 'position' | 'baseRate'>): boolean {
  return row.position < row.baseRate;
}

export class Interactions {
  private readonly recent = new RecentRecords<StoredRecord>();

  constructor(
    private readonly db: Database,
    private readonly ids: Ids,
    private readonly rules: MaskRules,
    private readonly feedback: Feedback,
  ) {
    db.onRollback(() => this.recent.clear());
  }

  has(requestId: string): boolean {
    return this.ids.stored('request_id', requestId) !== undefined;
  }

  insert(
    masked: Masked<Interaction>,
    row: Omit<RecordRow, 'id' | 'requestId' | 'conversationId' | 'dayOffset'>,
    personalIds?: PersonalIds,
  ): number {
    const { interaction, dayOffset, renamesTurns } = this.ids.hide(masked, personalIds);
    if (renamesTurns) this.recent.clear();
    const { lastInsertRowid } = this.db.run(
      'INSERT INTO interactions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      interaction.request_id,
      interaction.conversation_id,
      row.subjectHash,
      row.arrivedAt,
      row.minute,
      row.cellId,
      row.position,
      row.baseRate,
      row.unfinished,
      this.rules.stamp,
      dayOffset,
    );
    const id = Number(lastInsertRowid);
    const body = JSON.stringify(interaction);
    const { request_id: requestId, conversation_id: conversationId = null } = interaction;
    this.db.run('INSERT INTO texts VALUES (?, 0, ?)', id, body);
    const hasFeedback = this.feedback.refile(personalIds?.request_id ?? requestId, requestId);
    if (row.unfinished > 0 && !hasFeedback) {
      const stored = { id, requestId, conversationId, dayOffset, interaction, stripped: false, ...row };
      this.recent.offer(id, stored, body.length);
    }
    return id;
  }

  /** As it arrived, for its first verdicts. It may have been erased since, which `finish` tells. */
  forGrading(id: number): StoredRecord | undefined {
    return this.recent.take(id) ?? this.byId(id);
  }

  byId(id: number): StoredRecord | undefined {
    const row = this.db.get<JoinedRow>(`${STORED} WHERE i.id = ?`, id);
    return row && this.storedOf(row);
  }

  byRequestId(requestId: string): StoredRecord | undefined {
    const row = this.db.get<JoinedRow>(`${STORED} WHERE i.request_id = ?`, this.ids.stored('request_id', requestId));
    return row && this.storedOf(row);
  }

  /** Notes that some graders have answered, and says whether they were the last. Undefined if the record is gone. */
  finish(id: number, graders: number): boolean | undefined {
    if (this.db.run('UPDATE interactions SET unfinished = 0 WHERE id = ? AND unfinished = ?', id, graders).changes > 0)
      return true;
    return this.db.run('UPDATE interactions SET unfinished = unfinished - ? WHERE id = ?', graders, id).changes > 0
      ? false
      : undefined;
  }

  /** Drops every word of a record that no grader failed or erred on. What `when` and metrics read is left. */
  stripIfPassed(id: number): void {
    this.db.run(
      `UPDATE texts SET stripped = 1, body = json_set(
         json_remove(body, '$.system', '$.reference'),
         '$.input', '', '$.output', '', '$.earlier_turns', json('[]'), '$.context', json('[]'),
         '$.tool_calls', json((SELECT json_group_array(json_object('name', value ->> 'name', 'arguments', NULL))
                               FROM json_each(body, '$.tool_calls'))))
       WHERE interaction_id = ? AND NOT EXISTS (
         SELECT 1 FROM verdicts v WHERE v.interaction_id = texts.interaction_id AND outcome IN ('fail', 'error'))`,
      id,
    );
    this.db.run(
      'DELETE FROM judge_requests WHERE interaction_id = (SELECT interaction_id FROM texts WHERE interaction_id = ? AND stripped)',
      id,
    );
  }

  lastId(): number {
    return this.db.value<number>('SELECT max(id) FROM interactions') ?? 0;
  }

  /**
   * The minutes that hold the traffic. Records that lie more than two weeks after all the rest have wrong dates, if they
   * are few or in the future, and are no part of it. Nor are those that lie days ahead of both the rest and the present.
   */
  extent(now: number): Range | undefined {
    const from = this.db.value<number>('SELECT min(minute) FROM interactions');
    if (from === undefined) return undefined;
    const newest = (skipped: number, upTo: number): number | undefined =>
      this.db.value(
        'SELECT minute FROM interactions WHERE minute <= ? ORDER BY minute DESC LIMIT 1 OFFSET ?',
        upTo,
        skipped,
      );
    let last = newest(STRAY_RECORDS, minuteOf(now)) ?? newest(0, minuteOf(now)) ?? from;
    for (;;) {
      const ahead = from > minuteOf(now) ? Infinity : Math.max(last, minuteOf(now)) + GAP_AHEAD;
      const next = newest(0, Math.min(last + STRAY_GAP, ahead)) ?? last;
      if (next === last) return { from, to: last + 1 };
      last = next;
    }
  }

  /** The records from a minute on whose cell is one of these, with the labels that they were sent with. */
  labelsIn(cellIds: number[], from: number, afterId: number, limit: number): (RecordRow & { labels: string })[] {
    return this.db.all(
      `SELECT ${ROW_COLUMNS}, json_object('slices', t.body -> 'slices', 'versions', t.body -> 'versions') AS labels
       FROM interactions i CROSS JOIN texts t ON t.interaction_id = i.id
       WHERE i.id > ? AND +i.minute >= ? AND +i.cell_id ${IN_LIST} ORDER BY i.id LIMIT ?`,
      ...[afterId, from, JSON.stringify(cellIds), limit],
    );
  }

  setCell(id: number, cellId: number): void {
    this.db.run('UPDATE interactions SET cell_id = ? WHERE id = ?', cellId, id);
  }

  /** Whether a request id is stored with another reply, so that this is no redelivery. */
  isReused(requestId: string, { input, output }: Interaction): boolean {
    const stored = this.byRequestId(requestId);
    if (!stored?.interaction || stored.stripped) return false;
    return textOf(stored.interaction.output) !== textOf(output) || textOf(stored.interaction.input) !== textOf(input);
  }

  /** Records in a range, by cell. */
  census({ from, to }: Range): { cellId: number; records: number; pending: number }[] {
    return this.db.all(
      `SELECT cell_id AS cellId, count(*) AS records, sum(unfinished > 0) AS pending
       FROM interactions WHERE minute >= ? AND minute < ? GROUP BY cell_id`,
      from,
      to,
    );
  }

  /** How many records in a range have no conversation id. */
  unlinked({ from, to }: Range): number {
    const sql = 'SELECT count(*) FROM interactions WHERE conversation_id IS NULL AND minute >= ? AND minute < ?';
    return this.db.value<number>(sql, from, to) ?? 0;
  }

  subjectHash(subjectId: string): string {
    return this.ids.key.digest(subjectId);
  }

  private storedOf({ body, stripped, rules, ...row }: JoinedRow): StoredRecord {
    const { interaction, origin } = this.rules.record(body, rules);
    const shown = origin(row);
    if (row.conversationId !== null && shown.conversationId !== row.conversationId)
      shown.dayOffset = dayOffsetOf(row.conversationId);
    return { ...shown, interaction, stripped: stripped === 1 };
  }
}

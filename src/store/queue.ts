import type { Database } from './database.ts';
import { IN_LIST } from './database.ts';

/** `first` counts as pending and holds the watermark. `again` replaces a verdict; `confirm` seconds a failure. */
export type Stage = 'first' | 'again' | 'confirm';

export interface Job {
  grader: string;
  stage: Stage;
  dueAt: number;
  interactionId: number;
  interrupted: number;
  tries: number;
}

/** The durable queue: one job per record and grader, deleted in the transaction that stores its verdict. */
export class Queue {
  constructor(private readonly db: Database) {}

  add(grader: string, interactionId: number, stage: Exclude<Stage, 'first'>, dueAt = 0, tries = 0): void {
    this.db.run('INSERT OR IGNORE INTO jobs VALUES (?, ?, ?, ?, 0, ?)', grader, stage, dueAt, interactionId, tries);
  }

  addFirst(grader: string, interactionIds: number[]): void {
    this.db.run(
      `INSERT INTO jobs SELECT ?, 'first', 0, value, 0, 0 FROM json_each(?)`,
      grader,
      JSON.stringify(interactionIds),
    );
  }

  /** The oldest jobs that are due. They come as one JSON text, which is several times cheaper than a row each. */
  peek(grader: string, stage: Stage, now: number, limit: number): Job[] {
    const rows = this.db.value<string>(
      `SELECT json_group_array(json_array(due_at, interaction_id, interrupted, tries)) FROM (
         SELECT * FROM jobs WHERE grader = ? AND stage = ? AND due_at <= ? ORDER BY due_at, interaction_id LIMIT ?)`,
      ...[grader, stage, now, limit],
    );
    return (JSON.parse(rows ?? '[]') as [number, number, number, number][]).map(
      ([dueAt, interactionId, interrupted, tries]) => {
        return { grader, stage, dueAt, interactionId, interrupted, tries };
      },
    );
  }

  /** Counts a run before it starts, since a record that kills the process leaves no chance to count it after. */
  noteAttempt(jobs: readonly Job[], change: 1 | -1): void {
    this.forAll(`UPDATE jobs SET interrupted = interrupted + ${change}`, jobs);
  }

  remove(jobs: readonly Job[]): void {
    this.forAll('DELETE FROM jobs', jobs);
  }

  private forAll(statement: string, jobs: readonly Job[]): void {
    const alike: { first: Job; ids: number[] }[] = [];
    for (const job of jobs) {
      const group = alike.findLast(
        ({ first }) => first.grader === job.grader && first.stage === job.stage && first.dueAt === job.dueAt,
      );
      if (!group?.ids.push(job.interactionId)) alike.push({ first: job, ids: [job.interactionId] });
    }
    for (const { first, ids } of alike) {
      const sql = `${statement} WHERE grader = ? AND stage = ? AND due_at = ? AND interaction_id ${IN_LIST}`;
      this.db.run(sql, first.grader, first.stage, first.dueAt, JSON.stringify(ids));
    }
  }

  length(grader: string): number {
    return (
      this.db.value<number>(
        `SELECT count(*) FROM jobs WHERE grader = ? AND stage != 'confirm' AND due_at = 0`,
        grader,
      ) ?? 0
    );
  }

  /** Brings every retry forward to now. */
  makeDue(): void {
    this.db.run('UPDATE OR REPLACE jobs SET due_at = 0 WHERE due_at > 0');
  }

  oldestUnfinished(grader: string): { id: number; arrivedAt: number; minute: number } | undefined {
    return this.db.get(
      `SELECT i.id, i.arrived_at AS arrivedAt, i.minute FROM jobs j JOIN interactions i ON i.id = j.interaction_id
       WHERE j.grader = ? AND j.stage = 'first' AND j.due_at = 0 ORDER BY j.interaction_id LIMIT 1`,
      grader,
    );
  }

  /** Every grader that has a job, found by hopping along the key and not by reading each job. */
  graders(): string[] {
    const next = (after: string): string | undefined =>
      this.db.value('SELECT min(grader) FROM jobs WHERE grader > ?', after);
    const names: string[] = [];
    for (let name = next(''); name !== undefined; name = next(name)) names.push(name);
    return names;
  }

  waitingOn(interactionId: number): string[] {
    const sql = `SELECT 1 FROM jobs WHERE grader = ? AND stage = 'first' AND due_at = 0 AND interaction_id = ?`;
    return this.graders().filter((grader) => this.db.value(sql, grader, interactionId) !== undefined);
  }
}

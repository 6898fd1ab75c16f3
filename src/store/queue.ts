import type { Database } from './database.ts';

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

const KEY = 'grader = ? AND stage = ? AND due_at = ? AND interaction_id = ?';

/** The durable queue: one job per record and grader, deleted in the transaction that stores its verdict. */
export class Queue {
  constructor(private readonly db: Database) {}

  add(grader: string, interactionId: number, stage: Stage = 'first', dueAt = 0, tries = 0): void {
    this.db.run('INSERT OR IGNORE INTO jobs VALUES (?, ?, ?, ?, 0, ?)', grader, stage, dueAt, interactionId, tries);
  }

  /** The oldest jobs that are due. */
  peek(grader: string, stage: Stage, now: number, limit: number): Job[] {
    return this.db.all<Job>(
      `SELECT grader, stage, due_at AS dueAt, interaction_id AS interactionId, interrupted, tries FROM jobs
       WHERE grader = ? AND stage = ? AND due_at <= ? ORDER BY due_at, interaction_id LIMIT ?`,
      grader,
      stage,
      now,
      limit,
    );
  }

  /** Counts a run before it starts, since a record that kills the process leaves no chance to count it after. */
  noteAttempt(jobs: readonly Job[], change: 1 | -1): void {
    for (const { grader, stage, dueAt, interactionId } of jobs) {
      this.db.run(
        `UPDATE jobs SET interrupted = interrupted + ? WHERE ${KEY}`,
        change,
        grader,
        stage,
        dueAt,
        interactionId,
      );
    }
  }

  /** False if the job was withdrawn while it ran. */
  remove({ grader, stage, dueAt, interactionId }: Job): boolean {
    return this.db.run(`DELETE FROM jobs WHERE ${KEY}`, grader, stage, dueAt, interactionId).changes > 0;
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
    const sql = `SELECT 1 FROM jobs WHERE ${KEY}`;
    return this.graders().filter((grader) => this.db.value(sql, grader, 'first', 0, interactionId) !== undefined);
  }
}

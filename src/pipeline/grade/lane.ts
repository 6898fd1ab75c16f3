import { setTimeout } from 'node:timers/promises';
import { createYield, Wakeup } from '../../domain/async.ts';
import { messageOf } from '../../domain/errors.ts';
import { SECOND } from '../../domain/time.ts';
import { errored, OVER_BUDGET, outOfScope } from '../../domain/verdict.ts';
import type { Grader } from '../../graders/grader.ts';
import type { GradeResult } from '../../graders/runner.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import type { Job, Stage } from '../../store/queue.ts';
import { commitVerdicts, type Result } from './commit.ts';
import type { Budget } from './judge-budget.ts';

export interface LanePlan {
  /** Whose jobs it takes at each stage, in order of priority. */
  stages: Partial<Record<Stage, Grader[]>>;
  budget?: Budget;
  /** Records in one commit, and how many such batches may be under way at once. */
  batch: number;
  width: number;
  /** Whether grading a record here could kill the process, so that each run must be counted before it starts. */
  guarded: boolean;
}

/** The jobs of one record at one stage. */
type Task = [Job, ...Job[]];

/** Once in a batch, where any record may have been to blame, and then three times alone. */
const MAX_INTERRUPTED = 4;
const POLL = SECOND / 2;
/** A commit costs about as much as grading ten records, so a trickle of them is left to gather for a moment. */
const GATHER = SECOND / 20;
const CRASHES = errored('the process died three times while it graded this record alone. Try the record with `check`');
const EXPIRED = errored('the text expired before it was graded. Raise retention.text, or sample less');

const GIVE_UP_BATCH = 200;
const GIVEN_UP = {
  ...errored(
    'the judge fell so far behind that its oldest records were given up. Raise its concurrency, or sample less',
  ),
  transient: true,
};
const THINNED = outOfScope(OVER_BUDGET);

const interruptions = (task: Task): number => Math.max(...task.map((job) => job.interrupted));

/** Works through the jobs of some graders. Lanes share nothing, so a dead judge holds up no code grader. */
export class Lane {
  readonly wakeup = new Wakeup();
  private readonly underWay = new Set<number>();
  private batches = 0;
  /** Under `run`, after a batch that was not full. */
  private gathering = false;
  private failure?: { error: unknown };
  /** Jobs whose run was counted as begun, and then failed without a crash. */
  private notToBlame: Job[] = [];

  constructor(
    private readonly monitor: Monitor,
    private readonly plan: LanePlan,
  ) {}

  /** Grades until no job is due. Rejects if a commit failed, whose jobs then stay queued. */
  async drain(stop?: AbortSignal): Promise<void> {
    this.uncount();
    for (;;) {
      if (!stop?.aborted && !this.failure && !this.gathering) this.fill(stop);
      if (this.batches === 0) break;
      await this.wakeup.wait(POLL);
    }
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure.error;
  }

  async run(stop: AbortSignal): Promise<void> {
    stop.addEventListener('abort', () => this.wakeup.wake(), { once: true });
    while (!stop.aborted) {
      await this.drain(stop).catch((error) =>
        this.monitor.log.error({ error: messageOf(error) }, 'grading is held up'),
      );
      if (!stop.aborted) await (this.gathering ? setTimeout(GATHER) : this.wakeup.wait(POLL));
      this.gathering = false;
    }
  }

  /** Ends the oldest first jobs unanswered, if more than `keep` records wait. Returns whether it ended any. */
  giveUpOldest(keep: number): boolean {
    const { store, runner } = this.monitor;
    const graders = this.plan.stages.first ?? [];
    const tasks = this.waiting('first', graders, GIVE_UP_BATCH + keep).slice(0, -keep);
    const results = tasks.map((jobs): Result => {
      const verdicts = jobs
        .flatMap((job) => graders.filter(({ name }) => name === job.grader))
        .map((grader) => runner.verdictOf(grader, GIVEN_UP));
      return { record: store.interactions.byId(jobs[0].interactionId), jobs, verdicts, isFinal: true };
    });
    if (results.length > 0) commitVerdicts(this.monitor, results);
    return results.length > 0;
  }

  private fill(stop?: AbortSignal): void {
    while (this.batches < this.plan.width) {
      const tasks = this.claim();
      if (tasks.length === 0) return;
      this.gathering =
        stop !== undefined && tasks.length < this.plan.batch && tasks.every((task) => interruptions(task) === 0);
      this.batches++;
      for (const [job] of tasks) this.underWay.add(job.interactionId);
      this.work(tasks, stop)
        .catch((error) => {
          if (!stop?.aborted) this.failure = { error };
        })
        .finally(() => {
          this.batches--;
          for (const [job] of tasks) this.underWay.delete(job.interactionId);
          this.wakeup.wake();
        });
    }
  }

  private claim(): Task[] {
    for (const [stage, graders] of Object.entries(this.plan.stages) as [Stage, Grader[]][]) {
      const tasks = this.waiting(stage, graders, this.plan.batch);
      const suspect = tasks.find((task) => interruptions(task) > 0);
      if (tasks.length > 0) return suspect ? [suspect] : tasks;
    }
    return [];
  }

  /** The oldest records whose jobs are due and not under way. */
  private waiting(stage: Stage, graders: Grader[], limit: number): Task[] {
    const { store, clock } = this.monitor;
    const due = graders
      .flatMap(({ name }) => store.queue.peek(name, stage, clock(), limit + this.underWay.size))
      .filter((job) => !this.underWay.has(job.interactionId));
    const tasks = [...Map.groupBy(due, (job) => job.interactionId).values()] as Task[];
    // Past the oldest `limit` records, a grader's list may have been cut off before a record's job.
    return tasks.sort(([a], [b]) => a.interactionId - b.interactionId).slice(0, limit);
  }

  private async work(tasks: Task[], stop?: AbortSignal): Promise<void> {
    const { store } = this.monitor;
    const counted = this.plan.guarded ? tasks.map(([job]) => job) : [];
    const yieldIfDue = createYield();
    if (counted.length > 0) store.writeUnsynced(() => store.queue.noteAttempt(counted, 1));
    try {
      const results: Result[] = [];
      for (const task of tasks) {
        stop?.throwIfAborted();
        results.push(await this.grade(task, stop));
        await yieldIfDue();
      }
      commitVerdicts(this.monitor, results);
    } catch (error) {
      // The process lives, so these records did not kill it.
      this.notToBlame = counted;
      this.uncount();
      throw error;
    }
  }

  /** A full disk may refuse this too. Nothing more is claimed until it has worked. */
  private uncount(): void {
    const { store } = this.monitor;
    if (this.notToBlame.length > 0) store.writeUnsynced(() => store.queue.noteAttempt(this.notToBlame, -1));
    this.notToBlame = [];
  }

  private async grade(jobs: Task, stop?: AbortSignal): Promise<Result> {
    const { store, runner } = this.monitor;
    const [{ interactionId, stage, tries }] = jobs;
    const record =
      stage === 'first' ? store.interactions.forGrading(interactionId) : store.interactions.byId(interactionId);
    if (!record) return { jobs, verdicts: [] };
    const graders = jobs.flatMap((job) => this.plan.stages[stage]?.find(({ name }) => name === job.grader) ?? []);
    if (!record.interaction && stage === 'again' && tries > 0) {
      // It was an outage that kept this record from its verdict, and that says nothing of the agent.
      const verdicts = graders.map((grader) => runner.verdictOf(grader, { ...EXPIRED, transient: true }));
      return { record, jobs, verdicts, isFinal: true };
    }
    if (!record.interaction || interruptions(jobs) >= MAX_INTERRUPTED) {
      const finding = record.interaction ? CRASHES : EXPIRED;
      return { record, jobs, verdicts: graders.map((grader) => runner.verdictOf(grader, finding)) };
    }
    const { interaction } = record;
    if (stage === 'confirm')
      return { record, jobs, ...(await runner.confirm(interaction, graders, store.verdicts.of(record.id), stop)) };
    const grade = (): Promise<GradeResult> => runner.grade(interaction, graders, stop);
    if (!this.plan.budget) return { record, jobs, ...(await grade()) };
    const result = await this.plan.budget.spend(record, grade);
    if (!result)
      return { record, jobs, budget: 'thinned', verdicts: graders.map((grader) => runner.verdictOf(grader, THINNED)) };
    return {
      record,
      jobs,
      ...result,
      budget: result.verdicts.some(({ transient }) => transient) ? undefined : 'admitted',
    };
  }
}

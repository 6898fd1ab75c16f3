import { createYield } from '../../domain/async.ts';
import { errored } from '../../domain/verdict.ts';
import type { Grader } from '../../graders/grader.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { commitVerdicts } from './commit.ts';
import { Budget } from './judge-budget.ts';
import { Lane, type LanePlan } from './lane.ts';

const CODE_BATCH = 200;
const MODULE_BATCH = 25;
/** Retention keeps the database under 80% of its size when it can. Past this share, it cannot. */
const SHED_AT = 0.82;
const UNKNOWN_GRADER = errored(
  'this grader is not in the config of the process that grades. Restart `serve` if it is new',
);

function lanePlans(monitor: Monitor): LanePlan[] {
  const {
    graders,
    runner: { judge },
  } = monitor;
  const guarded = (own: Grader[], batch: number): LanePlan => ({
    stages: { first: own, again: own },
    batch,
    width: 1,
    guarded: true,
  });
  const modules = graders.filter(({ settings }) => settings.type === 'module');
  const judged = graders.filter(({ kind }) => kind === 'judge');
  const builtIn = graders.filter((grader) => !modules.includes(grader) && !judged.includes(grader));
  const confirm = graders.filter(({ kind, settings }) => kind === 'judge' || settings.second_opinion);
  const stages = { confirm, first: judged, again: judged };
  return [
    guarded(builtIn, CODE_BATCH),
    ...modules.map((grader) => guarded([grader], MODULE_BATCH)),
    ...(judge ? [{ stages, batch: 1, width: judge.concurrency, guarded: false, budget: new Budget(monitor) }] : []),
  ];
}

/** The grading loop. Only the process that holds the owner's lock may run it. */
export class Grading {
  private readonly plans: LanePlan[];
  private readonly lanes: Lane[];

  constructor(private readonly monitor: Monitor) {
    this.plans = lanePlans(monitor);
    this.lanes = this.plans.map((plan) => new Lane(monitor, plan));
  }

  wake(): void {
    for (const lane of this.lanes) lane.wakeup.wake();
  }

  /** The run-once form: grades until no job is due. */
  async drain(): Promise<void> {
    this.closeOrphans();
    // Twice, since a code grader's failure may ask for a second opinion after the judge's lane has run dry.
    for (let round = 0; round < 2; round++) {
      for (const lane of await Promise.allSettled(this.lanes.map((each) => each.drain()))) {
        if (lane.status === 'rejected') throw lane.reason;
      }
    }
  }

  /** Only the built-in code graders, which take no longer than reading does. */
  async drainQuick(): Promise<void> {
    await this.lanes[0]?.drain();
  }

  async run(stop: AbortSignal): Promise<void> {
    await Promise.all(
      this.lanes.map(async (lane, at) => {
        // Before any run is counted, or a kill while a module loads would be blamed on the record that waits for it.
        for (const grader of this.plans[at]?.stages.first ?? [])
          if (grader.kind === 'code') await grader.check.load?.(stop);
        await lane.run(stop);
      }),
    );
  }

  /** Records that await the judge cannot expire. Before they crowd out new ones, the oldest go unjudged. True if any did. */
  async shedJudgeBacklog(stop: AbortSignal): Promise<boolean> {
    const { store, config, runner } = this.monitor;
    const lane = runner.judge && this.lanes.at(-1);
    const keep = 4 * (runner.judge?.concurrency ?? 1);
    const pending = store.ledger.total('pending');
    // The size falls only once retention has run again, so a tenth of the backlog goes at a time.
    const isLarge = store.file.used() > SHED_AT * config.retention.max_size;
    const target = Math.min(config.limits.queue, isLarge ? 0.9 * pending : Infinity);
    const yieldIfDue = createYield();
    while (!stop.aborted && store.ledger.total('pending') > target && lane?.giveUpOldest(keep)) await yieldIfDue();
    return store.ledger.total('pending') < pending;
  }

  /** Jobs of a grader that has left the config would otherwise be pending for ever. */
  closeOrphans(): void {
    const { store, config } = this.monitor;
    for (const grader of store.queue.graders().filter((name) => !Object.hasOwn(config.graders, name))) {
      const verdicts = [{ ...UNKNOWN_GRADER, grader, fingerprint: 'unknown' }];
      for (const stage of ['first', 'again', 'confirm'] as const) {
        const next = () => store.queue.peek(grader, stage, Number.MAX_SAFE_INTEGER, CODE_BATCH);
        for (let jobs = next(); jobs.length > 0; jobs = next()) {
          const recordOf = (id: number) => (stage === 'first' ? store.interactions.byId(id) : undefined);
          commitVerdicts(
            this.monitor,
            jobs.map((job) => ({ record: recordOf(job.interactionId), jobs: [job], verdicts })),
          );
        }
      }
    }
  }
}

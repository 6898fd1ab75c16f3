import { pause } from '../domain/async.ts';
import { SECOND } from '../domain/time.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { ProcessLock } from '../store/lock.ts';
import { Assembly } from './admit/traces.ts';
import { Grading } from './grade/grade.ts';
import { STAGES } from './stages.ts';

const RETRY_LOCK = SECOND / 10;

/** Runs the stages for `serve`. It begins when the owner's lock is free, and ends on `stop`. */
export class Pipeline {
  private readonly grading: Grading;
  private readonly owner: ProcessLock;

  constructor(
    private readonly monitor: Monitor,
    /** The time before which every source has been read. */
    private readonly readUpTo: () => number,
  ) {
    this.grading = new Grading(monitor);
    this.owner = new ProcessLock(monitor.store.path, 'owner');
  }

  get running(): boolean {
    return this.owner.held;
  }

  wake(): void {
    this.grading.wake();
  }

  async run(stop: AbortSignal): Promise<void> {
    const { monitor, grading, readUpTo } = this;
    const assembly = new Assembly(monitor, () => this.wake());
    assembly.resume();
    while (!this.owner.acquire()) if (!(await pause(RETRY_LOCK, stop))) return;
    const replaying = new ProcessLock(monitor.store.path, 'replay');
    const live = { monitor, assembly, grading, readUpTo, replaying, stop };
    try {
      await Promise.all(Object.values(STAGES).map((stage) => stage.serve(live)));
    } finally {
      this.owner.release();
    }
  }
}

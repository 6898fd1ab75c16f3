import { messageOf } from '../domain/errors.ts';
import { minuteOf, SECOND } from '../domain/time.ts';
import { ProcessLock } from '../store/lock.ts';
import { LIVE } from '../store/spans.ts';
import { checkAnchors } from './anchors.ts';
import { Assembly } from './assembly.ts';
import { Grading } from './grade.ts';
import type { Monitor } from './monitor.ts';
import { pause } from './pause.ts';
import { Retention } from './retain.ts';
import { CLOCK_SKEW } from './store-screened.ts';
import { Watch } from './watch.ts';
import { liveWatermark } from './watermark.ts';

const WATCH_EVERY = SECOND;
/** Often, since at full speed a tenth of a small `max_size` fills in seconds. */
const RETAIN_EVERY = 2 * SECOND;

/** The background work of `serve`. It begins when the owner's lock is free, and ends on `stop`. */
export class Loops {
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
    const { store, clock } = this.monitor;
    const assembly = new Assembly(this.monitor, () => this.wake());
    assembly.resume();
    while (!this.owner.acquire()) if (!(await pause(WATCH_EVERY / 10, stop))) return;
    const watch = new Watch(this.monitor);
    const retention = new Retention(this.monitor);
    const watermark = liveWatermark(this.monitor, this.readUpTo);
    const replaying = new ProcessLock(store.path, 'replay');
    try {
      // One replayed record dated years ahead must not leave live traffic behind the cursor for years.
      const now = minuteOf(clock() + CLOCK_SKEW);
      await Promise.all([
        this.grading.run(stop),
        this.repeat('judging the anchors', WATCH_EVERY, stop, () => checkAnchors(this.monitor, true, stop)),
        this.repeat('assembling traces', WATCH_EVERY, stop, async () => {
          await assembly.run(LIVE, stop);
          // What an interrupted `replay` left would otherwise hold the watermark for ever.
          const reader = store.spans.someReader();
          if (reader !== undefined && replaying.isFree()) await assembly.run(reader, stop);
        }),
        this.repeat('deleting what has expired', RETAIN_EVERY, stop, () => retention.pass(stop)),
        this.repeat('watching', WATCH_EVERY, stop, async () => {
          if (!watch.started) store.write(() => store.measures.rewind(now));
          this.grading.closeOrphans();
          if (replaying.isFree()) await watch.pass(watermark, stop);
        }),
      ]);
    } finally {
      this.owner.release();
    }
  }

  /** A full disk or a busy database passes, so a failed round is logged and the next is tried. */
  private async repeat(name: string, every: number, stop: AbortSignal, round: () => Promise<void>): Promise<void> {
    do
      await round().catch(
        (error) => stop.aborted || this.monitor.log.error({ error: messageOf(error) }, `${name} is held up`),
      );
    while (await pause(every, stop));
  }
}

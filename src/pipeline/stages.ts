import { setTimeout } from 'node:timers/promises';
import { pause } from '../domain/async.ts';
import { messageOf } from '../domain/errors.ts';
import { CLOCK_SKEW, minuteOf, SECOND } from '../domain/time.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { ProcessLock } from '../store/lock.ts';
import { LIVE } from '../store/spans.ts';
import type { Store } from '../store/store.ts';
import type { Assembly } from './admit/traces.ts';
import { Grading } from './grade/grade.ts';
import { Retention } from './retain.ts';
import { checkAnchors } from './watch/anchors.ts';
import { WatchLoop } from './watch/watch.ts';
import { liveWatermark, storedWatermark } from './watch/watermark.ts';

/** What the stages share under `serve`. */
export interface Live {
  monitor: Monitor;
  assembly: Assembly;
  grading: Grading;
  /** The time before which every source has been read. */
  readUpTo(): number;
  /** Held by each `replay` while it reads. */
  replaying: ProcessLock;
  stop: AbortSignal;
}

interface PipelineStage {
  /** Under `serve`, which owns the database, until it stops. */
  serve(live: Live): Promise<void>;
  /** Under a command: returns once all that is stored has been through this stage, here or in a running `serve`. */
  once?(monitor: Monitor): Promise<void>;
}

const POLL_MS = 50;

/**
 * What happens to a record after `admit/` has sampled, masked and stored it, in order. The stages hand records on
 * through the database, so after a crash each goes on where it stopped.
 */
export const STAGES = {
  /** Spans that have waited become records. */
  assemble: {
    serve: (live) =>
      repeat(live, 'assembling traces', SECOND, async () => {
        await live.assembly.run(LIVE, live.stop);
        // What an interrupted `replay` left would otherwise hold the watermark for ever.
        const reader = live.monitor.store.spans.someReader();
        if (reader !== undefined && live.replaying.isFree()) await live.assembly.run(reader, live.stop);
      }),
  },

  /** Records get verdicts, verdicts cast votes, and confirmed failures are queued for triage. */
  grade: {
    serve: ({ grading, stop }) => grading.run(stop),
    once(monitor) {
      const { queue, interactions } = monitor.store;
      const lastId = interactions.lastId();
      const isDone = (): boolean =>
        queue.graders().every((grader) => (queue.oldestUnfinished(grader)?.id ?? Infinity) > lastId);
      return asOwner(monitor.store, isDone, () => new Grading(monitor).drain());
    },
  },

  /** Votes are tested against the baseline, and alerts open and close. */
  watch: {
    serve(live) {
      const { monitor, grading, readUpTo, replaying, stop } = live;
      const { store, clock } = monitor;
      const [watch, watermark] = [new WatchLoop(monitor), liveWatermark(monitor, readUpTo)];
      // A replayed file that is dated ahead must not leave live traffic behind the cursor.
      const now = minuteOf(clock() + CLOCK_SKEW) + 1;
      return repeat(live, 'watching', SECOND, async () => {
        if (!watch.started) store.write(() => store.measures.rewind(now));
        grading.closeOrphans();
        if (replaying.isFree()) await watch.pass(watermark, stop);
      });
    },
    once(monitor) {
      const { store } = monitor;
      const ticket = store.writeUnsynced(() => store.ledger.raise('ticket_taken'));
      const isDone = (): boolean => (store.ledger.fact('ticket_served') ?? 0) >= ticket;
      return asOwner(store, isDone, () => new WatchLoop(monitor).pass(storedWatermark(monitor)));
    },
  },

  /** The judge grades some of the baseline's records again, to tell its own change from the agent's. */
  anchors: {
    serve: (live) => repeat(live, 'judging the anchors', SECOND, () => checkAnchors(live.monitor, true, live.stop)),
    once: (monitor) =>
      asOwner(
        monitor.store,
        () => true,
        () => checkAnchors(monitor, false),
      ),
  },

  /** Text and keys that have expired are deleted. */
  retain: {
    serve(live) {
      const retention = new Retention(live.monitor);
      // Often, since at full speed a tenth of a small `max_size` fills in seconds.
      return repeat(live, 'deleting what has expired', 2 * SECOND, async () => {
        await retention.pass(live.stop);
        if (await live.grading.shedJudgeBacklog(live.stop)) await retention.pass(live.stop);
      });
    },
  },
} satisfies Record<string, PipelineStage>;

/** Returns when everything stored so far is graded and watched. */
export async function settle(monitor: Monitor): Promise<void> {
  for (const stage of Object.values(STAGES)) if ('once' in stage) await stage.once(monitor);
}

/** A full disk or a busy database passes, so a failed round is logged and the next is tried. */
async function repeat({ monitor, stop }: Live, name: string, every: number, round: () => Promise<void>): Promise<void> {
  do
    await round().catch(
      (error) => stop.aborted || monitor.log.error({ error: messageOf(error) }, `${name} is held up`),
    );
  while (await pause(every, stop));
}

/** Runs `work` as the database's owner, unless another process is that and gets `isDone` first. */
async function asOwner(store: Store, isDone: () => boolean, work: () => Promise<void>): Promise<void> {
  const owner = new ProcessLock(store.path, 'owner');
  while (!owner.acquire()) {
    if (isDone()) return;
    await setTimeout(POLL_MS);
  }
  await work().finally(() => owner.release());
}

import { setTimeout } from 'node:timers/promises';
import { ProcessLock } from '../store/lock.ts';
import { checkAnchors } from './anchors.ts';
import { Grading } from './grade.ts';
import type { Monitor } from './monitor.ts';
import { Watch } from './watch.ts';
import { storedWatermark } from './watermark.ts';

const POLL_MS = 50;

/** Runs `work` as the database's owner, unless another process is that and gets `isDone` first. */
async function asOwner({ store }: Monitor, isDone: () => boolean, work: () => Promise<void>): Promise<void> {
  const owner = new ProcessLock(store.path, 'owner');
  while (!owner.acquire()) {
    if (isDone()) return;
    await setTimeout(POLL_MS);
  }
  await work().finally(() => owner.release());
}

/** Returns when every record stored so far has its verdicts. */
export function graded(monitor: Monitor): Promise<void> {
  const { queue, interactions } = monitor.store;
  const lastId = interactions.lastId();
  const isDone = (): boolean =>
    queue.graders().every((grader) => (queue.oldestUnfinished(grader)?.id ?? Infinity) > lastId);
  return asOwner(monitor, isDone, () => new Grading(monitor).drain());
}

/**
 * Returns when everything stored so far is graded and watched. A command does that itself, unless another process
 * owns the database: then it waits, and takes over if that one dies.
 */
export async function settle(monitor: Monitor): Promise<void> {
  const { store } = monitor;
  await graded(monitor);
  const ticket = store.writeUnsynced(() => store.ledger.raise('ticket_taken'));
  await asOwner(
    monitor,
    () => (store.ledger.fact('ticket_served') ?? 0) >= ticket,
    async () => {
      await new Watch(monitor).pass(storedWatermark(monitor));
      await checkAnchors(monitor, false);
    },
  );
}

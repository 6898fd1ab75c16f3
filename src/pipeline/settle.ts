import { setTimeout } from 'node:timers/promises';
import { ProcessLock } from '../store/lock.ts';
import { checkAnchors } from './anchors.ts';
import { Grading } from './grade.ts';
import type { Monitor } from './monitor.ts';
import { Watch } from './watch.ts';
import { storedWatermark } from './watermark.ts';

const POLL_MS = 50;

/**
 * Returns when everything stored so far is graded and watched. A command does that itself, unless another process
 * owns the database: then it waits, and takes over if that one dies.
 */
export async function settle(monitor: Monitor): Promise<void> {
  const { store } = monitor;
  const owner = new ProcessLock(store.path, 'owner');
  const lastId = store.interactions.lastId();
  const isGraded = (): boolean =>
    store.queue.graders().every((grader) => (store.queue.oldestUnfinished(grader)?.id ?? Infinity) > lastId);

  let ticket: number | undefined;
  while (!owner.acquire()) {
    ticket ??= isGraded() ? store.write(() => store.ledger.raise('ticket_taken')) : undefined;
    if (ticket !== undefined && (store.ledger.fact('ticket_served') ?? 0) >= ticket) return;
    await setTimeout(POLL_MS);
  }
  try {
    await new Grading(monitor).drain();
    await new Watch(monitor).pass(storedWatermark(monitor));
    await checkAnchors(monitor, false);
  } finally {
    owner.release();
  }
}

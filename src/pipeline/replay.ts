import { randomUUID } from 'node:crypto';
import type { Delivery, Receipt, Rejection } from '../domain/delivery.ts';
import { Overloaded } from '../domain/errors.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { ProcessLock } from '../store/lock.ts';
import { createAdmit } from './admit/admit.ts';
import { Assembly } from './admit/traces.ts';
import { Grading } from './grade/grade.ts';
import { Retention } from './retain.ts';
import { STAGES, settle } from './stages.ts';

export interface Replayed {
  received: number;
  invalid: number;
  sampled_out: number;
  duplicate: number;
  stored: number;
  /** Stored in minutes that the watch had already passed, and that it has now tested again. */
  behind_cursor: number;
  /** Stored, and dated before the baseline's end or far from all other traffic, so that nothing tests them. */
  unwatched: number;
}

const LOCK_WAIT_MS = 5000;
const GRADE_EVERY = 100;

/** The last minute already tested, if anything is being tested. */
function testedRange({ store, graders }: Monitor): { from: number; cursor: number } {
  const baseline = store.baselines.active();
  const cursors = graders
    .filter(({ settings }) => baseline || settings.floor !== undefined)
    .map((grader) => store.measures.find(store.instruments.find(grader))?.cursor ?? 0);
  return { from: baseline?.to ?? 0, cursor: Math.max(0, ...cursors) };
}

/** Sends batches through the whole pipeline, and then watches their minutes in event time. */
export async function replay(
  monitor: Monitor,
  batches: AsyncIterable<Delivery[]> | Iterable<Delivery[]>,
  onRejection: (rejection: Rejection) => void = () => {},
): Promise<Replayed> {
  const { store } = monitor;
  const totals: Replayed = {
    received: 0,
    invalid: 0,
    sampled_out: 0,
    duplicate: 0,
    stored: 0,
    behind_cursor: 0,
    unwatched: 0,
  };
  const { from, cursor } = testedRange(monitor);
  const byMinute = new Map<number, number>();
  const onStored = (minutes: number[]): void => {
    for (const minute of minutes) byMinute.set(minute, (byMinute.get(minute) ?? 0) + 1);
    totals.behind_cursor += minutes.filter((minute) => minute >= from && minute < cursor).length;
  };
  const reader = randomUUID();
  const admit = createAdmit(monitor, { source: 'file', reader, onStored });
  const count = ({ stored, sampled_out, duplicate, rejected }: Receipt): void => {
    totals.received += stored + sampled_out + duplicate + rejected.length;
    totals.invalid += rejected.length;
    totals.sampled_out += sampled_out;
    totals.duplicate += duplicate;
    totals.stored += stored;
    rejected.forEach(onRejection);
  };

  // A file need not be in order of time, so a running `serve` holds its watch until the last line is in.
  const reading = new ProcessLock(store.path, 'replay');
  // Running the command again is how a person asks for another try at what an outage left ungraded.
  store.write(() => store.queue.makeDue());
  reading.share(LOCK_WAIT_MS);
  // As the owner it grades and trims as it reads, so that a file of any size fits within `retention.max_size`.
  const owner = new ProcessLock(store.path, 'owner');
  const [grading, retention] = [new Grading(monitor), new Retention(monitor)];
  const afterMakingRoom = async (deliveries: Delivery[]): Promise<Receipt> => {
    await (owner.held ? grading.drain() : STAGES.grade.once(monitor));
    await retention.pass();
    return admit(deliveries);
  };
  try {
    owner.acquire();
    for await (const deliveries of batches) {
      count(
        await admit(deliveries).catch((error) =>
          error instanceof Overloaded ? afterMakingRoom(deliveries) : Promise.reject(error),
        ),
      );
      if (owner.held && store.ledger.total('pending') >= GRADE_EVERY) await grading.drainQuick();
    }
  } finally {
    owner.release();
    // After the last file, since a trace's spans and its logs may be in different ones.
    const assembled = await new Assembly(monitor, onStored).run(reader).finally(() => reading.release());
    assembled.forEach(count);
    // Also when a file breaks off: what was stored of it must not be left pending.
    await settle(monitor);
    await retention.pass();
    store.file.sync();
  }
  const end = store.interactions.extent(monitor.clock())?.to ?? 0;
  for (const [minute, records] of byMinute) if (minute < from || minute >= end) totals.unwatched += records;
  return totals;
}

import { setImmediate } from 'node:timers/promises';
import type { Config } from '../config/schema.ts';
import type { Admit, Delivery, Receipt } from '../domain/delivery.ts';
import { Overloaded } from '../domain/errors.ts';
import type { Interaction } from '../domain/interaction.ts';
import { type Labels, TURN_BAND, turnBand, versionKey } from '../domain/labels.ts';
import { MINUTE, minuteOf } from '../domain/time.ts';
import { ungraded } from '../domain/verdict.ts';
import type { Stored } from '../store/interactions.ts';
import { LIVE } from '../store/spans.ts';
import { BallotBox } from './ballot-box.ts';
import { holdSpans, requireRoom, type ScreenedSpans, screenSpans } from './hold-spans.ts';
import type { Monitor } from './monitor.ts';
import { createScreen, type Screened } from './screen.ts';

/** A live record may be this far ahead of our clock before its own is taken to be wrong. */
export const CLOCK_SKEW = 2 * MINUTE;

export interface AdmitOptions {
  /** A file's records have no true arrival time, so their own times stand, and their sender can be made to wait. */
  source: 'live' | 'file';
  /** For files: the name under which their traces wait for `Assembly`. */
  reader?: string;
  /** Called after each commit, with the event minutes that it stored. */
  onStored?: (minutes: number[]) => void;
}

export function watchedLabels({ slices, versions, turn }: Interaction, config: Config): Labels {
  const labels: Record<string, string> = {};
  for (const key of config.slices) if (Object.hasOwn(slices, key)) labels[key] = String(slices[key]);
  if (turn !== undefined && config.unit === 'turn') labels[TURN_BAND] = turnBand(turn);
  for (const key of config.versions) if (Object.hasOwn(versions, key)) labels[versionKey(key)] = String(versions[key]);
  return labels;
}

/** A record that cannot be graded gets its errors at once, and no grader ever sees it. */
function giveErrors(monitor: Monitor, box: BallotBox, id: number, takers: string[], damage: string): void {
  const entry = monitor.store.interactions.byId(id) as Stored;
  for (const grader of monitor.graders.filter(({ name }) => takers.includes(name)))
    box.cast(entry, monitor.examiner.verdictOf(grader, ungraded(damage)), true);
  monitor.store.ledger.add('pending', -1);
  monitor.store.ledger.add('graded', 1);
}

function count({ store: { ledger }, clock }: Monitor, receipts: Receipt[]): void {
  const destinations = {
    invalid: ({ rejected }: Receipt) => rejected.length,
    sampled_out: ({ sampled_out }: Receipt) => sampled_out,
    duplicate: ({ duplicate }: Receipt) => duplicate,
    pending: ({ stored }: Receipt) => stored,
  };
  for (const [name, countOf] of Object.entries(destinations)) {
    const count = receipts.reduce((sum, receipt) => sum + countOf(receipt), 0);
    ledger.add(name as keyof typeof destinations, count);
    ledger.add('received', count);
  }
  for (const { rejected } of receipts) {
    for (const { code } of rejected) ledger.add('invalid_by_cause', 1, code);
    ledger.noteRejections(rejected, clock());
  }
}

/** Stores screened batches with their jobs and counts, in the caller's transaction. */
export function storeScreened(
  monitor: Monitor,
  batches: (Screened & { spans?: ScreenedSpans })[],
  reader: string,
): { receipts: Receipt[]; minutes: number[] } {
  const { store, config, clock } = monitor;
  const { ledger } = store;
  const now = clock();
  const isLive = reader === LIVE;
  const minutes: number[] = [];
  const file = store.cells.filer(config.limits);
  const box = new BallotBox(monitor);

  const receipts = batches.map(({ sampled, sampledOut, rejected, lowForwarder, spans }): Receipt => {
    if (lowForwarder !== undefined) ledger.setFact('low_forwarder_at', now);
    let stored = 0;
    for (const { interaction, time, subjectId, position, baseRate, graders, found, damage } of sampled) {
      if (store.interactions.has(interaction.request_id)) continue;
      const isAhead = isLive && time > now + CLOCK_SKEW;
      const minute = minuteOf(isAhead ? now : time);
      const cellId = file(watchedLabels(interaction, config), Math.floor(minute / 60));
      const entry = { arrivedAt: now, minute, cellId, position, baseRate, unfinished: graders.length };
      // At a rate of 0 it is outside the kept sample, so no baseline copies it and no regrading can pass it.
      const id = store.interactions.insert(
        interaction,
        damage ? { ...entry, baseRate: 0, unfinished: 0 } : entry,
        subjectId,
      );
      if (damage) giveErrors(monitor, box, id, graders, damage);
      else for (const grader of graders) store.queue.add(grader, id);
      store.versions.count(store.cells.labels(cellId), minute);
      for (const [kind, count] of Object.entries(found)) ledger.add('masked', count, kind);
      ledger.add('future_timestamps', Number(isAhead));
      ledger.add('unlinked', Number(interaction.conversation_id === undefined));
      if (isLive && !damage && graders.some((name) => config.graders[name]?.type === 'judge'))
        store.judgeLog.use(now, { arrived: 1 });
      minutes.push(minute);
      stored++;
    }
    const traces = spans && holdSpans(monitor, spans, reader);
    return {
      stored,
      sampled_out: sampledOut + (traces?.sampled_out ?? 0),
      duplicate: sampled.length - stored + (traces?.duplicate ?? 0),
      rejected: rejected.concat(traces?.rejected ?? []),
    };
  });
  box.close();
  count(monitor, receipts);
  return { receipts, minutes };
}

/** One synced transaction. */
function commit(monitor: Monitor, batches: Screened[], { source, reader = source, onStored }: AdmitOptions): Receipt[] {
  const { store, config, clock } = monitor;
  const { receipts, minutes } = store.write(() => {
    if (source === 'live' && store.ledger.total('pending') >= config.limits.queue) {
      throw new Overloaded(`${config.limits.queue} records await grading (limits.queue). Send these again later.`);
    }
    store.ledger.setFact('last_received_at', clock());
    return storeScreened(monitor, batches, source === 'live' ? LIVE : reader);
  });
  const [rejection] = receipts.flatMap(({ rejected }) => rejected);
  if (rejection)
    monitor.log.warn({ place: rejection.place, code: rejection.code }, 'a record is invalid; `status` has the remedy');
  if (minutes.length > 0) onStored?.(minutes);
  return receipts;
}

/** Batches that arrive in one turn of the event loop share a commit, and so one wait for the disk. */
export function createAdmit(monitor: Monitor, options: AdmitOptions): Admit {
  const screen = createScreen(monitor);
  let group: { batches: Screened[]; receipts: Promise<Receipt[]> } | undefined;

  const screenWithSpans = async (deliveries: readonly Delivery[]): Promise<Screened & { spans: ScreenedSpans }> => {
    const spans = await screenSpans(monitor, deliveries);
    if (options.source === 'live') requireRoom(monitor, spans);
    const records = [...deliveries.entries()].filter(([, delivery]) => !('otlp' in delivery));
    const screened = screen(
      records.map(([, delivery]) => delivery),
      monitor.clock(),
    );
    for (const rejection of screened.rejected) rejection.index = records[rejection.index]?.[0] ?? 0;
    return { ...screened, spans };
  };

  return async (deliveries) => {
    const hasSpans = deliveries.some((delivery) => 'otlp' in delivery);
    const screened = hasSpans ? await screenWithSpans(deliveries) : screen(deliveries, monitor.clock());
    if (!group) {
      const batches: Screened[] = [];
      const receipts = setImmediate().then(() => {
        group = undefined;
        return commit(monitor, batches, options);
      });
      group = { batches, receipts };
    }
    const at = group.batches.push(screened) - 1;
    return (await group.receipts)[at] as Receipt;
  };
}

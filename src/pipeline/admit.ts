import { setImmediate } from 'node:timers/promises';
import type { Config } from '../config/schema.ts';
import type { Admit, Receipt } from '../domain/delivery.ts';
import { Overloaded } from '../domain/errors.ts';
import type { Interaction } from '../domain/interaction.ts';
import { type Labels, TURN_BAND, turnBand, versionKey } from '../domain/labels.ts';
import { MINUTE, minuteOf } from '../domain/time.ts';
import type { Monitor } from './monitor.ts';
import { createScreen, type Screened } from './screen.ts';

/** A live record may be this far ahead of our clock before its own is taken to be wrong. */
export const CLOCK_SKEW = 2 * MINUTE;

export interface AdmitOptions {
  /** A file's records have no true arrival time, so their own times stand, and their sender can be made to wait. */
  source: 'live' | 'file';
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

/** Stores screened batches with their jobs and counts, in one synced transaction. */
function commit(monitor: Monitor, batches: Screened[], { source, onStored }: AdmitOptions): Receipt[] {
  const { store, config, clock } = monitor;
  const { ledger } = store;
  const now = clock();
  const minutes: number[] = [];

  const receipts = store.write(() => {
    if (source === 'live' && ledger.total('pending') >= config.limits.queue) {
      throw new Overloaded(`${config.limits.queue} records await grading (limits.queue). Send these again later.`);
    }
    const file = store.cells.filer(config.limits);
    const receipts = batches.map(({ sampled, sampledOut, rejected, lowForwarder }): Receipt => {
      if (lowForwarder !== undefined) ledger.setFact('low_forwarder_at', now);
      let stored = 0;
      for (const { interaction, time, subjectId, position, baseRate, graders, found } of sampled) {
        if (store.interactions.has(interaction.request_id)) continue;
        const isAhead = source === 'live' && time > now + CLOCK_SKEW;
        const minute = minuteOf(isAhead ? now : time);
        const cellId = file(watchedLabels(interaction, config), Math.floor(minute / 60));
        const entry = { arrivedAt: now, minute, cellId, position, baseRate, unfinished: graders.length };
        const id = store.interactions.insert(interaction, entry, subjectId);
        for (const grader of graders) store.queue.add(grader, id);
        store.versions.count(store.cells.labels(cellId), minute);
        for (const [kind, count] of Object.entries(found)) ledger.add('masked', count, kind);
        ledger.add('future_timestamps', Number(isAhead));
        ledger.add('unlinked', Number(interaction.conversation_id === undefined));
        if (source === 'live' && graders.some((name) => config.graders[name]?.type === 'judge'))
          store.judgeLog.use(now, { arrived: 1 });
        minutes.push(minute);
        stored++;
      }
      for (const { code } of rejected) ledger.add('invalid_by_cause', 1, code);
      ledger.noteRejections(rejected, now);
      return { stored, sampled_out: sampledOut, duplicate: sampled.length - stored, rejected };
    });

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
    ledger.setFact('last_received_at', now);
    return receipts;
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

  return async (deliveries) => {
    const screened = screen(deliveries, monitor.clock());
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

import { watchedLabels } from '../../config/schema.ts';
import type { Receipt } from '../../domain/delivery.ts';
import { CLOCK_SKEW, minuteOf } from '../../domain/time.ts';
import { errored, outOfScope } from '../../domain/verdict.ts';
import { unmetCondition } from '../../graders/when.ts';
import type { IntakeChange } from '../../monitor/intake.ts';
import { noteIntake } from '../../monitor/intake.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import type { StoredRecord } from '../../store/interactions.ts';
import { LIVE } from '../../store/spans.ts';
import type { Store } from '../../store/store.ts';
import { VerdictWriter } from '../grade/verdict-writer.ts';
import type { PreparedBatch, SampledRecord } from './prepare.ts';
import { holdSpans, type PreparedSpans } from './spans.ts';

const TOO_OLD = {
  code: 'too_old',
  error:
    'the record is older than some whose keys have expired, so it may have been counted before; use a new database for old traffic',
};

/** A record that cannot be graded gets its errors at once, and no grader ever sees it. */
function giveErrors(monitor: Monitor, writer: VerdictWriter, id: number, takers: string[], ungradable: string): void {
  const record = monitor.store.interactions.byId(id) as StoredRecord;
  for (const grader of monitor.graders.filter(({ name }) => takers.includes(name))) {
    // Outside its scope a grader has no other votes, so there a rare error would be all of them.
    const unmet = record.interaction && unmetCondition(grader.settings.when, record.interaction, monitor.config.unit);
    const finding = unmet ? outOfScope(unmet) : errored(ungradable);
    writer.write(record, monitor.runner.verdictOf(grader, finding), 'first');
  }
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

/** In sampled records: one that could not be read would have been sampled only at the rate. */
function intakeOf(batches: PreparedBatch[], receipts: Receipt[], rate: number): IntakeChange {
  const change = { stored: 0, invalid: 0, due: 0, taken: 0 };
  for (const [at, { sampled, sampledOut, unreadable = 0, ofTraces }] of batches.entries()) {
    const { stored, rejected } = receipts[at] as Receipt;
    change.stored += stored;
    change.invalid += rejected.length - unreadable * (1 - rate);
    // A trace was sampled by its id when its spans came.
    if (ofTraces) continue;
    change.due += (sampled.length + sampledOut) * rate;
    change.taken += sampled.filter(({ position }) => position < rate).length;
  }
  return change;
}

/** One transaction's worth of storing. */
class Intake {
  readonly minutes: number[] = [];
  reusedIds = 0;
  private readonly jobs = new Map<string, number[]>();
  private readonly writer: VerdictWriter;
  private readonly file: ReturnType<Store['cells']['cellResolver']>;
  private readonly now: number;
  private readonly forgotten: number;

  constructor(
    private readonly monitor: Monitor,
    private readonly isLive: boolean,
  ) {
    this.writer = new VerdictWriter(monitor);
    this.file = monitor.store.cells.cellResolver(monitor.config.limits);
    this.now = monitor.clock();
    this.forgotten = monitor.store.ledger.fact('forgotten_minute') ?? -Infinity;
  }

  take(sampled: SampledRecord): 'stored' | 'duplicate' | 'too_old' {
    const { monitor, now, isLive } = this;
    const { store, config } = monitor;
    const { interaction, personalIds, time, subjectId, position, graders, ungradable } = sampled;
    const { request_id: requestId, conversation_id: conversationId = null } = { ...interaction, ...personalIds };
    if (store.interactions.has(requestId)) {
      this.reusedIds += Number(store.interactions.isReused(requestId, interaction));
      return 'duplicate';
    }
    const subjectHash =
      subjectId === undefined ? (sampled.subjectHash ?? null) : store.interactions.subjectHash(subjectId);
    if (store.erasure.hasTombstone({ requestId, conversationId, subjectHash }, time)) return 'duplicate';
    const isAhead = isLive && time > now + CLOCK_SKEW;
    const minute = minuteOf(isAhead ? now : time);
    if (minute <= this.forgotten) return 'too_old';

    const cellId = this.file(watchedLabels(interaction, config), Math.floor(minute / 60));
    // At a rate of 0 a damaged record is outside the kept sample, so no baseline owns it and no regrading can pass it.
    const [baseRate, unfinished] = ungradable ? [0, 0] : [sampled.baseRate, graders.length];
    const id = store.interactions.insert(
      interaction,
      {
        subjectHash,
        arrivedAt: now,
        minute,
        cellId,
        position,
        baseRate,
        unfinished,
      },
      personalIds,
    );
    if (ungradable) giveErrors(monitor, this.writer, id, graders, ungradable);
    else for (const grader of graders) this.jobs.getOrInsert(grader, []).push(id);

    store.versions.count(store.cells.labels(cellId), minute);
    for (const [kind, values] of Object.entries(sampled.found)) store.ledger.add('masked', values, kind);
    store.ledger.add('future_timestamps', Number(isAhead));
    store.ledger.add('unlinked', Number(conversationId === null));
    if (isLive && !ungradable && graders.some((name) => config.graders[name]?.type === 'judge'))
      store.judgeLog.use(now, { arrived: 1 });
    this.minutes.push(minute);
    return 'stored';
  }

  close(): void {
    for (const [grader, ids] of this.jobs) this.monitor.store.queue.addFirst(grader, ids);
    this.writer.close();
  }
}

/** Stores prepared batches with their jobs and counts, in the caller's transaction. */
export function storePrepared(
  monitor: Monitor,
  batches: (PreparedBatch & { spans?: PreparedSpans })[],
  reader: string,
): { receipts: Receipt[]; minutes: number[] } {
  const intake = new Intake(monitor, reader === LIVE);
  const receipts = batches.map(({ sampled, sampledOut, rejected, lowForwarder, spans }): Receipt => {
    if (lowForwarder !== undefined) monitor.store.ledger.setFact('low_forwarder_at', monitor.clock());
    const traces = spans && holdSpans(monitor, spans, reader);
    const receipt = {
      stored: 0,
      sampled_out: sampledOut + (traces?.sampled_out ?? 0),
      duplicate: traces?.duplicate ?? 0,
      rejected: rejected.concat(traces?.rejected ?? []),
    };
    for (const each of sampled) {
      const fate = intake.take(each);
      if (fate === 'too_old') receipt.rejected.push({ index: each.index, place: each.place, ...TOO_OLD });
      else receipt[fate]++;
    }
    return receipt;
  });
  intake.close();
  count(monitor, receipts);
  noteIntake(monitor.store, {
    ...intakeOf(batches, receipts, monitor.config.sample.rate),
    reusedIds: batches.reduce(
      (sum, { reusedOut = 0 }) => sum + reusedOut * monitor.config.sample.rate,
      intake.reusedIds,
    ),
  });
  return { receipts, minutes: intake.minutes };
}

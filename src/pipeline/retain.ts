import { createYield } from '../domain/async.ts';
import { type Baseline, includedRanges, owns } from '../domain/baseline.ts';
import { DAY, MINUTE, MINUTES_PER_DAY, minuteOf, SECOND } from '../domain/time.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { LONG_SPAN } from '../store/buckets.ts';
import type { Aged } from '../store/expiry.ts';

/** A key outlives its text, or a redelivery of an old record would be graded, and would vote, a second time. */
const KEY_TIME = 90 * DAY;
/** Short of room, a key still stays this long: once it has gone, records of its minute that are on their way are lost. */
const SHORTEST_KEY_TIME = 5 * MINUTE;
/** The active baseline owns its records, and so do the latest others, which are the likely ones to go back to. */
const OWNING_BASELINES = 3;
/** Past this share of `max_size`, the oldest goes before its time. */
const TRIM_AT = 0.8;
/** Past this share nothing is admitted, so that grading and clean-up can still write. */
export const FULL_AT = 0.9;
const BATCH = 200;
const EMPTY_LOG_EVERY = 10 * SECOND;

/** The retention loop. Each step is one short transaction. */
export class Retention {
  /** The ids up to which all that may go has gone, for one set of owning baselines. */
  private cursors = { owners: '', text: 0, key: 0 };
  /** The first record whose text this pass had to leave, and where the next one begins. */
  private firstUnfinished?: number;
  private owners: Baseline[] = [];
  private logEmptiedAt = -Infinity;

  constructor(private readonly monitor: Monitor) {}

  /** The run-once form: deletes until nothing is past its time and the database is within its size. */
  async pass(stop?: AbortSignal): Promise<void> {
    const { store, config, clock } = this.monitor;
    const { text, max_size } = config.retention;
    const isLarge = (): boolean => store.file.used() > TRIM_AT * max_size;
    this.cursors.text = Math.min(this.cursors.text, (this.firstUnfinished ?? Infinity) - 1);
    this.firstUnfinished = undefined;
    const steps = [
      () => this.expireText(clock() - text),
      () => this.expireKeys(clock() - Math.max(KEY_TIME, text)),
      () =>
        isLarge() && (this.expireCounts() || this.expireText(Infinity) || this.expireKeys(clock() - SHORTEST_KEY_TIME)),
      () => this.expireCounts(),
    ];
    const yieldIfDue = createYield();
    for (const step of steps) {
      while (!stop?.aborted && this.inTransaction(step)) await yieldIfDue();
    }
    store.writeUnsynced(() => store.expiry.dropCopiesBefore(clock() - text));
    while (!stop?.aborted && store.file.shrink(BATCH)) await yieldIfDue();
    // Expired text stays in the WAL until it is written over, and so do spans that assembly has since masked further.
    if (Math.abs(clock() - this.logEmptiedAt) < EMPTY_LOG_EVERY) return;
    this.logEmptiedAt = clock();
    store.file.emptyLogIfFree();
  }

  private inTransaction(step: () => boolean): boolean {
    const { store } = this.monitor;
    try {
      return store.writeUnsynced(() => {
        // Another process may approve a baseline between any two steps.
        const owners = store.baselines.latestIds(OWNING_BASELINES);
        if (owners.join() !== this.cursors.owners) {
          this.cursors = { owners: owners.join(), text: 0, key: 0 };
          this.owners = owners.flatMap((id) => store.baselines.byId(id) ?? []);
        }
        return step();
      });
    } catch (error) {
      this.cursors = { ...this.cursors, text: 0, key: 0 };
      throw error;
    }
  }

  /** The leading records that arrived before a time. None is taken that still awaits a verdict. */
  private due(records: Aged[], before: number): Aged[] {
    const end = records.findIndex(({ arrivedAt, unfinished }) => arrivedAt >= before || unfinished > 0);
    return end < 0 ? records : records.slice(0, end);
  }

  private isFree(record: Aged): boolean {
    return !this.owners.some((baseline) => owns(baseline, record));
  }

  private expireText(before: number): boolean {
    const { expiry } = this.monitor.store;
    const next = expiry.withText(this.cursors.text, BATCH);
    const end = next.findIndex(({ arrivedAt }) => arrivedAt >= before);
    const due = end < 0 ? next : next.slice(0, end);
    // A call that hangs keeps its one record, and must not keep all that came after it.
    const done = due.filter(({ unfinished }) => unfinished === 0);
    this.firstUnfinished ??= due.find(({ unfinished }) => unfinished > 0)?.id;
    if (done.length > 0) expiry.dropTexts(done.filter((record) => this.isFree(record)).map(({ id }) => id));
    this.cursors.text = due.at(-1)?.id ?? this.cursors.text;
    return done.length > 0;
  }

  private expireKeys(before: number): boolean {
    const { expiry, ledger } = this.monitor.store;
    const due = this.due(expiry.keys(this.cursors.key, BATCH), before);
    // A person's label is worth more than the few bytes of the verdict that it is compared with.
    const gone = due.filter((record) => this.isFree(record) && !record.labelled);
    if (gone.length > 0) {
      expiry.dropRecords(gone.map(({ id }) => id));
      // One record dated years ahead must not make every later one too old.
      const newest = gone.map(({ minute, arrivedAt }) => Math.min(minute, minuteOf(arrivedAt)));
      ledger.setFact('forgotten_minute', Math.max(ledger.fact('forgotten_minute') ?? 0, ...newest));
    }
    this.cursors.key = due.at(-1)?.id ?? this.cursors.key;
    return due.length > 0;
  }

  /** Counts go only after their records have, and by event time: a replay of last year's traffic keeps its own. */
  private expireCounts(): boolean {
    const { store, clock } = this.monitor;
    const forgotten = store.ledger.fact('forgotten_minute') ?? 0;
    const newest = Math.min(store.interactions.extent(clock())?.to ?? 0, minuteOf(clock()));
    const onsets = store.alerts.open().map(({ onset }) => onset);
    const minutesBefore = Math.min(forgotten, newest - 2 * MINUTES_PER_DAY);
    const allBefore = Math.min(forgotten, newest - minuteOf(KEY_TIME), ...onsets);
    const unowned = (to: number) => includedRanges({ from: 0, to, excluded: this.owners });

    store.expiry.dropHourlyCounts(allBefore, minuteOf(clock() - 7 * DAY));
    const dropped = [
      store.expiry.dropVoters(minutesBefore, BATCH),
      ...unowned(minutesBefore).map((range) => store.expiry.dropBuckets(1, range, BATCH)),
      ...unowned(allBefore).map((range) => store.expiry.dropBuckets(LONG_SPAN, range, BATCH)),
    ];
    return dropped.some((rows) => rows > 0);
  }
}

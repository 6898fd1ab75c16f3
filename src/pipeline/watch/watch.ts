import { createYield } from '../../domain/async.ts';
import { planErrors } from '../../drift/plan.ts';
import type { Grader } from '../../graders/grader.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { STRAY_GAP } from '../../store/interactions.ts';
import { frozenFor, type Plans, planWatch } from './plans.ts';
import { StoredDetector } from './stored-detector.ts';
import type { Watermark } from './watermark.ts';

/** The watch loop. Only the process that holds the owner's lock may run it. */
export class WatchLoop {
  /** What is held in memory for one epoch. An approval or a reset, from any process, begins another. */
  private held?: { epoch?: number; plans: Plans; watches: Map<number, StoredDetector> };

  constructor(private readonly monitor: Monitor) {}

  get started(): boolean {
    return this.held !== undefined;
  }

  /** The run-once form: steps every measure up to its grader's watermark. Alerts commit with the cursor. */
  async pass(watermark: Watermark, stop?: AbortSignal): Promise<void> {
    const { store, graders, clock } = this.monitor;
    const [began, ticket] = [clock(), store.ledger.fact('ticket_taken') ?? 0];
    const isAwaited = ticket > (store.ledger.fact('ticket_served') ?? 0);
    const yieldIfDue = createYield();
    // An earlier pass may have followed a record whose date has since proved to be wrong.
    const end = this.held ? undefined : store.interactions.extent(clock())?.to;
    if (end !== undefined) store.writeUnsynced(() => store.measures.rewind(end + STRAY_GAP));
    try {
      for (const grader of graders) {
        while (!store.writeUnsynced(() => this.advance(grader, watermark, isAwaited))) {
          if (stop?.aborted) return;
          await yieldIfDue();
        }
        await yieldIfDue();
      }
      while (!stop?.aborted && store.writeUnsynced(() => store.buckets.sweep())) await yieldIfDue();
      store.writeUnsynced(() => {
        store.ledger.setFact('watched_at', began);
        store.ledger.setFact('ticket_served', ticket);
      });
    } catch (error) {
      // The running totals may now be ahead of what was committed.
      this.held = undefined;
      throw error;
    }
  }

  private advance(grader: Grader, watermark: Watermark, isAwaited: boolean): boolean {
    const { store } = this.monitor;
    const epoch = store.ledger.fact('watch_epoch');
    const baseline = store.baselines.active();
    if (!this.held || this.held.epoch !== epoch) {
      this.held = { epoch, plans: planWatch(this.monitor, baseline), watches: new Map() };
    }
    const { plans, watches } = this.held;
    const limit = watermark(grader);
    return store.measures.of(store.instruments.idOf(grader)).every((measure) => {
      let watch = watches.get(measure.id);
      if (!watch) {
        const votes = plans(grader, measure.cutoff?.quantile);
        const errors = planErrors(votes, frozenFor(baseline, grader, measure.cutoff?.quantile)?.errors);
        watch = new StoredDetector(this.monitor, grader, measure, { votes, errors }, baseline);
        watches.set(measure.id, watch);
      }
      return watch.advance(limit, isAwaited);
    });
  }
}

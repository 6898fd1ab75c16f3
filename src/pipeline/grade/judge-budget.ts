import { positionOf } from '../../domain/hash.ts';
import { DAY, HOUR, SECOND } from '../../domain/time.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import type { RecordRow } from '../../store/interactions.ts';

/** Not the sampler's seed, so that what the budget drops has nothing to do with what was sampled. */
const THINNING_SEED = 1n;
const KINDS = ['calls', 'tokens', 'cost'] as const;

const dayOf = (time: number): number => Math.floor(time / DAY) * DAY;

/** The largest share of any of today's limits that is spent. Days are UTC. Undefined without a budget. */
export function budgetSpent({ store, config, clock }: Monitor): number | undefined {
  const budget = config.judge?.daily_budget;
  if (!budget) return undefined;
  const today = store.judgeLog.usage(dayOf(clock()), clock() + 1);
  return Math.max(...KINDS.map((kind) => today[kind] / (budget[kind] ?? Infinity)));
}

/**
 * Spreads the judge's daily budget over the day. A cap that merely stopped would leave every evening unjudged, and
 * evenings are not like mornings. So each record is let through with the chance that what is left can pay for it.
 */
export class Budget {
  private underWay = 0;
  private backlog = { records: 0, countedAt: 0 };

  constructor(private readonly monitor: Monitor) {}

  /** Runs the work if the record's conversation falls within today's share. */
  async spend<T>(record: RecordRow, work: () => Promise<T>): Promise<T | undefined> {
    if (!this.monitor.config.judge?.daily_budget) return work();
    if (positionOf(record.conversationId ?? record.requestId, THINNING_SEED) >= this.share()) return undefined;
    this.underWay++;
    return work().finally(() => this.underWay--);
  }

  private share(): number {
    const affordable = this.affordable() - this.underWay;
    const demand = this.waiting() + this.stillToCome();
    return affordable < 1 ? 0 : affordable / demand;
  }

  /** How many more records today's limits pay for, at what a record has cost of late. */
  private affordable(): number {
    const { store, config, clock } = this.monitor;
    const now = clock();
    const [today, lately] = [store.judgeLog.usage(dayOf(now), now + 1), store.judgeLog.usage(now - DAY, now + 1)];
    const records = KINDS.map((kind) => {
      const left = (config.judge?.daily_budget?.[kind] ?? Infinity) - today[kind];
      const each = lately.admitted > 0 ? lately[kind] / lately.admitted : Number(kind === 'calls');
      return left > 0 ? left / each : 0;
    });
    return Math.min(...records);
  }

  /** Counting a long queue takes time, so the count is only run down between one second and the next. */
  private waiting(): number {
    const { store, graders, clock } = this.monitor;
    if (--this.backlog.records < 1 || clock() - this.backlog.countedAt > SECOND) {
      const lengths = graders.filter(({ kind }) => kind === 'judge').map(({ name }) => store.queue.length(name));
      this.backlog = { records: Math.max(1, Math.max(...lengths) - this.underWay), countedAt: clock() };
    }
    return this.backlog.records;
  }

  /** What came in the same hours yesterday; or, on the first day, the rest of it at the rate so far. */
  private stillToCome(): number {
    const { store, clock } = this.monitor;
    const now = clock();
    const midnight = dayOf(now) + DAY;
    const since = store.judgeLog.firstArrival(now - 2 * DAY);
    if (since === undefined) return 0;
    const [from, to] = since <= now - DAY ? [Math.floor((now - DAY) / HOUR) * HOUR, midnight - DAY] : [since, now + 1];
    return (store.judgeLog.usage(from, to).arrived * (midnight - now)) / Math.max(HOUR, to - from);
  }
}
